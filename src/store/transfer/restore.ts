import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { systemCode } from '../../errors.js';
import { Disk, isPresent } from '../disk.js';
import { checkBucket, volumeOf } from '../files.js';
import {
  databaseFile,
  describeLocation,
  holdsInstallation,
  type Location,
  type Store,
  withInstallation,
  withStore,
} from '../store.js';
import { exclusively } from '../transactions.js';
import { copyAudio } from './audio.js';
import { verifyChecksums } from './checksums.js';
import { copyRows, requireSameRows, tablesOf } from './rows.js';
import { inScratchFolder } from './scratch.js';
import type { Summary } from './summary.js';

function refuseUsed(location: Location): never {
  const remedy = location.cluster ? 'Use a new database' : 'Set SYRINX_DATA_DIR to a new folder';
  throw new Error(
    `${describeLocation(location)} holds an installation already. ${remedy}, and start the service only afterwards.`,
  );
}

const requireUnused = (location: Location) => withInstallation(location, () => refuseUsed(location));

/** The files go first and the rows in one transaction, so that after a failure the target is as good as new. */
async function install(source: Store, folder: string, location: Location): Promise<Summary> {
  if (!(await holdsInstallation(source))) throw new Error(`There is no installation in ${folder}.`);
  return withStore(location, async (target) => {
    await checkBucket(target, location);
    const summary: Summary = { rows: 0, files: 0, missing: [] };
    for await (const { name, sha256 } of copyAudio(source, new Disk(folder), await volumeOf(target, location))) {
      if (sha256) summary.files++;
      else summary.missing.push(name);
    }
    const tables = await tablesOf(source);
    await exclusively(target, async (transaction) => {
      if (await holdsInstallation(transaction)) refuseUsed(location);
      summary.rows = await copyRows(source, transaction, tables);
      await requireSameRows(source, transaction, tables);
    });
    return summary;
  });
}

/** It is a scratch copy that is brought up to date, so the original still suits the release that wrote it. */
function installFrom(original: Sqlite.Database, folder: string, location: Location): Promise<Summary> {
  return inScratchFolder(join(tmpdir(), 'syrinx-restore-'), async (dataDirectory) => {
    await original.backup(databaseFile(dataDirectory));
    return withStore({ dataDirectory, name: folder }, (source) => install(source, folder, location));
  });
}

function openOriginal(folder: string, options: Sqlite.Options): Sqlite.Database {
  if (!isPresent(databaseFile(folder))) throw new Error(`There is no database in ${folder}.`);
  return new Sqlite(databaseFile(folder), options);
}

/** Copies a backup into an installation that has never been used, and checks the copy. */
export async function restore(folder: string, location: Location): Promise<Summary> {
  await requireUnused(location);
  await verifyChecksums(folder);
  const original = openOriginal(folder, { readonly: true });
  return installFrom(original, folder, location).finally(() => original.close());
}

/** Copies the data folder into the cluster, and checks the copy. No service can use the folder meanwhile. */
export async function moveToCluster(location: Location): Promise<Summary> {
  const { dataDirectory, cluster } = location;
  if (!cluster) throw new Error('Set SYRINX_DATABASE_URL and the SYRINX_S3_ settings to where the data should go.');
  await requireUnused(location);
  const original = openOriginal(dataDirectory, { timeout: 0 });
  try {
    // In this mode the lock outlasts its transaction, and is refused while another process has the database open.
    original.exec('pragma locking_mode = exclusive; begin exclusive; commit');
    return await installFrom(original, dataDirectory, location);
  } catch (cause) {
    if (systemCode(cause) !== 'SQLITE_BUSY') throw cause;
    throw new Error(`${dataDirectory} is in use. Stop the service first, or its last charges would be left behind.`, {
      cause,
    });
  } finally {
    original.close();
  }
}
