// The body of a thread that owns one SQLite connection.
import { parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import type { QueryResult } from 'kysely';
import { LRUCache } from 'lru-cache';

export interface Statement {
  sql: string;
  parameters: readonly unknown[];
}

export type Reply = { result: QueryResult<unknown> } | { failure: { message: string; code?: string } };

let database: Sqlite.Database | undefined;
const prepared = new LRUCache<string, Sqlite.Statement>({ max: 200, memoMethod: (sql) => connection().prepare(sql) });

function connection(): Sqlite.Database {
  if (database) return database;
  database = new Sqlite(workerData as string);
  database.pragma('synchronous = FULL');
  return database;
}

function execute({ sql, parameters }: Statement): QueryResult<unknown> {
  // After some failures, such as a full disk, SQLite has rolled back already.
  if (sql === 'rollback' && !connection().inTransaction) return { rows: [] };
  const statement = prepared.memo(sql);
  if (statement.reader) return { rows: statement.all(parameters) };
  return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
}

function answer(statements: Statement[]): Reply {
  try {
    return { result: statements.map(execute).at(-1) ?? { rows: [] } };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { failure: { message, code } };
  }
}

parentPort?.on('message', (statements: Statement[] | null) => {
  if (statements) {
    parentPort?.postMessage(answer(statements));
  } else {
    database?.close();
    parentPort?.close();
  }
});
