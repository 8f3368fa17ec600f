import { type Address, isWithin, parseRange, type Range } from '../addresses.js';
import { ServiceError } from '../errors.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { grants, type Scope } from './keys.js';
import { type LimitOverrides, type Limits, resolveLimits } from './limits.js';
import { SCOPES_OF } from './roles.js';
import { isTokenHash } from './tokens.js';

/** A key or a signed-in person, and all that they and their organisation permit. */
export interface Caller {
  /** What limits, charges and History go by: the id of the key, or of the person. */
  keyId: string;
  /** Of the key, or of the session's token. */
  keyHash: string;
  /** The person who is signed in, or whose key this is. */
  userId?: string;
  organisationId: string;
  billing: Schema['organisations']['billing'];
  scopes: readonly Scope[];
  /** The key's and the organisation's, where they have one. */
  allowlists: Range[][];
  limits: Limits;
  expiresAtMs: number;
}

export const isPerson = ({ keyId, userId }: Pick<Caller, 'keyId' | 'userId'>): boolean => keyId === userId;

const SHARED = [
  'organisation_id',
  'billing',
  'owner.allowlist as shared_allowlist',
  'owner.limits as shared_limits',
] as const;

async function readKey(store: Store, hash: string) {
  const row = await store
    .selectFrom('api_keys as key')
    .innerJoin('organisations as owner', 'owner.id', 'key.organisation_id')
    .select(['key.id', 'user_id', 'scopes', 'expires_at', 'key.allowlist', 'key.limits', ...SHARED])
    .where('hash', '=', hash)
    .where('revoked_at', 'is', null)
    .executeTakeFirst();
  return row && { ...row, scopes: JSON.parse(row.scopes) as Scope[] };
}

async function readSession(store: Store, hash: string) {
  const row = await store
    .selectFrom('sessions')
    .innerJoin('users', 'users.id', 'user_id')
    .innerJoin('organisations as owner', 'owner.id', 'users.organisation_id')
    .select(['users.id', 'user_id', 'role', 'expires_at', 'users.limits', ...SHARED])
    .where('hash', '=', hash)
    .executeTakeFirst();
  return row && { ...row, scopes: SCOPES_OF[row.role], allowlist: '[]' };
}

export async function loadCaller(store: Store, keyHash: string, defaults: Limits): Promise<Caller | undefined> {
  const row = await (isTokenHash(keyHash) ? readSession(store, keyHash) : readKey(store, keyHash));
  if (!row) return undefined;
  const limitsIn = (json: string) => JSON.parse(json) as LimitOverrides;
  return {
    keyId: row.id,
    keyHash,
    userId: row.user_id ?? undefined,
    organisationId: row.organisation_id,
    billing: row.billing,
    scopes: row.scopes,
    allowlists: [row.allowlist, row.shared_allowlist]
      .map((json) => JSON.parse(json) as string[])
      .filter((list) => list.length > 0)
      .map((list) => list.map(parseRange).filter((range) => range !== undefined)),
    limits: resolveLimits(defaults, limitsIn(row.shared_limits), limitsIn(row.limits)),
    expiresAtMs: row.expires_at === null ? Infinity : Date.parse(row.expires_at),
  };
}

export interface Origin {
  /** Asked only where an allowlist applies. */
  address: () => Address | undefined;
  /** Set where callers show no key, so that an allowlist is all that keeps strangers out. */
  needsAllowlist?: boolean;
}

export function requireAddress(caller: Caller, origin: Origin): void {
  const { allowlists } = caller;
  if (allowlists.length === 0 && !origin.needsAllowlist) return;
  const address = origin.address();
  if (allowlists.length > 0 && allowlists.every((ranges) => address && isWithin(address, ranges))) return;
  throw new ServiceError(
    'ip_not_allowed',
    `This ${isPerson(caller) ? 'account' : 'key'} may not be used from your address.`,
    {
      clientIp: address?.toString() ?? null,
    },
  );
}

export function requireScope(caller: Pick<Caller, 'keyId' | 'userId' | 'scopes'>, scope: Scope | undefined): void {
  if (scope === undefined || grants(caller.scopes, scope)) return;
  const needed = isPerson(caller) ? 'the role' : 'a key with the scope';
  throw new ServiceError('forbidden', `This needs ${needed} "${scope}".`);
}
