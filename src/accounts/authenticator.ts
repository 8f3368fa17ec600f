import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { ServiceError } from '../errors.js';
import { KEY_PREFIX } from '../ids.js';
import type { Settings } from '../settings/index.js';
import type { Store } from '../store/store.js';
import { type Caller, loadCaller } from './caller.js';
import { hashKey } from './keys.js';
import { isTokenHash } from './tokens.js';

/** How often a running service looks for changes that other processes have made. */
export const REFRESH_MS = 100;

/** Waits until other processes have had time to see a change. */
export const othersCatchUp = (): Promise<void> => sleep(3 * REFRESH_MS);

interface Watcher {
  keyHash: string;
  check: (caller: Caller) => void;
  onRefusal: (error: ServiceError) => void;
}

/** Knows who holds a key or a session, and whether maintenance is on, without asking the database on each request. */
export class Authenticator {
  /** What callers are told while maintenance is on. */
  maintenance: string | null = null;
  private revision = -1;
  // Only valid keys are remembered, so one that another process has just made works at once.
  private readonly callers = new LRUCache<string, Caller>({ max: 10_000, ttl: 60_000 });
  private readonly watchers = new Set<Watcher>();

  constructor(
    private readonly store: Store,
    private readonly settings: Pick<Settings, 'defaultLimits' | 'cluster'>,
  ) {}

  async identify(key: string): Promise<Caller> {
    if (!key.startsWith(KEY_PREFIX)) throw new ServiceError('unauthorized', `API keys must start with ${KEY_PREFIX}.`);
    return this.callerWith(hashKey(key));
  }

  /** The caller as it is now. */
  reconfirm({ keyHash }: Pick<Caller, 'keyHash'>): Promise<Caller> {
    return this.callerWith(keyHash);
  }

  /**
   * For work that outlasts its admission. Calls `onRefusal` once if the key stops being valid, or changes so that
   * `check` throws. Gives the function that ends the watch.
   */
  watch({ keyHash }: Caller, check: Watcher['check'], onRefusal: Watcher['onRefusal']): () => void {
    const watcher = { keyHash, check, onRefusal };
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Takes in every change that has been committed, by whichever process. */
  async refresh(): Promise<void> {
    const { revision, maintenance } = await this.store.selectFrom('service').selectAll().executeTakeFirstOrThrow();
    if (revision > this.revision) {
      this.revision = revision;
      this.maintenance = maintenance;
      this.callers.clear();
    }
    for (const watcher of this.watchers) {
      try {
        watcher.check(await this.callerWith(watcher.keyHash));
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        if (this.watchers.delete(watcher)) watcher.onRefusal(error);
      }
    }
  }

  /** For a request that has made a change: it is to be in force, on every replica, when the request is answered. */
  async spreadChange(): Promise<void> {
    await Promise.all([this.refresh(), this.settings.cluster && othersCatchUp()]);
  }

  private async callerWith(keyHash: string): Promise<Caller> {
    const caller = this.callers.get(keyHash) ?? (await this.lookUp(keyHash));
    if (caller && caller.expiresAtMs > Date.now()) return caller;
    if (isTokenHash(keyHash)) throw new ServiceError('unauthorized', 'Your session has ended. Sign in again.');
    const state = caller ? 'has expired' : 'is not valid, or has been revoked';
    throw new ServiceError('unauthorized', `This API key ${state}.`);
  }

  private async lookUp(keyHash: string): Promise<Caller | undefined> {
    const { revision } = this;
    const caller = await loadCaller(this.store, keyHash, this.settings.defaultLimits);
    // A row that was read before a change must not outlive it.
    if (caller && revision === this.revision) this.callers.set(keyHash, caller);
    return caller;
  }
}
