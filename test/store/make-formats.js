// Makes the data folder of each format that has none in formats/. Run it in the commit that adds a migration, and keep
// the older folders as they are: they stand for what users have. One that is made late holds what its tables can.
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely } from 'kysely';
import { manageAsOwner } from '../../dist/management/owner.js';
import { readSettings } from '../../dist/settings/index.js';
import { FOLDERS } from '../../dist/store/files.js';
import { migrate } from '../../dist/store/migrate.js';
import { migrations } from '../../dist/store/migrations/index.js';
import { sqliteDialect } from '../../dist/store/sqlite-dialect.js';
import { databaseFile, withStore } from '../../dist/store/store.js';
import { tablesOf } from '../../dist/store/transfer/rows.js';
import { populate } from '../support/installation.js';
import { temporaryFolder } from '../support/service.js';

const settings = readSettings({ SYRINX_DATA_DIR: temporaryFolder() });
await withStore(settings, async (store) => populate(await manageAsOwner(store, settings, 'cli')));

for (const format of Object.keys(migrations)) {
  const folder = join(import.meta.dirname, 'formats', format);
  if (existsSync(folder)) continue;
  mkdirSync(folder, { recursive: true });
  const store = new Kysely({ dialect: await sqliteDialect(databaseFile(folder)) });
  await migrate(store, Object.fromEntries(Object.entries(migrations).filter(([name]) => name <= format)));
  const tables = await tablesOf(store);
  await store.destroy();

  const database = new Sqlite(databaseFile(folder));
  database.prepare('attach ? as latest').run(databaseFile(settings.dataDirectory));
  database.exec('delete from main.service');
  for (const { name } of tables) {
    const columns = database.pragma(`main.table_info(${name})`).map((column) => `"${column.name}"`);
    database.exec(`insert into main.${name} select ${columns.join()} from latest.${name}`);
    if (FOLDERS.includes(name)) cpSync(join(settings.dataDirectory, name), join(folder, name), { recursive: true });
  }
  // The smallest pages, since most tables hold one row.
  database.exec('detach latest; pragma journal_mode = delete; pragma page_size = 512; vacuum');
  database.close();
  console.log(`Made ${folder}`);
}
