import type { Caller } from '../accounts/caller.js';
import type { Store } from '../store/store.js';
import { type Clock, DAY_MS, dayOf, timestamp } from '../time.js';
import { ALL_MODELS, type Bucket, type Keeper, KeyCounts, LONE_KEEPER } from './key-counts.js';
import { Pass } from './pass.js';

/** Has the counts of the keys in use. Their daily sums are read from the database at first use, and written by `save`. */
export class Limiter {
  private readonly keys = new Map<string, Promise<KeyCounts>>();
  private readonly loaded = new Map<string, KeyCounts>();

  constructor(
    private readonly store: Store,
    private readonly keeper: Keeper = LONE_KEEPER,
    private readonly now: Clock = Date.now,
  ) {}

  async passFor(caller: Caller, bucket: Bucket): Promise<Pass> {
    const counts = this.keys.get(caller.keyId) ?? this.load(caller);
    this.keys.set(caller.keyId, counts);
    return new Pass(await counts, this.keeper, caller.limits, bucket, this.now);
  }

  async renew(): Promise<void> {
    await this.keeper.renew();
  }

  /** Writes the daily request counts and the times of last use. Audio needs no saving: the ledger has it. */
  async save(): Promise<void> {
    const changes = [];
    for (const [keyId, counts] of this.loaded) {
      const { lastUsedMs, savedUseMs, unsaved } = counts;
      if (lastUsedMs !== savedUseMs || unsaved.size > 0) {
        changes.push({
          keyId,
          counts,
          lastUsedMs,
          rows: [...unsaved].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row),
        });
        unsaved.clear();
      } else if (!counts.isHolding && this.now() - lastUsedMs > DAY_MS) {
        this.loaded.delete(keyId);
        this.keys.delete(keyId);
      }
    }
    if (changes.length === 0) return;
    // Replicas lock rows in the same order, so that they cannot wait for each other.
    changes.sort((a, b) => (a.keyId < b.keyId ? -1 : 1));
    try {
      await this.write(changes);
      for (const { counts, lastUsedMs } of changes) counts.savedUseMs = lastUsedMs;
    } catch (error) {
      for (const { counts, rows } of changes)
        for (const row of rows) counts.noteUnsaved(row.day, row.model, row.requests);
      throw error;
    }
  }

  private write(
    changes: { keyId: string; lastUsedMs: number; rows: { day: string; model: string; requests: number }[] }[],
  ) {
    return this.store.transaction().execute(async (transaction) => {
      await transaction.deleteFrom('daily_requests').where('day', '<', dayOf(this.now())).execute();
      for (const { keyId, lastUsedMs, rows } of changes) {
        await transaction
          .updateTable('api_keys')
          .set({ last_used_at: timestamp(lastUsedMs) })
          .where('id', '=', keyId)
          .where((row) => row('last_used_at', 'is', null).or('last_used_at', '<', timestamp(lastUsedMs)))
          .execute();
        if (rows.length === 0) continue;
        await transaction
          .insertInto('daily_requests')
          .values(rows.map((row) => ({ ...row, key_id: keyId })))
          .onConflict((conflict) =>
            conflict
              .columns(['day', 'key_id', 'model'])
              .doUpdateSet((row) => ({ requests: row('daily_requests.requests', '+', row.ref('excluded.requests')) })),
          )
          .execute();
      }
    });
  }

  private async load({ keyId, organisationId }: Caller): Promise<KeyCounts> {
    const nowMs = this.now();
    const today = { day: dayOf(nowMs), key_id: keyId };
    const [requests, audio] = await Promise.all([
      this.store
        .selectFrom('daily_requests')
        .selectAll()
        .where((row) => row.and(today))
        .execute(),
      this.store
        .selectFrom('daily_usage')
        .selectAll()
        .where((row) => row.and({ ...today, organisation_id: organisationId }))
        .execute(),
    ]).catch((error: unknown) => {
      this.keys.delete(keyId);
      throw error;
    });
    const counts = new KeyCounts(keyId);
    counts.lastUsedMs = counts.savedUseMs = nowMs - 1;
    for (const row of requests) counts.ofModel(row.model).requests.day.add(row.requests, nowMs);
    for (const row of audio) {
      for (const model of [ALL_MODELS, row.model]) counts.ofModel(model).ticks.day.add(row.ticks, nowMs);
    }
    this.loaded.set(keyId, counts);
    return counts;
  }
}
