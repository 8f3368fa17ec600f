import { randomBytes } from 'node:crypto';
import { type Kysely, sql } from 'kysely';
import { isPostgres } from '../dialects.js';

const REFUSAL = sql.lit('The ledger is only added to.');

const POSTGRES_LEDGER_RULES = [
  sql`create function refuse_ledger_change() returns trigger language plpgsql
      as $$ begin raise exception ${REFUSAL}; end $$`,
  sql`create trigger ledger_is_kept before update or delete or truncate on ledger
      for each statement execute function refuse_ledger_change()`,
];

const SQLITE_LEDGER_RULES = [
  sql`create trigger ledger_is_not_changed before update on ledger begin select raise(abort, ${REFUSAL}); end`,
  sql`create trigger ledger_is_not_removed before delete on ledger begin select raise(abort, ${REFUSAL}); end`,
];

export async function up(db: Kysely<{ installation: { id: string } }>): Promise<void> {
  const statements = [
    db.schema
      .createTable('key_counts')
      .addColumn('key_id', 'text', (column) => column.primaryKey())
      .addColumn('counts', 'text')
      .addColumn('changed_at', 'text', (column) => column.notNull()),
    db.schema
      .createTable('loose_files')
      .addColumn('name', 'text', (column) => column.primaryKey())
      .addColumn('kept_until', 'text', (column) => column.notNull()),
    db.schema.createTable('installation').addColumn('id', 'text', (column) => column.primaryKey()),
    db.insertInto('installation').values({ id: randomBytes(8).toString('hex') }),
  ];
  for (const statement of statements) await statement.execute();
  for (const rule of isPostgres(db) ? POSTGRES_LEDGER_RULES : SQLITE_LEDGER_RULES) await rule.execute(db);
}
