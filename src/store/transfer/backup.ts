import { createReadStream, existsSync } from 'node:fs';
import { mkdir, open, readdir, realpath, rename } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Disk } from '../disk.js';
import { FOLDERS, volumeOf } from '../files.js';
import { formatOf } from '../migrate.js';
import { databaseFile, describeLocation, type Location, type Store, withInstallation, withStore } from '../store.js';
import { inSnapshot } from '../transactions.js';
import { type CopiedFile, copyAudio, hasFile, sha256Of } from './audio.js';
import { writeChecksums } from './checksums.js';
import { copyRows, tablesOf } from './rows.js';
import { inScratchFolder } from './scratch.js';
import type { Summary } from './summary.js';

async function stillHasFile(live: Store, { folder, id }: CopiedFile): Promise<boolean> {
  const row = await live.selectFrom(folder).selectAll().where('id', '=', id).executeTakeFirst();
  return row !== undefined && hasFile(row);
}

async function dropRow(copy: Store, { folder, id }: CopiedFile): Promise<void> {
  if (folder === 'history') {
    const entry = await copy.selectFrom('history').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
    await copy
      .updateTable('organisations')
      .set((row) => ({ history_used_bytes: row('history_used_bytes', '-', entry.bytes) }))
      .where('id', '=', entry.organisation_id)
      .execute();
  }
  await copy.deleteFrom(folder).where('id', '=', id).execute();
}

/** A file is written before its row and never changes, so the only change that can overtake the snapshot is a deletion. */
async function fill(folder: string, live: Store, location: Location): Promise<Summary> {
  const sums = new Map<string, string>();
  const format = await formatOf(live);
  const copyAll = async (copy: Store) => {
    const tables = await tablesOf(copy);
    let rows = await inSnapshot(live, (snapshot) => copy.transaction().execute((to) => copyRows(snapshot, to, tables)));
    const missing = [];
    for await (const file of copyAudio(copy, await volumeOf(live, location), new Disk(folder))) {
      if (file.sha256) sums.set(file.name, file.sha256);
      else if (await stillHasFile(live, file)) missing.push(file.name);
      else await dropRow(copy, file).then(() => rows--);
    }
    return { rows, files: sums.size, missing };
  };
  const summary = await withStore({ dataDirectory: folder, name: folder }, copyAll, format);
  if (Object.keys(await formatOf(live)).length > Object.keys(format).length) {
    throw new Error('The database was upgraded during the backup. Run it again.');
  }

  // Without a write-ahead log it can be read where nothing may be written.
  const database = new Sqlite(databaseFile(folder));
  database.pragma('journal_mode = DELETE');
  database.close();
  sums.set(basename(databaseFile(folder)), await sha256Of(createReadStream(databaseFile(folder))));
  await writeChecksums(folder, sums);
  return summary;
}

async function flushFolders(...paths: string[]): Promise<void> {
  for (const path of paths.filter(existsSync)) {
    const folder = await open(path);
    await folder.sync().finally(() => folder.close());
  }
}

/** Copies a running installation, in the format that it has, into a new data folder. That gets its name once it is whole. */
export async function backUp(location: Location, target: string): Promise<Summary> {
  // A folder cannot be renamed over a link.
  const folder = existsSync(target) ? await realpath(target) : resolve(target);
  if (existsSync(folder) && (await readdir(folder)).length > 0) throw new Error(`${folder} is not empty.`);
  const summary = await withInstallation(location, async (live) => {
    await mkdir(dirname(folder), { recursive: true });
    return inScratchFolder(`${folder}.partial-`, async (partial) => {
      const filled = await fill(partial, live, location);
      await flushFolders(partial, ...FOLDERS.map((name) => resolve(partial, name)));
      await rename(partial, folder);
      await flushFolders(dirname(folder));
      return filled;
    });
  });
  if (!summary) throw new Error(`There is no installation in ${describeLocation(location)} to back up.`);
  return summary;
}
