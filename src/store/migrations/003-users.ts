import { type ColumnDefinitionBuilder, type Kysely, sql } from 'kysely';

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const primary = (column: ColumnDefinitionBuilder) => column.notNull().primaryKey();

export async function up(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const index = (table: string, columns: string[]) =>
    schema
      .createIndex([table, ...columns].join('_'))
      .on(table)
      .columns(columns);
  const cookies = (table: string) => [
    schema
      .createTable(table)
      .addColumn('hash', 'text', primary)
      .addColumn('user_id', 'text', (column) => column.notNull().references('users.id').onDelete('cascade'))
      .addColumn('expires_at', 'text', required),
    index(table, ['user_id']),
  ];

  const statements = [
    schema
      .createTable('users')
      .addColumn('id', 'text', primary)
      .addColumn('organisation_id', 'text', (column) => column.notNull().references('organisations.id'))
      .addColumn('email', 'text', (column) => column.notNull().unique())
      .addColumn('name', 'text', required)
      .addColumn('role', 'text', required)
      .addColumn('limits', 'text', required)
      .addColumn('password_hash', 'text', required)
      .addColumn('created_at', 'text', required)
      .addColumn('last_signed_in_at', 'text'),
    index('users', ['organisation_id', 'id']),
    index('users', ['role']),
    ...cookies('sessions'),
    ...cookies('known_browsers'),

    schema
      .createTable('links')
      .addColumn('id', 'text', primary)
      .addColumn('hash', 'text', (column) => column.notNull().unique())
      .addColumn('kind', 'text', required)
      .addColumn('organisation_id', 'text', (column) => column.notNull().references('organisations.id'))
      .addColumn('user_id', 'text', (column) => column.references('users.id').onDelete('cascade'))
      .addColumn('email', 'text')
      .addColumn('role', 'text', required)
      .addColumn('limits', 'text', required)
      .addColumn('created_at', 'text', required)
      .addColumn('expires_at', 'text', required),
    index('links', ['organisation_id', 'id']),

    schema
      .createTable('attempts')
      .addColumn('name', 'text', primary)
      .addColumn('count', 'bigint', required)
      .addColumn('expires_at', 'text', required),

    schema.alterTable('api_keys').addColumn('user_id', 'text'),
    index('api_keys', ['user_id']),
    schema.alterTable('audit_log').addColumn('actor_name', 'text'),
    schema.alterTable('organisations').addColumn('history_granted_bytes', 'bigint'),
    schema.alterTable('history').addColumn('folded_text', 'text', (column) => column.notNull().defaultTo('')),
    index('history', ['request_id']),
    index('daily_usage', ['day', 'key_id', 'model']),
  ];
  for (const statement of statements) await statement.execute();
  await sql`update history set folded_text = lower(text)`.execute(db);
}
