import { hash, randomBytes } from 'node:crypto';
import { KEY_PREFIX } from '../ids.js';

export const SCOPES = ['tts', 'stt', 'voices', 'admin', 'operator'] as const;
export type Scope = (typeof SCOPES)[number];

export const DEFAULT_SCOPES: readonly Scope[] = ['tts', 'stt', 'voices'];

/** An operator is an admin of every organisation. */
export const grants = (scopes: readonly Scope[], wanted: Scope): boolean =>
  scopes.includes(wanted) || (wanted === 'admin' && scopes.includes('operator'));

export const generateKey = (): string => KEY_PREFIX + randomBytes(24).toString('hex');

/** A key is 192 random bits, so a slow, salted hash would add nothing. */
export const hashKey = (key: string): string => hash('sha256', key);
