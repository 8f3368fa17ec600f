// A file and its row cannot be committed together. So a file that has no row, yet or any more, is listed in
// `loose_files`, and only listed files are ever removed: never another process's upload, nor anyone else's object.
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { newId } from '../ids.js';
import { MINUTE_MS, timestamp } from '../time.js';
import { Bucket } from './bucket.js';
import { Disk } from './disk.js';
import { reasonOf } from './errors.js';
import type { Location, Store } from './store.js';
import type { ByteRange, Volume } from './volume.js';

/** Each is named after the table whose rows its files go with. */
export const FOLDERS = ['history', 'voices'] as const;
export type Folder = (typeof FOLDERS)[number];

/** How long a new file waits for its row. */
const GRACE_MS = 10 * MINUTE_MS;
/** The `kept_until` of a file that can no longer get a row. */
const DISCARDED = '';
const BATCH = 200;

const volumes = new WeakMap<Store, Volume>();

export async function volumeOf(store: Store, { dataDirectory, cluster }: Location): Promise<Volume> {
  if (!cluster) return new Disk(dataDirectory);
  let volume = volumes.get(store);
  if (!volume) {
    const { id } = await store.selectFrom('installation').select('id').executeTakeFirstOrThrow();
    volume = new Bucket(cluster.bucket, id);
    volumes.set(store, volume);
  }
  return volume;
}

async function removeDiscarded(store: Store, volume: Volume, among?: string[]): Promise<number> {
  const discarded = store.selectFrom('loose_files').select('name').where('kept_until', '=', DISCARDED);
  const query = among ? discarded.where('name', 'in', among) : discarded.limit(BATCH);
  const names = (await query.execute()).map(({ name }) => name);
  for (const name of names) await volume.remove(name);
  if (names.length > 0) await store.deleteFrom('loose_files').where('name', 'in', names).execute();
  return names.length;
}

/** Removes the files that a crash or an outage left without a row. */
export async function sweepFiles(store: Store, location: Location, signal?: AbortSignal, nowMs = Date.now()) {
  const overdue = store.updateTable('loose_files').where('kept_until', '<', timestamp(nowMs));
  await overdue.where('kept_until', '!=', DISCARDED).set({ kept_until: DISCARDED }).execute();
  const volume = await volumeOf(store, location);
  while (!signal?.aborted && (await removeDiscarded(store, volume)) === BATCH);
}

/** Throws, saying why, unless a cluster's object store takes a file, gives it back and removes it. */
export async function checkBucket(store: Store, location: Location): Promise<void> {
  if (!location.cluster) return;
  const name = `checks/${newId('req')}`;
  try {
    const volume = await volumeOf(store, location);
    await volume.write(name, Buffer.from(name));
    const kept = await buffer(await volume.read(name));
    await volume.remove(name);
    if (kept.toString() !== name) throw new Error('it does not give back what it is given.');
  } catch (cause) {
    throw new Error(`Could not use ${location.cluster.bucket.url} (SYRINX_S3_URL): ${reasonOf(cause)}`, { cause });
  }
}

/** Audio that goes with the rows of a table: one file for each, named by its id. */
export class StoredFiles {
  constructor(
    private readonly store: Store,
    private readonly location: Location,
    private readonly folder: Folder,
  ) {}

  async freeBytes(): Promise<number> {
    return (await this.volume()).freeBytes();
  }

  /** The file is removed again unless `adopt` follows. */
  async write(id: string, audio: Buffer): Promise<void> {
    const name = this.nameOf(id);
    await this.store
      .insertInto('loose_files')
      .values({ name, kept_until: timestamp(Date.now() + GRACE_MS) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await (await this.volume()).write(name, audio);
  }

  /** Call in the transaction that adds the row. False if that has been done before, or comes too late. */
  async adopt(transaction: Store, id: string): Promise<boolean> {
    const loose = transaction.deleteFrom('loose_files').where('name', '=', this.nameOf(id));
    return (await loose.where('kept_until', '!=', DISCARDED).executeTakeFirst()).numDeletedRows > 0;
  }

  /** Call when adding the row has failed. If it was committed all the same, the file stays. It never rejects. */
  async abandon(id: string): Promise<void> {
    const loose = this.store.updateTable('loose_files').where('name', '=', this.nameOf(id));
    await loose
      .set({ kept_until: DISCARDED })
      .execute()
      .catch(() => undefined);
    await this.purge([id]);
  }

  /** Call in the transaction that removes the rows, and `purge` after it. */
  async discard(transaction: Store, ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await transaction
      .insertInto('loose_files')
      .values(ids.map((id) => ({ name: this.nameOf(id), kept_until: DISCARDED })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Removes discarded files now. It never rejects: what it cannot remove is left to a sweep. */
  async purge(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    const names = ids.map((id) => this.nameOf(id));
    await this.volume()
      .then((volume) => removeDiscarded(this.store, volume, names))
      .catch(() => undefined);
  }

  async read(id: string, range?: ByteRange): Promise<Readable> {
    return (await this.volume()).read(this.nameOf(id), range);
  }

  private nameOf(id: string): string {
    return `${this.folder}/${id}`;
  }

  private volume(): Promise<Volume> {
    return volumeOf(this.store, this.location);
  }
}
