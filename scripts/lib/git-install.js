// To install from a git URL, npm clones the repository, runs "npm install" in the clone, and installs what that packs to.
// It passes --global on to that inner install (npm/cli#3692), which then brings no build tools, and replaces the
// package's folder, half unpacked, with a link to a clone that is about to be deleted.
import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT, run } from './shell.js';

const { env } = process;
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';

/** Whether this is that clone. It is only packed, so an engine built in it would be thrown away. */
export const isGitClone = Boolean(env._PACOTE_NO_PREPARE_) && env.npm_config_local_prefix === resolve(ROOT);

function installLocally(...options) {
  const local = ['--global=false', '--location=project', '--prefix', ROOT];
  run('npm', ['install', ...local, '--no-save', '--ignore-scripts', '--no-audit', '--no-fund', ...options]);
}

/** In the clone: gives the package its folder back, and installs the build tools. */
export function installToolsInGlobalGitClone() {
  if (!isGlobal || !isGitClone) return;
  const folder = join(env.npm_config_global_prefix, 'lib/node_modules/syrinx');
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(folder) === resolve(ROOT)) {
    rmSync(folder);
    mkdirSync(folder);
  }
  installLocally('--include=dev');
}

/** In the installed package: brings back the dependencies that went with its first folder. */
export function repairGlobalGitInstall() {
  if (!isGlobal || isGitClone || !env.npm_package_resolved?.startsWith('git+')) return;
  rmSync(join(ROOT, 'node_modules'), { recursive: true, force: true });
  // With no lock file, npm would also weigh the peers of the development packages that it leaves out.
  installLocally('--omit=dev', '--legacy-peer-deps');
}
