import type { Readable } from 'node:stream';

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
