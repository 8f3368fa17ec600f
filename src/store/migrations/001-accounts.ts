import type { ColumnDataType, CreateTableBuilder, Kysely } from 'kysely';

/** A type that ends in a question mark admits null. */
type Columns = Record<string, `${'text' | 'bigint'}${'' | '?'}`>;

export async function up(db: Kysely<{ service: { revision: number } }>): Promise<void> {
  function table(name: string, columns: Columns, primaryKey: string[]) {
    let builder: CreateTableBuilder<string, string> = db.schema.createTable(name);
    for (const [column, type] of Object.entries(columns)) {
      builder = builder.addColumn(column, type.replace('?', '') as ColumnDataType, (definition) => {
        const required = type.endsWith('?') ? definition : definition.notNull();
        return column === 'organisation_id' ? required.references('organisations.id') : required;
      });
    }
    return builder.addPrimaryKeyConstraint(`${name}_key`, primaryKey);
  }
  const index = (name: string, columns: string[]) =>
    db.schema
      .createIndex([name, ...columns].join('_'))
      .on(name)
      .columns(columns);

  const statements = [
    table(
      'organisations',
      {
        id: 'text',
        name: 'text',
        billing: 'text',
        allowlist: 'text',
        limits: 'text',
        history_days: 'bigint?',
        history_max_bytes: 'bigint?',
        history_used_bytes: 'bigint',
        created_at: 'text',
      },
      ['id'],
    ),

    table(
      'api_keys',
      {
        id: 'text',
        organisation_id: 'text',
        name: 'text',
        hash: 'text',
        hint: 'text',
        scopes: 'text',
        allowlist: 'text',
        limits: 'text',
        created_at: 'text',
        expires_at: 'text?',
        revoked_at: 'text?',
        last_used_at: 'text?',
      },
      ['id'],
    ),
    index('api_keys', ['hash']).unique(),
    index('api_keys', ['organisation_id', 'id']),

    table(
      'accounts',
      {
        organisation_id: 'text',
        balance: 'bigint',
        remainder: 'bigint',
        tts_allowance: 'bigint',
        stt_allowance: 'bigint',
        entries: 'bigint',
      },
      ['organisation_id'],
    ),

    table(
      'ledger',
      {
        organisation_id: 'text',
        number: 'bigint',
        kind: 'text',
        reference: 'text',
        key_id: 'text?',
        model: 'text?',
        ticks: 'bigint',
        allowance_ticks: 'bigint',
        price: 'bigint',
        amount: 'bigint',
        balance: 'bigint',
        created_at: 'text',
      },
      ['organisation_id', 'number'],
    ),
    index('ledger', ['organisation_id', 'kind', 'reference']).unique(),

    table(
      'reservations',
      {
        request_id: 'text',
        organisation_id: 'text',
        model: 'text',
        task: 'text',
        price: 'bigint',
        ticks: 'bigint',
        expires_at: 'text',
      },
      ['organisation_id', 'request_id'],
    ),

    table(
      'daily_usage',
      {
        organisation_id: 'text',
        day: 'text',
        key_id: 'text',
        model: 'text',
        requests: 'bigint',
        ticks: 'bigint',
        cost: 'bigint',
      },
      ['organisation_id', 'day', 'key_id', 'model'],
    ),
    table('monthly_free_usage', { organisation_id: 'text', month: 'text', model: 'text', ticks: 'bigint' }, [
      'organisation_id',
      'month',
      'model',
    ]),
    table('daily_requests', { day: 'text', key_id: 'text', model: 'text', requests: 'bigint' }, [
      'day',
      'key_id',
      'model',
    ]),

    table(
      'history',
      {
        id: 'text',
        organisation_id: 'text',
        key_id: 'text',
        request_id: 'text',
        model: 'text',
        voice: 'text',
        format: 'text',
        ticks: 'bigint',
        bytes: 'bigint',
        created_at: 'text',
        text: 'text',
      },
      ['id'],
    ),
    index('history', ['organisation_id', 'id']),
    index('history', ['key_id', 'id']),

    table(
      'audit_log',
      {
        number: 'bigint',
        organisation_id: 'text?',
        actor: 'text',
        action: 'text',
        subject: 'text',
        details: 'text',
        created_at: 'text',
      },
      ['number'],
    ),
    index('audit_log', ['organisation_id', 'number']),

    table('milestones', { name: 'text', reached_at: 'text' }, ['name']),
    table('service', { revision: 'bigint', maintenance: 'text?' }, ['revision']),
    db.insertInto('service').values({ revision: 0 }),
  ];
  for (const statement of statements) await statement.execute();
}
