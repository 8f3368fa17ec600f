import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, Migrator, sql, SqliteDialect } from 'kysely';
import { migrations } from './migrations/index.js';
import type { Schema } from './schema.js';

export type Store = Kysely<Schema>;

async function migrate(db: Store): Promise<void> {
  // Kysely gives SQLite's migrations neither a transaction nor a lock against other processes.
  await sql`begin immediate`.execute(db);
  const provider = { getMigrations: () => Promise.resolve(migrations) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error as Error;
  await sql`commit`.execute(db);
}

/** Opens the database in the data folder, making it or bringing it up to date first. */
export async function openStore(dataDirectory: string): Promise<Store> {
  let database: Sqlite.Database | undefined;
  try {
    await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
    await chmod(dataDirectory, 0o700);
    database = new Sqlite(join(dataDirectory, 'syrinx.db'));
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    const store = new Kysely<Schema>({ dialect: new SqliteDialect({ database }) });
    await migrate(store);
    return store;
  } catch (cause) {
    database?.close();
    const reason = (cause as Error).message;
    throw new Error(`Could not open the database in ${dataDirectory} (SYRINX_DATA_DIR): ${reason}`, { cause });
  }
}
