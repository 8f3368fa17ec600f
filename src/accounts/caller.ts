import { type Address, isWithin, parseRange, type Range } from '../addresses.js';
import { ServiceError } from '../errors.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { grants, type Scope } from './keys.js';
import { type LimitOverrides, type Limits, resolveLimits } from './limits.js';

/** A key, and all that it and its organisation permit. */
export interface Caller {
  keyId: string;
  keyHash: string;
  organisationId: string;
  billing: Schema['organisations']['billing'];
  scopes: readonly Scope[];
  /** The key's and the organisation's, where they have one. */
  allowlists: Range[][];
  limits: Limits;
  expiresAtMs: number;
}

export async function loadCaller(store: Store, keyHash: string, defaults: Limits): Promise<Caller | undefined> {
  const row = await store
    .selectFrom('api_keys as key')
    .innerJoin('organisations as owner', 'owner.id', 'key.organisation_id')
    .select(['key.id', 'organisation_id', 'billing', 'scopes', 'expires_at', 'key.allowlist', 'key.limits'])
    .select(['owner.allowlist as shared_allowlist', 'owner.limits as shared_limits'])
    .where('hash', '=', keyHash)
    .where('revoked_at', 'is', null)
    .executeTakeFirst();
  if (!row) return undefined;
  const limitsIn = (json: string) => JSON.parse(json) as LimitOverrides;
  return {
    keyId: row.id,
    keyHash,
    organisationId: row.organisation_id,
    billing: row.billing,
    scopes: JSON.parse(row.scopes) as Scope[],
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

export function requireAddress({ allowlists }: Caller, origin: Origin): void {
  if (allowlists.length === 0 && !origin.needsAllowlist) return;
  const address = origin.address();
  if (allowlists.length > 0 && allowlists.every((ranges) => address && isWithin(address, ranges))) return;
  throw new ServiceError('ip_not_allowed', 'This key may not be used from your address.', {
    clientIp: address?.toString() ?? null,
  });
}

export function requireScope({ scopes }: Pick<Caller, 'scopes'>, scope: Scope | undefined): void {
  if (scope === undefined || grants(scopes, scope)) return;
  throw new ServiceError('forbidden', `This needs a key with the scope "${scope}".`);
}
