import type { Contract } from '../route.js';

const forScope =
  (scope: 'admin' | 'operator') => (id: string, method: Contract['method'], path: string, summary: string) => ({
    id,
    method,
    path: `/v1/admin${path}`,
    summary,
    scope,
  });

/** The first lines of a contract under /v1/admin. */
export const admin = forScope('admin');
export const operator = forScope('operator');
/** For what a signed-in member may also do, with what is their own. */
export const member = (...lines: Parameters<typeof admin>) => ({ ...admin(...lines), admitsMembers: true });
