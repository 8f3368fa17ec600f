import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { secondsToTicks } from '../billing/units.js';
import { idFloor, newId } from '../ids.js';
import { MEGABYTE } from '../numbers.js';
import type { Settings } from '../settings/index.js';
import { despiteOutage, UnreachableError } from '../store/errors.js';
import { StoredFiles } from '../store/files.js';
import type { Store } from '../store/store.js';
import { type Clock, DAY_MS, MINUTE_MS, timestamp } from '../time.js';
import { type Retention, retentionOf } from './retention.js';
import { fold } from './search.js';

export interface Generation {
  requestId: string;
  organisationId: string;
  keyId: string;
  model: string;
  voice: string;
  text: string;
  format: string;
  seconds: number;
  audio: Buffer;
}

/** With storage too slow to keep up, further generations are left out. */
const MAX_WAITING_BYTES = 256 * MEGABYTE;
const BATCH = 200;
/** How long a generation waits for a database or an object store that is away. */
const PATIENCE_MS = 5 * MINUTE_MS;

/** Stores History in the background, and keeps it within each organisation's retention. */
export class Archive {
  readonly files: StoredFiles;
  private queue = Promise.resolve();
  /** Each waiting generation's turn in the queue, by its request. */
  private readonly turns = new Map<string, Promise<void>>();
  private waitingBytes = 0;
  private isPaused = false;
  private readonly closing = new AbortController();
  private lastOutage: UnreachableError | undefined;

  constructor(
    readonly store: Store,
    private readonly settings: Settings,
    private readonly log: Logger,
    readonly now: Clock = Date.now,
  ) {
    this.files = new StoredFiles(store, settings, 'history');
  }

  /** Returns at once and never throws. */
  add(generation: Generation): void {
    const { requestId: request_id, audio } = generation;
    if (this.waitingBytes > MAX_WAITING_BYTES) {
      this.log.warn({ request_id }, 'history is behind: generation not stored');
      return;
    }
    this.waitingBytes += audio.length;
    const deadline = performance.now() + PATIENCE_MS;
    this.queue = this.queue
      // The reply goes first.
      .then(() => nextTurn())
      .then(() => this.save(generation, deadline))
      .catch((err: unknown) => {
        this.log.warn({ request_id, err }, 'history failed: generation not stored');
      })
      .finally(() => {
        this.waitingBytes -= audio.length;
        this.turns.delete(request_id);
      });
    this.turns.set(request_id, this.queue);
  }

  /** Waits until a request's generation is stored, and not at all if it has none. */
  async settled(requestId: string): Promise<void> {
    await this.turns.get(requestId);
  }

  /** Waits until all that has been added is stored. */
  drain(): Promise<void> {
    return this.queue;
  }

  /** Like `drain`, but no longer waits for a server that is away, and leaves what is past its limits to a later sweep. */
  close(): Promise<void> {
    this.closing.abort();
    return this.queue;
  }

  async retention(organisationId: string): Promise<Retention> {
    const query = this.store.selectFrom('organisations').selectAll().where('id', '=', organisationId);
    return retentionOf(await query.executeTakeFirstOrThrow(), this.settings);
  }

  /** Entries with lower ids are past their time. */
  oldestKept({ days }: Retention): string {
    return idFloor('gen', this.now() + 1 - days * DAY_MS);
  }

  async remove(organisationId: string, ids: string[]): Promise<void> {
    await this.removeChosen(organisationId, () => Promise.resolve(ids));
  }

  /** Removes what is past its organisation's age or size limit. */
  async sweep(): Promise<void> {
    const holders = await this.store
      .selectFrom('organisations')
      .select('id')
      .where('history_used_bytes', '>', 0)
      .execute();
    for (const { id } of holders) await this.trim(id);
  }

