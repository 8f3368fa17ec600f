import { statSync } from 'node:fs';
import { mkdir, open, rm, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { systemCode, systemReason } from '../errors.js';
import { StorageError } from './errors.js';
import type { ByteRange, Volume } from './volume.js';

/** Data folders and backups are private, and `existsSync` would take another user's for empty. */
export function isPresent(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (cause) {
    throw new Error(`Could not read ${path}: ${systemReason(cause)}.`, { cause });
  }
}

export class Disk implements Volume {
  constructor(private readonly directory: string) {}

  async write(name: string, bytes: Buffer): Promise<void> {
    const path = join(this.directory, name);
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(path, bytes, { mode: 0o600, flush: true });
    } catch (cause) {
      if (!['ENOSPC', 'EDQUOT'].includes(systemCode(cause) ?? '')) throw cause;
      // The ledger needs what room there is.
      await this.remove(name);
      throw new StorageError('The disk is full.', { cause });
    }
  }

  async read(name: string, range?: ByteRange): Promise<Readable> {
    return (await open(join(this.directory, name))).createReadStream(range);
  }

  remove(name: string): Promise<void> {
    return rm(join(this.directory, name), { force: true });
  }

  async freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.directory);
    return bavail * bsize;
  }
}
