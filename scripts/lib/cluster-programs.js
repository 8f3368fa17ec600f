// The servers that the tests of a cluster start: Debian's PostgreSQL, and conda-forge's SeaweedFS as the object store.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { announce, ask, ROOT, run } from './shell.js';

export const POSTGRES_FOLDER = join(ROOT, 'build/postgresql');
const SEAWEED_FOLDER = join(ROOT, 'build/seaweedfs');

/** The folder of PostgreSQL's programs. */
export function findPostgres() {
  return [POSTGRES_FOLDER, '/']
    .map((root) => join(root, 'usr/lib/postgresql'))
    .filter(existsSync)
    .flatMap((versions) => readdirSync(versions).map((version) => join(versions, version, 'bin')))
    .find((folder) => existsSync(join(folder, 'initdb')));
}

export function findSeaweed() {
  const folders = [join(SEAWEED_FOLDER, 'bin'), ...(process.env.PATH ?? '').split(':')];
  return folders.map((folder) => join(folder, 'weed')).find(existsSync);
}

function dependenciesOf(name) {
  const { stdout } = ask('env', ['LC_ALL=C', 'apt-cache', 'depends', name]);
  return [...stdout.matchAll(/^ *Depends: ([\w.+-]+)$/gm)].map(([, dependency]) => dependency);
}

/** Installing the package would make a cluster and a system service. So it is only unpacked, beside its libraries. */
function unpackPostgres({ install, unpack }) {
  const server = dependenciesOf('postgresql').find((name) => /^postgresql-\d+$/.test(name));
  if (!server) throw new Error('apt knows no PostgreSQL server. Run "apt-get update".');
  // LLVM serves only the compiler of queries, which the tests turn off.
  install(dependenciesOf(server).filter((name) => /^(lib(?!llvm)|tzdata$)/.test(name)));
  announce('Unpacking PostgreSQL for the tests');
  unpack(server, POSTGRES_FOLDER);
}

function fetchSeaweed() {
  announce('Fetching SeaweedFS from conda-forge for the tests');
  run('micromamba', ['create', '-qy', '-p', SEAWEED_FOLDER, '--override-channels', '-c', 'conda-forge', 'seaweedfs']);
}

/** Gets what it can. A test whose server is absent is skipped, or fails if REQUIRE_CLUSTER_TESTS is set. */
export function installClusterPrograms(apt) {
  const steps = [
    !findPostgres() && (() => unpackPostgres(apt)),
    !findSeaweed() && ask('micromamba', ['--version']).ok && fetchSeaweed,
  ];
  for (const step of steps.filter(Boolean)) {
    try {
      step();
    } catch (error) {
      console.error(error.message);
    }
  }
}