  private async save(generation: Generation, deadline: number): Promise<void> {
    const { requestId, organisationId, keyId, seconds, audio, ...described } = generation;
    const patiently = <T>(step: () => Promise<T>) => this.patiently(step, deadline);
    const { days, max_bytes } = await patiently(() => this.retention(organisationId));
    const bytes = audio.length;
    if (days === 0 || bytes > max_bytes || !(await patiently(() => this.diskHasRoom(bytes)))) return;
    const id = newId('gen');
    await patiently(() => this.files.write(id, audio));
    const addEntry = async (transaction: Store) => {
      if (!(await this.files.adopt(transaction, id))) return undefined;
      await transaction
        .insertInto('history')
        .values({
          ...described,
          id,
          organisation_id: organisationId,
          key_id: keyId,
          request_id: requestId,
          folded_text: fold(described.text),
          ticks: secondsToTicks(seconds),
          bytes,
          created_at: timestamp(),
        })
        .execute();
      return this.countBytes(transaction, organisationId, bytes);
    };
    const after = await patiently(() => this.store.transaction().execute(addEntry)).catch(async (error: unknown) => {
      await this.files.abandon(id);
      throw error;
    });
    // The whole queue waits for this, so an entry makes room only for itself. A larger excess is left to the sweep.
    const excess = (after?.used_bytes ?? 0) - max_bytes;
    if (excess > 0 && excess <= bytes) await this.removeDue(organisationId);
  }

  /** Once the service is stopping, the first outage ends the queue, or each generation would wait for its own. */
  private async patiently<T>(step: () => Promise<T>, deadline: number): Promise<T> {
    const { signal } = this.closing;
    if (this.lastOutage) throw this.lastOutage;
    try {
      return await despiteOutage(step, deadline - performance.now(), signal);
    } catch (error) {
      if (signal.aborted && error instanceof UnreachableError) this.lastOutage = error;
      throw error;
    }
  }

  private async diskHasRoom(bytes: number): Promise<boolean> {
    const hasRoom = (await this.files.freeBytes()) - bytes >= this.settings.minFreeDiskBytes;
    if (!hasRoom && !this.isPaused) this.log.warn('history is paused: free disk is below SYRINX_MIN_FREE_DISK_GB');
    this.isPaused = !hasRoom;
    return hasRoom;
  }

  private async trim(organisationId: string): Promise<void> {
    const isDue = async () => (await this.due(this.store, organisationId, await this.retention(organisationId))).length;
    while (!this.closing.signal.aborted && (await isDue())) await this.removeDue(organisationId);
  }

  /** Removes one batch. */
  private removeDue(organisationId: string): Promise<void> {
    return this.removeChosen(organisationId, (transaction, retention) =>
      this.due(transaction, organisationId, retention),
    );
  }

  /** The oldest of the entries that are past the age or size limit. */
  private async due(store: Store, organisationId: string, retention: Retention): Promise<string[]> {
    const oldestKept = this.oldestKept(retention);
    const oldest = await store
      .selectFrom('history')
      .select(['id', 'bytes'])
      .where('organisation_id', '=', organisationId)
      .orderBy('id')
      .limit(BATCH)
      .execute();
    let excess = retention.used_bytes - retention.max_bytes;
    const due = [];
    for (const { id, bytes } of oldest) {
      if (excess <= 0 && id >= oldestKept) break;
      due.push(id);
      excess -= bytes;
    }
    return due;
  }

  /** The choice is made with the organisation locked, or two replicas would each make room for the same excess. */
  private async removeChosen(
    organisationId: string,
    choose: (transaction: Store, retention: Retention) => Promise<string[]>,
  ): Promise<void> {
    const ids = await this.store.transaction().execute(async (transaction) => {
      const chosen = await choose(transaction, await this.countBytes(transaction, organisationId, 0));
      if (chosen.length === 0) return chosen;
      const removed = await transaction.deleteFrom('history').where('id', 'in', chosen).returning('bytes').execute();
      await this.countBytes(transaction, organisationId, -removed.reduce((sum, { bytes }) => sum + bytes, 0));
      await this.files.discard(transaction, chosen);
      return chosen;
    });
    await this.files.purge(ids);
  }

  private async countBytes(transaction: Store, organisationId: string, bytes: number): Promise<Retention> {
    const organisation = await transaction
      .updateTable('organisations')
      .set((row) => ({ history_used_bytes: row('history_used_bytes', '+', bytes) }))
      .where('id', '=', organisationId)
      .returningAll()
      .executeTakeFirstOrThrow();
    return retentionOf(organisation, this.settings);
  }
}
