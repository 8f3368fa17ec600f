import type { Readable } from 'node:stream';
import { Bucket } from './bucket.js';
import { Disk } from './disk.js';
import type { Location, Store } from './store.js';

/** `end` is the last byte, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

/** What holds an installation's files, under names such as `history/gen_01a3…`. */
export interface Volume {
  /** The file is durable when this resolves. */
  write(name: string, bytes: Buffer): Promise<void>;
  /** Rejects with the code ENOENT if there is no such file. */
  read(name: string, range?: ByteRange): Promise<Readable>;
  remove(name: string): Promise<void>;
  freeBytes(): Promise<number>;
}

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
