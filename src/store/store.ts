import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Kysely, Migrator } from 'kysely';
import { migrations } from './migrations/index.js';
import type { Schema } from './schema.js';
import { sqliteDialect } from './sqlite-dialect.js';

export type Store = Kysely<Schema>;

async function migrate(db: Store): Promise<void> {
  const provider = { getMigrations: () => Promise.resolve(migrations) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error as Error;
}

/** Opens the database in the data folder, making it or bringing it up to date first. */
export async function openStore(dataDirectory: string): Promise<Store> {
  let store: Store | undefined;
  try {
    await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
    await chmod(dataDirectory, 0o700);
    store = new Kysely<Schema>({ dialect: await sqliteDialect(join(dataDirectory, 'syrinx.db')) });
    await migrate(store);
    return store;
  } catch (cause) {
    await store?.destroy();
    const reason = (cause as Error).message;
    throw new Error(`Could not open the database in ${dataDirectory} (SYRINX_DATA_DIR): ${reason}`, { cause });
  }
}
