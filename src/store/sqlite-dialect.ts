import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { unableError } from './errors.js';
import type { Reply, Statement } from './sqlite-thread.js';

/** Failures that come from the disk or from another process, and not from the statement. */
const UNABLE = /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/;

const bare = (sql: string): Statement => ({ sql, parameters: [] });

/** A connection on a thread of its own, so that the event loop never waits for the disk or for another process. */
class SqliteThread {
  private readonly worker: Worker;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private readonly ended: Promise<void>;
  private lastWord: Reply | undefined;
  private lastTurn = Promise.resolve();

  constructor(path: string) {
    this.worker = new Worker(new URL('./sqlite-thread.js', import.meta.url), { workerData: path, execArgv: [] });
    this.worker.on('message', (reply: Reply) => this.waiting.shift()?.(reply));
    this.ended = once(this.worker, 'exit')
      .then(
        () => 'The database is closed.',
        (error: unknown) => (error as Error).message,
      )
      .then((message) => {
        this.lastWord = { failure: { message } };
        for (const answer of this.waiting.splice(0)) answer(this.lastWord);
      });
  }

  /** Runs statements in order, up to the first that fails, and gives the last one's result. */
  async run(statements: Statement[]): Promise<QueryResult<unknown>> {
    this.worker.postMessage(statements);
    const reply = this.lastWord ?? (await new Promise<Reply>((resolve) => this.waiting.push(resolve)));
    if ('result' in reply) return reply.result;
    const { message, code = '' } = reply.failure;
    const cause = Object.assign(new Error(message), { code });
    throw UNABLE.test(code) ? unableError(cause, code === 'SQLITE_FULL') : cause;
  }

  /** Waits for sole use of the connection, and gives the function that ends it. */
  takeTurn(): Promise<() => void> {
    return new Promise((grant) => {
      this.lastTurn = this.lastTurn.then(() => new Promise<void>(grant));
    });
  }

  async close(): Promise<void> {
    await this.takeTurn();
    this.worker.postMessage(null);
    await this.ended;
  }
}

/** Sends reads outside a transaction to a connection of their own, so that a long report delays no charge. */
class Session implements DatabaseConnection {
  private endTransaction: (() => void) | undefined;
  private opening: Statement[] = [];
  private snapshot: SqliteThread | undefined;

  constructor(
    private readonly writer: SqliteThread,
    private readonly reader: () => SqliteThread,
  ) {}

  async executeQuery<R>({ sql, parameters, query }: CompiledQuery): Promise<QueryResult<R>> {
    const statements = [...this.opening, { sql, parameters }];
    if (this.endTransaction) {
      const result = await (this.snapshot ?? this.writer).run(statements);
      this.opening = [];
      return result as QueryResult<R>;
    }
    if (query.kind === 'SelectQueryNode') return (await this.reader().run(statements)) as QueryResult<R>;
    const endTurn = await this.writer.takeTurn();
    return (await this.writer.run(statements).finally(endTurn)) as QueryResult<R>;
  }

  streamQuery(): never {
    throw new Error('This dialect does not stream results.');
  }

  async begin(): Promise<void> {
    this.endTransaction = await this.writer.takeTurn();
    // It travels with the first statement, which saves a round trip.
    this.opening = [bare('begin immediate')];
  }

  /** A snapshot has a connection of its own, so that it neither waits for writers nor holds them up. */
  beginSnapshot(thread: SqliteThread): void {
    this.snapshot = thread;
    this.endTransaction = () => void thread.close();
    this.opening = [bare('begin')];
  }

  async commit(): Promise<void> {
    await (this.snapshot ?? this.writer).run([...this.opening, bare('commit')]);
    this.end();
  }

  async rollback(): Promise<void> {
    try {
      await (this.snapshot ?? this.writer).run([bare('rollback')]);
    } finally {
      this.end();
    }
  }

  private end(): void {
    this.endTransaction?.();
    this.endTransaction = this.snapshot = undefined;
    this.opening = [];
  }
}

function createDriver(path: string): Driver {
  const writer = new SqliteThread(path);
  let reader: SqliteThread | undefined;
  return {
    // The writer makes the file before the reader opens it.
    async init() {
      await writer.run([bare('select 1')]);
    },
    acquireConnection: () => Promise.resolve(new Session(writer, () => (reader ??= new SqliteThread(path)))),
    releaseConnection: () => Promise.resolve(),
    async beginTransaction(session: Session, { accessMode }) {
      if (accessMode === 'read only') session.beginSnapshot(new SqliteThread(path));
      else await session.begin();
    },
    commitTransaction: (session: Session) => session.commit(),
    rollbackTransaction: (session: Session) => session.rollback(),
    async destroy() {
      await reader?.close();
      await writer.close();
    },
  };
}

/** Has migrations run in one transaction, which also keeps other processes out meanwhile. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/** The threads start now, and end when the store is destroyed. */
export async function sqliteDialect(path: string): Promise<Dialect> {
  const driver = createDriver(path);
  await driver.init().catch(async (error: unknown) => {
    await driver.destroy();
    throw error;
  });
  return {
    createDriver: () => driver,
    createAdapter: () => new TransactionalAdapter(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  };
}
