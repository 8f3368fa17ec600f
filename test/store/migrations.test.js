import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { migrate } from '../../dist/store/migrate.js';
import { migrations } from '../../dist/store/migrations/index.js';
import { databaseFile, openStore, withStore } from '../../dist/store/store.js';
import { backUp } from '../../dist/store/transfer/backup.js';
import { restore } from '../../dist/store/transfer/restore.js';
import { assertWhole } from '../support/installation.js';
import { postgresTest, connect, settingsOf, sharedPostgres, testOnBoth } from '../support/store.js';

const FORMATS = join(import.meta.dirname, 'formats');

function copyOf(format) {
  const settings = settingsOf();
  cpSync(join(FORMATS, format), settings.dataDirectory, { recursive: true });
  return settings;
}

function formatIn({ dataDirectory }) {
  const database = new Sqlite(databaseFile(dataDirectory));
  const format = database.prepare('select max(name) from kysely_migration').pluck().get();
  database.close();
  return format;
}

test('each migration has its data folder: make a new one with test/store/make-formats.js', (t) => {
  t.deepEqual(readdirSync(FORMATS), Object.keys(migrations));
});

for (const format of readdirSync(FORMATS)) {
  test.serial(`a data folder of format ${format} opens whole`, async (t) => {
    const settings = copyOf(format);
    t.is(formatIn(settings), format);
    await assertWhole(t, await connect(t, settings), format);
  });
}

test.serial('a backup, and a restore that is refused, leave an older installation fit for its release', async (t) => {
  const [oldest] = Object.keys(migrations);
  const [live, backup, restored] = [copyOf(oldest), settingsOf(), settingsOf()];
  await backUp(live, backup.dataDirectory);
  for (const used of [live, backup]) {
    await t.throwsAsync(restore(backup.dataDirectory, used), { message: /holds an installation already/ });
    t.is(formatIn(used), oldest);
  }
  await restore(backup.dataDirectory, restored);
  await assertWhole(t, await connect(t, restored), oldest);
});

test('no migration has changed since its data folder was made', async (t) => {
  const schemaOf = async (store) => (await sql`select sql from sqlite_schema order by name`.execute(store)).rows;
  const latest = Object.keys(migrations).at(-1);
  t.deepEqual(await withStore(copyOf(latest), schemaOf), await withStore(settingsOf(), schemaOf));
});

const tableNames = async (store) => (await store.introspection.getTables()).map(({ name }) => name);
const making = (table) => ({ up: (db) => db.schema.createTable(table).addColumn('id', 'text').execute() });

testOnBoth('a migration that fails takes back those that ran with it', async (t, open) => {
  const { store } = await open();
  const before = await tableNames(store);
  const failing = { up: () => Promise.reject(new Error('It failed.')) };
  await t.throwsAsync(migrate(store, { ...migrations, 998: making('first'), 999: failing }), { message: 'It failed.' });
  t.deepEqual(await tableNames(store), before);
});

testOnBoth('processes that start together run a migration once', async (t, open) => {
  const { settings } = await open();
  const managers = await Promise.all([1, 2, 3].map(() => connect(t, settings)));
  let runs = 0;
  const counted = { up: (db) => (runs++, making('once').up(db)) };
  await Promise.all(managers.map(({ store }) => migrate(store, { ...migrations, 999: counted })));
  t.is(runs, 1);
});

postgresTest('replicas that start together on an empty database make one installation', async (t) => {
  const cluster = { databaseUrl: await (await sharedPostgres()).newDatabase(), connections: 2 };
  const [{ store }] = await Promise.all([1, 2, 3, 4].map(() => connect(t, { ...settingsOf(), cluster })));
  for (const table of ['installation', 'service', 'organisations']) {
    t.is((await store.selectFrom(table).selectAll().execute()).length, 1);
  }
});

testOnBoth('a database from a newer release is refused untouched', async (t, open) => {
  const { store, settings } = await open();
  await migrate(store, { ...migrations, '999-future': making('future') });
  await store.destroy();
  const postgres = settings.cluster && (await sharedPostgres());
  // A transaction gets a number only if it writes.
  const state = () =>
    postgres?.query('select pg_snapshot_xmax(pg_current_snapshot())::text') ??
    readFileSync(databaseFile(settings.dataDirectory));
  const before = await state();
  await t.throwsAsync(openStore(settings), { message: /newer release of Syrinx \(format 999-future\)/ });
  t.deepEqual(await state(), before);
});

postgresTest('a refused password is named as the reason, and not shown', async (t) => {
  const url = Object.assign(new URL((await sharedPostgres()).urlOf('postgres')), { password: 'mistyped' });
  const opening = openStore({ ...settingsOf(), cluster: { databaseUrl: url.href, connections: 2 } });
  const { message } = await t.throwsAsync(opening, { message: /SYRINX_DATABASE_URL.*password authentication failed/ });
  t.false(message.includes('mistyped'));
});

postgresTest('a database that cannot hold every language is refused', async (t) => {
  const postgres = await sharedPostgres();
  await postgres.query("create database narrow encoding 'LATIN1' template template0 strategy file_copy");
  const cluster = { databaseUrl: postgres.urlOf('narrow'), connections: 2 };
  await t.throwsAsync(openStore({ ...settingsOf(), cluster }), { message: /its encoding is LATIN1/ });
});

test('a database and an object store are set together, and no message quotes them', (t) => {
  const databaseUrl = { SYRINX_DATABASE_URL: 'postgres://user:secret@db/syrinx' };
  const bucket = { SYRINX_S3_URL: 'http://s3/b', SYRINX_S3_ACCESS_KEY_ID: 'id', SYRINX_S3_SECRET_ACCESS_KEY: 'secret' };
  for (const [environment, message] of [
    [databaseUrl, /Set SYRINX_S3_URL, /],
    [bucket, /Set SYRINX_DATABASE_URL too/],
    [{ ...bucket, SYRINX_DATABASE_URL: 'postgres://user:secret/#@db' }, /percent-encoded/],
    ...[...'/?#'].map((mark) => [
      { ...bucket, SYRINX_DATABASE_URL: `postgres://user:12${mark}secret@db/syrinx` },
      /percent-encoded/,
    ]),
    [{ ...bucket, ...databaseUrl, SYRINX_S3_URL: 'https://id:secret@s3/b' }, /bucket's http or https URL/],
  ]) {
    t.false(t.throws(() => settingsOf(environment), { message }).message.includes('secret'));
  }
});
