import { LRUCache } from 'lru-cache';
import { ServiceError } from '../errors.js';
import type { Store } from '../store/store.js';
import { hashKey, KEY_PREFIX } from './keys.js';

/** Whom a request is from. */
export interface Caller {
  keyId: string;
  organisationId: string;
}

export class Authenticator {
  // Only valid keys are remembered, so one that another process has just made works at once.
  private readonly callersByHash = new LRUCache<string, Caller>({ max: 10_000, ttl: 5000 });

  constructor(private readonly store: Store) {}

  async identify(key: string): Promise<Caller> {
    if (!key.startsWith(KEY_PREFIX)) throw new ServiceError('unauthorized', `API keys must start with ${KEY_PREFIX}.`);
    const hash = hashKey(key);
    return this.callersByHash.get(hash) ?? this.lookUp(hash);
  }

  private async lookUp(hash: string): Promise<Caller> {
    const caller = await this.store
      .selectFrom('api_keys')
      .select(['id as keyId', 'organisation_id as organisationId'])
      .where('hash', '=', hash)
      .executeTakeFirst();
    if (!caller) throw new ServiceError('unauthorized', 'This API key is not valid.');
    this.callersByHash.set(hash, caller);
    return caller;
  }
}
