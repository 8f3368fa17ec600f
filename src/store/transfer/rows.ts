import { type Kysely, sql } from 'kysely';
import type { Schema } from '../schema.js';
import type { Store } from '../store.js';

type Row = Record<string, unknown>;

export interface Table {
  name: string;
  primaryKey: string[];
}

/** These describe running processes, or one database and its bucket, so a copy starts without them. */
const LEFT_BEHIND: string[] = ['installation', 'key_counts', 'loose_files', 'reservations'] satisfies (keyof Schema)[];
/** Keeps a statement under either database's limit on parameters. */
const PAGE_ROWS = 500;

const untyped = (store: Store) => store as unknown as Kysely<Record<string, Row>>;

/** The tables that a copy holds, each after those that it refers to. One end of every copy is SQLite, so ask that. */
export async function tablesOf(sqlite: Store): Promise<Table[]> {
  const { rows } = await sql<{ name: string; key: string }>`
    select name, (select json_group_array(name order by pk) from pragma_table_info(t.name) where pk > 0) as key
    from sqlite_schema as t where type = 'table' and name not glob 'kysely_*' and name not glob 'sqlite_*'
    order by rowid`.execute(sqlite);
  return rows
    .filter(({ name }) => !LEFT_BEHIND.includes(name))
    .map(({ name, key }) => ({ name, primaryKey: JSON.parse(key) as string[] }));
}

export async function* pagesOf(store: Store, { name, primaryKey }: Table, columns?: string[]): AsyncGenerator<Row[]> {
  const key = sql.join(primaryKey.map((column) => sql.ref(column)));
  const table = untyped(store).selectFrom(name).orderBy(key).limit(PAGE_ROWS);
  const first = columns ? table.select(columns) : table.selectAll();
  for (let query = first; ;) {
    const page = await query.execute();
    const last = page.at(-1);
    if (!last) return;
    yield page;
    query = first.where(sql<boolean>`(${key}) > (${sql.join(primaryKey.map((column) => last[column]))})`);
  }
}

/** Fills a new database. Gives the number of rows. */
export async function copyRows(from: Store, to: Store, tables: Table[]): Promise<number> {
  let count = 0;
  for (const table of tables) {
    for await (const page of pagesOf(from, table)) {
      // Every database is made with this table's one row.
      if (table.name === 'service')
        await untyped(to)
          .updateTable('service')
          .set(page[0] ?? {})
          .execute();
      else await untyped(to).insertInto(table.name).values(page).execute();
      count += page.length;
    }
  }
  return count;
}

/** PostgreSQL is given U+FFFD for NUL. */
const comparable = (page: unknown) =>
  JSON.stringify(page, (_, value: unknown) => (typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value));

export async function requireSameRows(original: Store, copy: Store, tables: Table[]): Promise<void> {
  for (const table of tables) {
    const [originals, copies] = [pagesOf(original, table), pagesOf(copy, table)];
    for (let isDone = false; !isDone;) {
      const [expected, found] = await Promise.all([originals.next(), copies.next()]);
      if (comparable(expected) !== comparable(found)) throw new Error(`The copy of the table ${table.name} differs.`);
      isDone = expected.done ?? false;
    }
  }
}
