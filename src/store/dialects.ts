import { type Kysely, PostgresAdapter, sql } from 'kysely';

/** For the few statements that the two databases spell differently. */
export const isPostgres = <Tables>(db: Kysely<Tables>): boolean => db.getExecutor().adapter instanceof PostgresAdapter;

/** SQL_ASCII keeps whatever bytes it is given. */
const ENCODINGS = ['UTF8', 'SQL_ASCII'];

/** A backup has no write-ahead log until it is served from. A PostgreSQL database cannot change its encoding. */
export async function prepareForWriting(db: Kysely<unknown>): Promise<void> {
  if (!isPostgres(db)) {
    await sql`pragma journal_mode = wal`.execute(db);
    return;
  }
  const { rows } = await sql<{ server_encoding: string }>`show server_encoding`.execute(db);
  const encoding = rows[0]?.server_encoding ?? '';
  if (ENCODINGS.includes(encoding)) return;
  throw new Error(`its encoding is ${encoding}, which cannot hold every language. Make one with the encoding UTF8.`);
}
