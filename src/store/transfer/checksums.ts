// A backup lists its files as `sha256sum` does, so that it can be checked without Syrinx too.
import { createReadStream } from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { systemReason } from '../../errors.js';
import { isPresent } from '../disk.js';
import { databaseFile } from '../store.js';
import { sha256Of } from './audio.js';

const LIST = 'SHA256SUMS';

export function writeChecksums(folder: string, sums: Map<string, string>): Promise<void> {
  const lines = [...sums].map(([name, sha256]) => `${sha256}  ${name}\n`);
  return writeFile(join(folder, LIST), lines.join(''), { mode: 0o600, flush: true });
}

/** The database is listed last, which shows that the list is whole. */
export async function verifyChecksums(folder: string): Promise<void> {
  if (!isPresent(join(folder, LIST))) throw new Error(`There is no whole backup in ${folder}: it has no ${LIST}.`);
  let last = '';
  for await (const line of (await open(join(folder, LIST))).readLines()) {
    const [expected, name = ''] = line.split('  ');
    const found = await sha256Of(createReadStream(join(folder, name))).catch((cause: unknown) => {
      throw new Error(`The backup is damaged: ${name}: ${systemReason(cause)}.`, { cause });
    });
    if (found !== expected) throw new Error(`The backup is damaged: ${name} does not match its checksum.`);
    last = name;
  }
  if (join(folder, last) !== databaseFile(folder)) throw new Error(`The backup is damaged: ${LIST} is cut short.`);
}
