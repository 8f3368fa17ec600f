import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import type { Settings } from '../settings/index.js';
import { isPresent } from './disk.js';
import { reasonOf } from './errors.js';
import { type Format, formatOf, migrate } from './migrate.js';
import type { Schema } from './schema.js';
import { sqliteDialect } from './sqlite-dialect.js';

export type Store = Kysely<Schema>;

/** Where an installation keeps its database and files: in the cluster's servers, or else in the data folder. */
export interface Location {
  dataDirectory: string;
  cluster?: Settings['cluster'];
  /** What messages call it, if it only stands in for another. */
  name?: string;
}

export const databaseFile = (dataDirectory: string): string => join(dataDirectory, 'syrinx.db');

/** Leaves out the password. */
export function describeLocation({ dataDirectory, cluster, name }: Location): string {
  if (!cluster) return name ?? dataDirectory;
  const { host, pathname } = new URL(cluster.databaseUrl);
  return `postgres://${host}${pathname}`;
}

async function connect({ dataDirectory, cluster }: Location, patient: boolean): Promise<Store> {
  if (!cluster) return new Kysely({ dialect: await sqliteDialect(databaseFile(dataDirectory)) });
  const { postgresDialect } = await import('./postgres-dialect.js');
  return new Kysely({ dialect: postgresDialect(cluster.databaseUrl, cluster.connections, patient) });
}

/** Connects, with no deadline on statements, and has `prepare` look the database over. A failure names the database. */
async function open(location: Location, prepare: (store: Store) => Promise<unknown>): Promise<Store> {
  let store: Store | undefined;
  try {
    store = await connect(location, true);
    await prepare(store);
    return store;
  } catch (cause) {
    await store?.destroy();
    throw openingError(location, cause);
  }
}

function openingError(location: Location, cause: unknown): Error {
  const setting = location.name ? '' : ` (${location.cluster ? 'SYRINX_DATABASE_URL' : 'SYRINX_DATA_DIR'})`;
  return new Error(`Could not open the database in ${describeLocation(location)}${setting}: ${reasonOf(cause)}`, {
    cause,
  });
}

async function openMigrated(location: Location, format?: Format): Promise<Store> {
  try {
    await mkdir(location.dataDirectory, { recursive: true, mode: 0o700 });
    await chmod(location.dataDirectory, 0o700);
  } catch (cause) {
    throw openingError({ dataDirectory: location.dataDirectory, name: location.name }, cause);
  }
  return open(location, (store) => migrate(store, format));
}

/** Opens the database for a service, making it or bringing it up to date first. */
export async function openStore(location: Location): Promise<Store> {
  const store = await openMigrated(location);
  if (!location.cluster) return store;
  await store.destroy();
  return connect(location, false);
}

/** The same for a command, which may take as long as it needs. `format` is the latest unless it is given. */
export async function withStore<T>(location: Location, work: (store: Store) => Promise<T>, format?: Format) {
  const store = await openMigrated(location, format);
  return work(store).finally(() => store.destroy());
}

export async function holdsInstallation(store: Store): Promise<boolean> {
  if (Object.keys(await formatOf(store)).length === 0) return false;
  return (await store.selectFrom('organisations').select('id').limit(1).execute()).length > 0;
}

/**
 * Opens an installation as it is, since an older release may still be serving from it, and could not start again after
 * a migration. Gives nothing, and makes nothing, if there is none.
 */
export async function withInstallation<T>(location: Location, work: (store: Store) => Promise<T>) {
  if (!location.cluster && !isPresent(databaseFile(location.dataDirectory))) return undefined;
  const store = await open(location, formatOf);
  try {
    return (await holdsInstallation(store)) ? await work(store) : undefined;
  } finally {
    await store.destroy();
  }
}
