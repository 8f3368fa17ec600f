import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pMapIterable } from 'p-map';
import { systemCode } from '../../errors.js';
import { despiteOutage } from '../errors.js';
import { type Folder, FOLDERS } from '../files.js';
import type { Store } from '../store.js';
import type { Volume } from '../volume.js';
import { pagesOf, tablesOf } from './rows.js';

const FILES_AT_ONCE = 8;
/** Among many thousands of requests, an object store answers some with 500 or 503. */
const PATIENCE_MS = 15_000;

export interface CopiedFile {
  folder: Folder;
  id: string;
  name: string;
  /** Left out if the original is not there. */
  sha256?: string;
}

export async function sha256Of(source: Readable | Buffer[]): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of source) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** A voice that failed has lost its recording. */
export const hasFile = (row: { id?: unknown; state?: unknown }): boolean => row.state !== 'failed';

async function* filesOf(store: Store): AsyncGenerator<CopiedFile> {
  const tables = await tablesOf(store);
  for (const folder of FOLDERS.filter((folder) => tables.some(({ name }) => name === folder))) {
    const columns = folder === 'voices' ? ['id', 'state'] : ['id'];
    for await (const page of pagesOf(store, { name: folder, primaryKey: ['id'] }, columns)) {
      for (const id of page.filter(hasFile).map((row) => String(row.id))) yield { folder, id, name: `${folder}/${id}` };
    }
  }
}

/** Copies the file of each row in `store`, which is SQLite, and reads it back. */
export function copyAudio(store: Store, from: Volume, to: Volume): AsyncIterable<CopiedFile> {
  async function copy(file: CopiedFile): Promise<CopiedFile> {
    const original = await from.read(file.name).catch((error: unknown) => {
      if (systemCode(error) !== 'ENOENT') throw error;
    });
    if (!original) return file;
    const bytes = await buffer(original);
    await to.write(file.name, bytes);
    const sha256 = await sha256Of([bytes]);
    if (sha256 !== (await sha256Of(await to.read(file.name)))) throw new Error(`The copy of ${file.name} differs.`);
    return { ...file, sha256 };
  }
  const copyPatiently = (file: CopiedFile) => despiteOutage(() => copy(file), PATIENCE_MS);
  return pMapIterable(filesOf(store), copyPatiently, { concurrency: FILES_AT_ONCE });
}
