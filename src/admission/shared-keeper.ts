import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import pMap from 'p-map';
import { prepared } from '../store/prepared.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { type Clock, DAY_MS, timestamp } from '../time.js';
import type { Holding, Keeper, KeyCounts, Step } from './key-counts.js';

/** A row's `counts`. A lease is what one replica holds, and lapses unless that replica renews it. */
interface Shared {
  windows: KeyCounts['windows'];
  leases: Record<string, Holding & { untilMs: number }>;
}

interface Waiter {
  step: Step;
  resolve: () => void;
  reject: (error: unknown) => void;
}

/** Renewals leave most of the connections to requests. */
const RENEWALS_AT_ONCE = 2;

/** The commit does not wait for the disk, so a crash of PostgreSQL can forget the last half second of counts. */
const lockCounts = prepared((store, row: Omit<Schema['key_counts'], 'counts'>) =>
  store
    .insertInto('key_counts')
    .values(row)
    .onConflict((conflict) => conflict.column('key_id').doUpdateSet({ changed_at: row.changed_at }))
    .returning(['counts', sql`set_config('synchronous_commit', 'off', true)`.as('commit')]),
);

const saveCounts = prepared((store, { key_id, counts }: Omit<Schema['key_counts'], 'changed_at'>) =>
  store.updateTable('key_counts').set({ counts }).where('key_id', '=', key_id),
);

/**
 * Keeps each key's counts in a row of PostgreSQL, and runs steps while it has that row locked. Steps that arrive
 * meanwhile share the next transaction, so a busy key takes one connection, and costs less the busier it is.
 */
export class SharedKeeper implements Keeper {
  private readonly replica = randomUUID();
  /** For each key that has a transaction under way, those who wait for its next. */
  private readonly lines = new Map<KeyCounts, Waiter[]>();
  /** Keys for which the database may have a lease of ours. Each transaction writes it anew, so it mends itself. */
  private readonly leased = new Set<KeyCounts>();
  private readonly postponed: [KeyCounts, Step][] = [];

  constructor(
    private readonly store: Store,
    private readonly leaseMs: number,
    private readonly now: Clock = Date.now,
  ) {}

  run(counts: KeyCounts, step: Step): Promise<void> {
    return new Promise((resolve, reject) => {
      const waiter = { step, resolve, reject };
      const line = this.lines.get(counts);
      if (line) line.push(waiter);
      else void this.serve(counts, [waiter]);
    });
  }

  insist(counts: KeyCounts, step: Step): Promise<void> {
    return this.run(counts, step).catch(() => void this.postponed.push([counts, step]));
  }

  async renew(): Promise<void> {
    await Promise.all(this.postponed.splice(0).map(([counts, step]) => this.insist(counts, step)));
    await pMap([...this.leased], (counts) => this.run(counts, () => undefined), { concurrency: RENEWALS_AT_ONCE });
    const idleSince = timestamp(this.now() - 2 * DAY_MS);
    await this.store.deleteFrom('key_counts').where('changed_at', '<', idleSince).execute();
  }

  private async serve(counts: KeyCounts, line: Waiter[]): Promise<void> {
    this.lines.set(counts, line);
    while (line.length > 0) {
      const batch = line.splice(0);
      const refusals = new Map<Waiter, unknown>();
      try {
        await this.whileLocked(counts, () => {
          for (const waiter of batch) {
            try {
              waiter.step();
            } catch (refusal) {
              refusals.set(waiter, refusal);
            }
          }
        });
      } catch (error) {
        for (const waiter of batch) refusals.set(waiter, error);
      }
      for (const waiter of batch) {
        if (refusals.has(waiter)) waiter.reject(refusals.get(waiter));
        else waiter.resolve();
      }
    }
    this.lines.delete(counts);
  }

  private async whileLocked(counts: KeyCounts, work: () => void): Promise<void> {
    const key_id = counts.keyId;
    const isLeased = await this.store.transaction().execute(async (transaction) => {
      const [row] = (await lockCounts(transaction, { key_id, changed_at: timestamp(this.now()) })).rows;
      // A key that has no row yet starts from the day's sums, which `counts` was loaded with.
      const before = row?.counts ? (JSON.parse(row.counts) as Shared) : { windows: counts.windows, leases: {} };
      const nowMs = this.now();
      const leases = Object.entries(before.leases).filter(
        ([id, { untilMs }]) => id !== this.replica && untilMs > nowMs,
      );
      counts.windows = before.windows;
      counts.others = leases.map(([, holding]) => holding);
      work();
      const { isHolding, own, windows } = counts;
      if (isHolding) {
        leases.push([this.replica, { ...own, untilMs: nowMs + this.leaseMs }]);
        this.leased.add(counts);
      }
      const after: Shared = { windows, leases: Object.fromEntries(leases) };
      await saveCounts(transaction, { key_id, counts: JSON.stringify(after) });
      return isHolding;
    });
    if (!isLeased) this.leased.delete(counts);
  }
}
