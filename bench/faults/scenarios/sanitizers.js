import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { chosen } from '../choice.js';
import { buildNative } from '../native-build.js';

export const summary = 'the C++ tests under ASan with UBSan, and under TSan';

const SANITIZERS = { asan: 'address,undefined', tsan: 'thread' };
const PROGRAMS = ['core-test', 'cpu-test'];

export default async function* () {
  const failed = [];
  for (const [name, sanitizers] of chosen(SANITIZERS)) {
    const folder = buildNative(name, { SYRINX_DEVELOPER: 'ON', SYRINX_SANITIZE: sanitizers }, PROGRAMS);
    for (const program of PROGRAMS) {
      const env = { UBSAN_OPTIONS: 'print_stacktrace=1', ...process.env };
      const { status, stdout, stderr } = spawnSync(join(folder, 'Release', program), { env, maxBuffer: Infinity });
      const passed = Number(/test cases:.*?(\d+) passed/.exec(stdout)?.[1] ?? 0);
      if (status !== 0 || passed === 0) {
        failed.push(`${program} (${name})`);
        console.error(`${stdout}${stderr}`);
      }
      yield [`${program}, ${sanitizers}`, { 'tests passed': passed, 'exit status': status }];
    }
  }
  assert.deepEqual(failed, []);
}
