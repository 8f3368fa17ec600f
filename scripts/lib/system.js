import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installClusterPrograms } from './cluster-programs.js';
import { announce, ask, ROOT, run } from './shell.js';

const BUILD_PACKAGES = [
  'g++',
  'make',
  'cmake',
  'pkg-config',
  'python3', // node-gyp needs it when better-sqlite3 has no binary to download
  'libdnnl-dev',
  'libhwy-dev',
  'libxxhash-dev',
  'libavcodec-dev',
  'libavformat-dev',
  'libavutil-dev',
  'libswresample-dev',
  'libyara-dev',
  'libespeak-ng-dev',
  'nlohmann-json3-dev',
  'libprotozero-dev',
];
const TEST_PACKAGES = [
  'doctest-dev',
  'libboost-context-dev', // runs the threads of the emulated GPU
  'clang-format',
  'pyflakes3',
  'python3-pip', // fetches the tests' copies of two models
  'curl',
  'strace',
  'openssl',
  'chromium',
  'ffmpeg',
  'espeak-ng',
  'libclamav-dev', // brings clamd's library, whose own name changes with each release
];
const CLAMD_FOLDER = join(ROOT, 'build/clamav');

const OLDEST_RELEASE = { debian: 12, ubuntu: 24.04 };

function releaseField(name) {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return new RegExp(`^${name}="?([^"\\n]*)`, 'm').exec(release)?.[1];
}

function checkPlatform() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Syrinx needs Node 20.19 or later, and this is ${process.versions.node}.`);
  }
  if (process.platform !== 'linux' || !['x64', 'arm64'].includes(process.arch)) {
    throw new Error(
      `Syrinx runs on Linux, on x86-64 or Arm64, and this is ${process.platform} on ${process.arch}.\n` +
        'Use Debian 12 or Ubuntu 24.04, or later, in a container, a virtual machine or WSL.',
    );
  }
}

function checkDistribution(packages) {
  const isTooOld = Number(releaseField('VERSION_ID')) < OLDEST_RELEASE[releaseField('ID')];
  if (!isTooOld && ask('apt-get', ['--version']).ok) return;
  throw new Error(
    `Set-up needs apt on Debian 12 or Ubuntu 24.04, or later. This is ${releaseField('PRETTY_NAME') ?? 'an unknown system'}.\n` +
      `Install what matches these Debian 12 packages:\n\n  ${packages.join(' ')}\n\n` +
      'Then run this again with SYRINX_SKIP_SYSTEM_PACKAGES=1.',
  );
}

/** The packages still to be installed. Throws, saying what to do, on a system that set-up cannot serve. */
function missingSystemPackages({ developer }) {
  checkPlatform();
  if (process.env.SYRINX_SKIP_SYSTEM_PACKAGES) return [];
  const packages = developer ? [...BUILD_PACKAGES, ...TEST_PACKAGES] : BUILD_PACKAGES;
  checkDistribution(packages);
  return notInstalled(packages);
}

function notInstalled(packages) {
  const { stdout } = ask('dpkg-query', ['--show', '--showformat=${Package} ${db:Status-Status}\n', ...packages]);
  const states = new Set(stdout.split('\n'));
  return packages.filter((name) => !states.has(`${name} installed`));
}

const howToInstall = (packages) =>
  `Syrinx needs system packages that are missing. As root, run:\n\n` +
  `  apt-get update && apt-get install -y --no-install-recommends ${packages.join(' ')}\n`;

export function requireSystemPackages() {
  const missing = missingSystemPackages({ developer: false });
  if (missing.length > 0) throw new Error(`${howToInstall(missing)}\nIn a clone, "npm run setup" does that for you.`);
}

/** sudo can ask for a password only on a terminal. */
const canSudo = () => ask('sudo', process.stdin.isTTY ? ['--version'] : ['-n', 'true']).ok;

function aptInstall(packages) {
  const isRoot = process.getuid() === 0;
  if (!isRoot && !canSudo()) throw new Error(howToInstall(packages));

  announce(`Installing system packages${isRoot ? '' : ' with sudo'}: ${packages.join(' ')}`);
  const aptGet = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
  const apt = (...args) => (isRoot ? run('env', [...aptGet, ...args]) : run('sudo', ['env', ...aptGet, ...args]));
  try {
    apt('update');
    apt('install', '-y', '--no-install-recommends', ...packages);
  } catch (cause) {
    throw new Error(`${cause.message}\n${howToInstall(packages)}`, { cause });
  }
}

function unpack(name, folder) {
  mkdirSync(folder, { recursive: true });
  run('sh', ['-c', 'cd "$0" && apt-get -qq download "$1" && dpkg-deb --extract *.deb . && rm *.deb', folder, name]);
}

/** Installing clamd's package would start two services, one of which downloads signatures. So it is only unpacked. */
function unpackClamd() {
  if (findClamd()) return;
  announce('Unpacking clamd for the tests');
  unpack('clamav-daemon', CLAMD_FOLDER);
}

function installMissing(packages) {
  const missing = notInstalled(packages);
  if (missing.length > 0) aptInstall(missing);
}

export const findClamd = () => [CLAMD_FOLDER, '/'].map((root) => join(root, 'usr/sbin/clamd')).find(existsSync);

export function installSystemPackages({ developer }) {
  const packages = missingSystemPackages({ developer });
  if (packages.length > 0) aptInstall(packages);
  if (!developer || process.env.SYRINX_SKIP_SYSTEM_PACKAGES) return;
  unpackClamd();
  installClusterPrograms({ install: installMissing, unpack });
}
