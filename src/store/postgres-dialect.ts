import {
  type DataTypeNode,
  type Dialect,
  PostgresDialect,
  type PostgresPoolClient,
  PostgresQueryCompiler,
} from 'kysely';
import pg from 'pg';
import { unableError, UnreachableError } from './errors.js';

const CONNECT_MS = 5000;
/** The server ends a statement, or the transaction of a replica that has frozen; we give up on a frozen server. */
const DEADLINES = { statement_timeout: 10_000, idle_in_transaction_session_timeout: 10_000, query_timeout: 12_000 };

/** Every whole number that we store is exact as a double. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** SQLSTATEs: a broken connection, a server that stops or starts, too many connections, and a standby in failover. */
const AWAY = /^(08|57P0[1-3]|53300|25006|25P03)/;
/** Out of disk or memory, a deadlock, a statement's deadline, and a failure of I/O. */
const UNABLE = /^(53|40P01|57014|58)/;
const DISK_FULL = '53100';

function explain(cause: unknown): unknown {
  if (!(cause instanceof pg.DatabaseError) || AWAY.test(cause.code ?? '')) {
    return new UnreachableError('The database cannot be reached.', { cause });
  }
  // These quote the row, which may hold a user's text, and errors are logged.
  cause.detail = cause.where = undefined;
  return UNABLE.test(cause.code ?? '') ? unableError(cause, cause.code === DISK_FULL) : cause;
}

/** PostgreSQL's text cannot hold NUL, which anyone can put in a request. */
const withoutNul = (value: unknown) => (typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value);

async function borrow(pool: pg.Pool): Promise<PostgresPoolClient> {
  const client = await pool.connect().catch((cause: unknown) => {
    throw new UnreachableError('The database cannot be reached.', { cause });
  });
  let loss: UnreachableError | undefined;
  async function query(sql: string, parameters: readonly unknown[]) {
    // A rollback would only wait for the same deadline again.
    if (loss) throw loss;
    return client.query(sql, parameters.map(withoutNul)).catch((cause: unknown) => {
      const error = explain(cause);
      if (error instanceof UnreachableError) loss = error;
      throw error;
    });
  }
  const release = () => {
    client.release(loss);
  };
  return { query, release } as unknown as PostgresPoolClient;
}

/** Has text sort by its bytes, as in SQLite, whatever the database's locale: ids and times are compared as text. */
class BytewiseCompiler extends PostgresQueryCompiler {
  protected override visitDataType(node: DataTypeNode): void {
    super.visitDataType(node);
    if (node.dataType === 'text' && this.parentNode?.kind === 'ColumnDefinitionNode') this.append(' collate "C"');
  }
}

class BytewiseDialect extends PostgresDialect {
  override createQueryCompiler(): PostgresQueryCompiler {
    return new BytewiseCompiler();
  }
}

/** A `patient` one sets no deadlines, for work that grows with the database. */
export function postgresDialect(connectionString: string, connections: number, patient: boolean): Dialect {
  const pool = new pg.Pool({
    connectionString,
    max: connections,
    application_name: 'syrinx',
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    types,
    ...(patient ? {} : DEADLINES),
  });
  // The pool drops an idle connection that breaks, and one in use fails its next statement.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return new BytewiseDialect({ pool: { connect: () => borrow(pool), end: () => pool.end() } });
}
