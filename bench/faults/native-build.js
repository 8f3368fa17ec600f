import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/shell.js';

/** Builds targets in build/<name>, with CMake's variables set as in `options`. Gives that folder. */
export function buildNative(name, options, targets) {
  const folder = join(ROOT, 'build', name);
  // A build type that CMake does not know adds no flags to these.
  const all = { CMAKE_BUILD_TYPE: 'Checked', CMAKE_CXX_FLAGS: '-O1 -g1', ...options };
  const cmake = (...args) => execFileSync('cmake', args, { encoding: 'utf8', maxBuffer: Infinity });
  cmake('-S', ROOT, '-B', folder, '-G', 'Ninja', ...Object.entries(all).map(([key, value]) => `-D${key}=${value}`));
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? availableParallelism();
  cmake('--build', folder, '--parallel', jobs, '--target', ...targets);
  return folder;
}
