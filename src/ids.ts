import { randomUUID } from 'node:crypto';

/** A random id that shows its kind, such as `req_3f2a…`. */
export const newId = (kind: 'key' | 'req'): string => `${kind}_${randomUUID().replaceAll('-', '')}`;
