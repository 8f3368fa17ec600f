import { spawnSync } from 'node:child_process';
import { sep } from 'node:path';
import { binaryPath } from './binaries.js';

const BINARIES = ['syrinx.node', 'syrinx-decode', 'syrinx-phonemize'].map(binaryPath);

/** A package that npm installed has no set-up of its own. */
const REBUILD = binaryPath('').includes(`${sep}node_modules${sep}`)
  ? '"npm rebuild syrinx better-sqlite3" (with -g if you installed with -g)'
  : '"npm run setup"';

/** Debian names a library's package after the library and its version: libdnnl2, but libx264-164. */
const packageOf = (library: string): string =>
  library
    .replace(/(\d)\.so\./, '$1-')
    .replace(/\.so\.?/, '')
    .replaceAll('_', '-')
    .toLowerCase();

/** The loader names only the first that one binary lacks. */
function missingLibraries(first: string): string[] {
  const { output } = spawnSync('ldd', BINARIES, { encoding: 'utf8' });
  return [...new Set([first, ...(String(output).match(/\S+(?= => not found)/g) ?? [])])];
}

/** Turns the reason why the addon or a child program did not start into what to do, if it is a missing file. */
export function withRemedy(reason: string): string {
  if (/ENOENT|Cannot find module/.test(reason)) return `${reason}. Run ${REBUILD} to build it`;
  const first = /(lib[^\s/]+): cannot open shared object file/.exec(reason)?.[1];
  if (first === undefined) return reason;
  const libraries = missingLibraries(first);
  return (
    `this system lacks ${libraries.join(', ')}. On Debian or Ubuntu, run as root:\n\n` +
    `  apt-get update && apt-get install -y --reinstall --no-install-recommends ${libraries.map(packageOf).join(' ')}\n\n` +
    `If the system has been upgraded since Syrinx was built, run ${REBUILD} instead`
  );
}
