import { constants } from 'node:os';
import { readSettings } from '../settings/index.js';
import { reasonOf } from '../store/errors.js';
import { describeLocation } from '../store/store.js';
import { backUp } from '../store/transfer/backup.js';
import { moveToCluster, restore } from '../store/transfer/restore.js';
import type { Summary } from '../store/transfer/summary.js';

/** Tells a script that the copy was made, but lacks audio. A wrong SYRINX_S3_URL could leave it with none. */
const INCOMPLETE_STATUS = 3;

async function report(transfer: Promise<Summary>, verb: string, target: string): Promise<void> {
  // Unlike a signal's own ending, an exit removes the scratch folders.
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => process.exit(128 + constants.signals[name]));
  }
  const { rows, files, missing } = await transfer.catch((cause: unknown) => {
    throw new Error(reasonOf(cause), { cause });
  });
  for (const name of missing) console.error(`${name} is missing from the original, so its row has no audio.`);
  const lack = missing.length > 0 ? ` Missing files: ${missing.length}.` : '';
  console.log(`${verb} ${rows} rows and ${files} files to ${target}.${lack}`);
  if (lack) process.exitCode = INCOMPLETE_STATUS;
}

export const backUpTo = (folder: string) => report(backUp(readSettings(), folder), 'Backed up', folder);

export async function restoreFrom(folder: string): Promise<void> {
  const settings = readSettings();
  await report(restore(folder, settings), 'Restored and checked', describeLocation(settings));
}

export async function move(): Promise<void> {
  const settings = readSettings();
  await report(moveToCluster(settings), 'Copied and checked', describeLocation(settings));
  console.log(`Start the replicas now. ${settings.dataDirectory} is unchanged: remove it once they have proved good.`);
}
