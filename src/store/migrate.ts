import { type Kysely, type Migration, Migrator, sql } from 'kysely';
import { isPostgres, prepareForWriting } from './dialects.js';
import { migrations as ours } from './migrations/index.js';

/** The migrations that a database has had, or is to have. */
export type Format = Record<string, Migration>;

const TABLE = 'kysely_migration';

async function appliedMigrations(db: Kysely<unknown>): Promise<string[]> {
  const lookUp = isPostgres(db)
    ? sql`select 1 from pg_tables where schemaname = current_schema() and tablename = ${TABLE}`
    : sql`select 1 from sqlite_schema where name = ${TABLE}`;
  if ((await lookUp.execute(db)).rows.length === 0) return [];
  const { rows } = await sql<{ name: string }>`select name from ${sql.table(TABLE)}`.execute(db);
  return rows.map(({ name }) => name);
}

async function currentSchema(db: Kysely<unknown>): Promise<string | undefined> {
  if (!isPostgres(db)) return undefined;
  return (await sql<{ name: string }>`select current_schema() as name`.execute(db)).rows[0]?.name;
}

/** Refuses a database that has had a migration which is not `known`. It only reads, so that one is left as it was. */
export async function formatOf<Tables>(store: Kysely<Tables>, known: Format = ours): Promise<Format> {
  const applied = await appliedMigrations(store as Kysely<unknown>);
  const unknown = applied.find((name) => !Object.hasOwn(known, name));
  if (unknown !== undefined) {
    throw new Error(
      `it is from a newer release of Syrinx (format ${unknown}), and has not been changed. ` +
        'Run that release, or restore a backup from before the upgrade.',
    );
  }
  return Object.fromEntries(Object.entries(known).filter(([name]) => applied.includes(name)));
}

/** Runs the missing migrations in one transaction. Of several processes one does so, and the others wait for it. */
export async function migrate<Tables>(store: Kysely<Tables>, migrations: Format = ours) {
  const db = store as Kysely<unknown>;
  const applied = await formatOf(db, migrations);
  await prepareForWriting(db);
  if (Object.keys(applied).length === Object.keys(migrations).length) return;
  const provider = { getMigrations: () => Promise.resolve(migrations) };
  const migrator = new Migrator({ db, provider, migrationTableSchema: await currentSchema(db) });
  const { error } = await migrator.migrateToLatest();
  if (error) throw error as Error;
}
