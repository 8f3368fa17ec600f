import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ROOT } from '../../scripts/lib/shell.js';
import { temporaryFolder } from '../support/service.js';

/** A copy of the package as npm would have installed it, but not yet built. */
const installed = join(temporaryFolder(), 'node_modules/syrinx');
mkdirSync(join(installed, 'build/Release'), { recursive: true });
for (const name of ['bin', 'dist', 'package.json'])
  cpSync(join(ROOT, name), join(installed, name), { recursive: true });
for (const name of ['models', 'node_modules']) symlinkSync(join(ROOT, name), join(installed, name));

/** Adds the binaries, with these libraries in a version that no system has. */
function buildLacking(...libraries) {
  for (const name of ['syrinx.node', 'syrinx-decode', 'syrinx-phonemize']) {
    const bytes = readFileSync(join(ROOT, 'build/Release', name), 'latin1');
    const patched = bytes.replace(new RegExp(`(?<=(?:${libraries.join('|')})\\.so\\.)\\d+`, 'g'), (version) =>
      '0'.repeat(version.length),
    );
    writeFileSync(join(installed, 'build/Release', name), patched, { encoding: 'latin1', mode: 0o755 });
  }
}

function failureOf(t, ...args) {
  const env = { ...process.env, SYRINX_PORT: '0', SYRINX_DATA_DIR: temporaryFolder() };
  const { status, stdout, stderr } = spawnSync(join(installed, 'bin/syrinx.js'), args, { env, encoding: 'utf8' });
  t.is(status, 1);
  t.is((stdout + stderr).match(/apt-get install|to build it/g)?.length, 1, stdout + stderr);
  return stdout + stderr;
}

test.serial('a package whose scripts were not run says how to build it', (t) => {
  t.regex(failureOf(t, 'say', 'Hi', '-o', '-'), /npm rebuild syrinx better-sqlite3/);
});

test.serial('one line installs all that the addon and the child programs lack', (t) => {
  buildLacking('libdnnl', 'libespeak-ng');
  t.regex(failureOf(t, 'say', 'Hi', '-o', '-'), /apt-get install .* libdnnl0 libespeak-ng0$/m);
});

test.serial('a child program that lacks a library says so too', (t) => {
  buildLacking('libespeak-ng');
  t.regex(failureOf(t, 'say', 'Hi', '-o', '-'), /apt-get install .* libespeak-ng0$/m);
  buildLacking('libyara');
  t.regex(failureOf(t, 'transcribe', join(ROOT, 'LICENSE')), /apt-get install .* libyara0+$/m);
});

const withApt = process.env.SYRINX_SKIP_SYSTEM_PACKAGES ? test.skip : test.serial;

withApt('before anything is compiled, one line installs the missing system packages', (t) => {
  const database = temporaryFolder();
  const status = readFileSync('/var/lib/dpkg/status', 'utf8').split('\n\n');
  const rest = status.filter((entry) => !/^Package: lib(dnnl|yara)-dev$/m.test(entry));
  writeFileSync(join(database, 'status'), rest.join('\n\n'));
  const env = { PATH: process.env.PATH, DPKG_ADMINDIR: database };
  const check = spawnSync(process.execPath, ['scripts/preinstall.js'], { cwd: ROOT, env, encoding: 'utf8' });
  t.is(check.status, 1);
  t.regex(check.stderr, /^ {2}apt-get update && apt-get install -y --no-install-recommends libdnnl-dev libyara-dev$/m);
});
