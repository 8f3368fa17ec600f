import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Kysely } from 'kysely';
import type { Settings } from '../settings.js';
import { reasonOf } from './errors.js';
import { migrate } from './migrate.js';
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

/** Opens the database, making it or bringing it up to date first. A `patient` store puts no deadline on statements. */
export async function openStore(location: Location, { patient = false } = {}): Promise<Store> {
  const { dataDirectory, cluster } = location;
  let store: Store | undefined;
  try {
    await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
    await chmod(dataDirectory, 0o700);
    store = await connect(location, true);
    await migrate(store);
    if (patient || !cluster) return store;
    await store.destroy();
    return await connect(location, false);
  } catch (cause) {
    await store?.destroy();
    const setting = location.name ? '' : ` (${cluster ? 'SYRINX_DATABASE_URL' : 'SYRINX_DATA_DIR'})`;
    throw new Error(`Could not open the database in ${describeLocation(location)}${setting}: ${reasonOf(cause)}`, {
      cause,
    });
  }
}

/** For a command, which may take as long as it needs. */
export async function withStore<T>(location: Location, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(location, { patient: true });
  try {
    return await work(store);
  } finally {
    await store.destroy();
  }
}
