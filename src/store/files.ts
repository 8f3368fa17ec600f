import { mkdir, open, opendir, rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Kind } from '../ids.js';

export async function freeBytes(path: string): Promise<number> {
  const { bavail, bsize } = await statfs(path);
  return bavail * bsize;
}

/** Audio that goes with the rows of a table: one file for each, named by its id. */
export class StoredFiles {
  private readonly directory: string;

  constructor(
    private readonly dataDirectory: string,
    folder: string,
    private readonly kind: Kind,
  ) {
    this.directory = join(dataDirectory, folder);
  }

  freeBytes(): Promise<number> {
    return freeBytes(this.dataDirectory);
  }

  async write(id: string, audio: Buffer): Promise<void> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    await writeFile(join(this.directory, id), audio, { mode: 0o600, flush: true });
  }

  /** `end` is the last byte, as in HTTP. */
  async read(id: string, range?: { start: number; end: number }): Promise<Readable> {
    return (await open(join(this.directory, id))).createReadStream(range);
  }

  remove(id: string): Promise<void> {
    return rm(join(this.directory, id), { force: true });
  }

  async *ids(): AsyncGenerator<string> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    for await (const { name } of await opendir(this.directory)) if (name.startsWith(`${this.kind}_`)) yield name;
  }
}
