import { readSettings } from '../settings.js';
import { reasonOf } from '../store/errors.js';
import { describeLocation } from '../store/store.js';
import { backUp } from '../store/transfer/backup.js';
import { moveToCluster, restore } from '../store/transfer/restore.js';
import type { Summary } from '../store/transfer/summary.js';

async function report(transfer: Promise<Summary>, verb: string, target: string): Promise<void> {
  const { rows, files, missing } = await transfer.catch((cause: unknown) => {
    throw new Error(reasonOf(cause), { cause });
  });
  for (const name of missing) console.error(`${name} is missing from the original, so its row has no audio.`);
  console.log(`${verb} ${rows} rows and ${files} files to ${target}.`);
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
