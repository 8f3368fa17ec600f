import test from 'ava';
import { manageAsOwner } from '../../dist/management/owner.js';
import { readSettings } from '../../dist/settings/index.js';
import { openStore } from '../../dist/store/store.js';
import { ABSENT, newCluster, ObjectStore, Postgres } from './servers.js';
import { temporaryFolder } from './service.js';

const testUnless = (isAbsent) => (isAbsent && !process.env.REQUIRE_CLUSTER_TESTS ? test.serial.skip : test.serial);

export const postgresTest = testUnless(ABSENT.includes('PostgreSQL'));
/** For a test that needs the object store too. */
export const clusterTest = testUnless(ABSENT.length > 0);

let postgres, objects;

/** Each starts on its first use, and the tests of a file share it. */
export const sharedPostgres = () => (postgres ??= Postgres.start());
export const sharedObjects = () => (objects ??= ObjectStore.start());

/** The settings of a new installation on the shared servers. */
export async function clusterEnvironment() {
  const [objects, postgres] = await Promise.all([sharedObjects(), sharedPostgres()]);
  return newCluster({ postgres, objects });
}

export const settingsOf = (environment) => readSettings({ SYRINX_DATA_DIR: temporaryFolder(), ...environment });

/** The owner's manager over a connection of its own, as another process has. It is closed when the test ends. */
export async function connect(t, settings) {
  const store = await openStore(settings);
  t.teardown(() => store.destroy());
  return manageAsOwner(store, settings, 'cli');
}

/** The owner's manager over a new SQLite database. */
export const newManager = (t, environment) => connect(t, settingsOf(environment));

/** The same over PostgreSQL. Without `files` it has no object store, which saves starting one. */
export async function newClusterManager(t, environment, { files = false } = {}) {
  if (files) return connect(t, settingsOf({ ...(await clusterEnvironment()), ...environment }));
  const cluster = { databaseUrl: await (await sharedPostgres()).newDatabase(), connections: 10 };
  return connect(t, { ...settingsOf(environment), cluster });
}

/** Runs a test on each database. `body` also gets a function from settings to the manager of a new one. */
export function testOnBoth(title, body, options) {
  test.serial(`${title} (SQLite)`, (t) => body(t, (environment) => newManager(t, environment)));
  (options?.files ? clusterTest : postgresTest)(`${title} (PostgreSQL)`, (t) =>
    body(t, (environment) => newClusterManager(t, environment, options)),
  );
}
