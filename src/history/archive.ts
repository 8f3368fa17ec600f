import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { secondsToTicks } from '../billing/units.js';
import { idFloor, newId } from '../ids.js';
import { MEGABYTE, type Settings } from '../settings.js';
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

/** With a disk too slow to keep up, further generations are left out. */
const MAX_WAITING_BYTES = 256 * MEGABYTE;
const BATCH = 200;
/** A file this old that has no entry is not being stored by any process. */
const ORPHAN_AGE_MS = 10 * MINUTE_MS;

/** Stores History in the background, and keeps it within each organisation's retention. */
export class Archive {
  readonly files: StoredFiles;
  private queue = Promise.resolve();
  private waitingBytes = 0;
  private isPaused = false;

  constructor(
    readonly store: Store,
    private readonly settings: Settings,
    private readonly log: Logger,
    readonly now: Clock = Date.now,
  ) {
    this.files = new StoredFiles(settings.dataDirectory, 'history', 'gen');
  }

  /** Returns at once and never throws. */
  add(generation: Generation): void {
    const { requestId: request_id, audio } = generation;
    if (this.waitingBytes > MAX_WAITING_BYTES) {
      this.log.warn({ request_id }, 'history is behind: generation not stored');
      return;
    }
    this.waitingBytes += audio.length;
    this.queue = this.queue
      // The reply goes first.
      .then(() => nextTurn())
      .then(() => this.save(generation))
      .catch((err: unknown) => {
        this.log.warn({ request_id, err }, 'history failed: generation not stored');
      })
      .finally(() => (this.waitingBytes -= audio.length));
  }

  /** Waits until all that has been added is stored. */
  drain(): Promise<void> {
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
    await this.store.transaction().execute(async (transaction) => {
      const removed = await transaction.deleteFrom('history').where('id', 'in', ids).returning('bytes').execute();
      await this.countBytes(transaction, organisationId, -removed.reduce((sum, { bytes }) => sum + bytes, 0));
    });
    for (const id of ids) await this.files.remove(id);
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

  /** Removes the files that a crash left without an entry. */
  async removeOrphans(signal?: AbortSignal): Promise<void> {
    const recent = idFloor('gen', this.now() - ORPHAN_AGE_MS);
    for await (const id of this.files.ids()) {
      if (signal?.aborted) return;
      if (id >= recent) continue;
      const entry = await this.store.selectFrom('history').select('id').where('id', '=', id).executeTakeFirst();
      if (!entry) await this.files.remove(id);
    }
  }

  private async save({ requestId, organisationId, keyId, seconds, audio, ...described }: Generation): Promise<void> {
    const { days, max_bytes, used_bytes } = await this.retention(organisationId);
    const bytes = audio.length;
    if (days === 0 || bytes > max_bytes || !(await this.diskHasRoom(bytes))) return;
    const id = newId('gen');
    try {
      await this.files.write(id, audio);
      await this.store.transaction().execute(async (transaction) => {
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
        await this.countBytes(transaction, organisationId, bytes);
      });
    } catch (error) {
      await this.files.remove(id);
      throw error;
    }
    if (used_bytes + bytes > max_bytes) await this.trim(organisationId);
  }

  private async diskHasRoom(bytes: number): Promise<boolean> {
    const hasRoom = (await this.files.freeBytes()) - bytes >= this.settings.minFreeDiskBytes;
    if (!hasRoom && !this.isPaused) this.log.warn('history is paused: free disk is below SYRINX_MIN_FREE_DISK_GB');
    this.isPaused = !hasRoom;
    return hasRoom;
  }

  private async trim(organisationId: string): Promise<void> {
    for (;;) {
      const retention = await this.retention(organisationId);
      const oldestKept = this.oldestKept(retention);
      const oldest = await this.store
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
      if (due.length > 0) await this.remove(organisationId, due);
      if (due.length < BATCH) return;
    }
  }

  private async countBytes(transaction: Store, organisationId: string, bytes: number): Promise<void> {
    await transaction
      .updateTable('organisations')
      .set((row) => ({ history_used_bytes: row('history_used_bytes', '+', bytes) }))
      .where('id', '=', organisationId)
      .execute();
  }
}
