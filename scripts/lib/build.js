import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { findCuda } from './cuda.js';
import { affordableJobs, announce, ask, ROOT, run } from './shell.js';
import { unlessDone } from './stamps.js';

/** What the compiler may need for one file. */
const BYTES_PER_JOB = 1.5e9;

const compilerJobs = () => process.env.CMAKE_BUILD_PARALLEL_LEVEL || String(affordableJobs(BYTES_PER_JOB));

const runTool = (script, args) => run(process.execPath, [createRequire(import.meta.url).resolve(script), ...args]);

function buildSqlite() {
  if (ask(process.execPath, ['-e', "new (require('better-sqlite3'))(':memory:')"]).ok) return;
  announce('Building SQLite');
  // node-gyp downloads Node's headers unless it is shown the ones that came with Node.
  const prefix = join(process.execPath, '../..');
  const headers = existsSync(join(prefix, 'include/node/node.h')) ? { npm_config_nodedir: prefix } : {};
  run('npm', ['rebuild', 'better-sqlite3', '--ignore-scripts=false'], { env: { JOBS: compilerJobs(), ...headers } });
}

export function installNpmPackages() {
  unlessDone({ stamp: 'node_modules/.syrinx-stamp', inputs: ['package-lock.json'] }, () => {
    announce('Installing npm packages');
    // Unlike "npm ci", this keeps what is already installed and built.
    run('npm', ['install', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
    buildSqlite();
  });
}

export function compileNative({ developer, out, cuda = findCuda({ developer }) }) {
  announce('Building the engine');
  const options = Object.entries({ SYRINX_DEVELOPER: developer ? 'ON' : 'OFF', ...cuda.options() });
  const definitions = options.map(([name, value]) => `--CD${name}=${value}`);
  runTool('cmake-js/bin/cmake-js', ['configure', '--out', out, ...definitions]);
  runTool('cmake-js/bin/cmake-js', ['build', '--out', out, '--parallel', compilerJobs()]);
}

function isDeveloperBuild() {
  const cache = join(ROOT, 'build/CMakeCache.txt');
  return existsSync(cache) && readFileSync(cache, 'utf8').includes('SYRINX_DEVELOPER:BOOL=ON');
}

/** After an upgrade of the system. Its new headers may bear older dates than our objects, so none of those can stay. */
function dropBuildOnOldLibraries() {
  const binaries = ['syrinx.node', 'syrinx-decode', 'syrinx-phonemize'].map((name) => `build/Release/${name}`);
  if (!ask('ldd', binaries).stdout.includes('=> not found')) return;
  for (const name of ['.syrinx-stamp', 'CMakeCache.txt', 'native']) {
    rmSync(join(ROOT, 'build', name), { recursive: true, force: true });
  }
}

/** A developer's build serves a user as well, so starting after testing rebuilds nothing. */
export function buildNative({ developer }) {
  dropBuildOnOldLibraries();
  const force = developer && !isDeveloperBuild();
  const cuda = findCuda({ developer });
  unlessDone(
    { stamp: 'build/.syrinx-stamp', inputs: ['CMakeLists.txt', 'native'], facts: cuda.fingerprint, force },
    () => compileNative({ developer, out: 'build', cuda }),
  );
}

export function buildTypeScript() {
  unlessDone({ stamp: 'dist/.syrinx-stamp', inputs: ['tsconfig.json', 'package-lock.json', 'src'] }, () => {
    announce('Compiling TypeScript');
    rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
    runTool('typescript/bin/tsc', []);
    announce('Building the dashboard');
    run(join(ROOT, 'node_modules/.bin/vite'), ['build', 'src/dashboard', '--logLevel=warn'], {
      env: { NODE_ENV: 'production' },
    });
  });
}
