import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { systemCode } from '../errors.js';
import { checksumOf, type ModelFile } from './manifest.js';

/** 0 for a file that is not there. */
export async function sizeOf(path: string): Promise<number> {
  try {
    return (await stat(path)).size;
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return 0;
    throw error;
  }
}

export async function hashOf(path: string, algorithm: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash(algorithm);
  for await (const block of createReadStream(path, { highWaterMark: 2 ** 19, signal })) hash.update(block as Buffer);
  return hash.digest('hex');
}

/** Moves a fetched file into place in one step if it is the one that the manifest describes, and deletes it if not. */
export async function accept(file: ModelFile, from: string, to: string, signal?: AbortSignal): Promise<void> {
  const { algorithm, value } = checksumOf(file);
  const actual = await hashOf(from, algorithm, signal);
  if (actual !== value) {
    await rm(from);
    throw new Error(`${file.path} arrived with ${algorithm} ${actual} instead of ${value}, and was discarded`);
  }
  // Starts trust a file by its size, so its contents must reach the disk before its name does.
  const handle = await open(from, 'r+');
  await handle.sync().finally(() => handle.close());
  await mkdir(dirname(to), { recursive: true });
  await rename(from, to);
}
