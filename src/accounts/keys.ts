import { hash, randomBytes } from 'node:crypto';
import { newId } from '../ids.js';
import type { Store } from '../store/store.js';

export const KEY_PREFIX = 'syx_live_';

export const SCOPES = ['tts', 'stt', 'voices', 'admin', 'operator'] as const;
export type Scope = (typeof SCOPES)[number];

export const DEFAULT_SCOPES: readonly Scope[] = ['tts', 'stt', 'voices'];

/** A key is 192 random bits, so a slow, salted hash would add nothing. */
export const hashKey = (key: string): string => hash('sha256', key);

interface NewKey {
  organisationId: string;
  name: string;
  scopes: readonly Scope[];
}

/** Returns the key itself, which is never stored and cannot be shown again. */
export async function createKey(store: Store, { organisationId, name, scopes }: NewKey): Promise<string> {
  const key = KEY_PREFIX + randomBytes(24).toString('hex');
  await store
    .insertInto('api_keys')
    .values({
      id: newId('key'),
      organisation_id: organisationId,
      name,
      hash: hashKey(key),
      hint: key.slice(-4),
      scopes: scopes.join(' '),
      created_at: new Date().toISOString(),
    })
    .execute();
  return key;
}
