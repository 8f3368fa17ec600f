import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import test from 'ava';
import { binaryPath } from '../../dist/engine/binaries.js';
import { Engine } from '../../dist/engine/index.js';

const OPS_ONLY = '--source-file-exclude=*twins_test*';
const flags = new Set(readFileSync('/proc/cpuinfo', 'utf8').split(/\s+/));
const engine = new Engine({ device: 'cpu', threads: 1 });
engine.close();

for (const [cap, name, flag] of [
  ['AVX512_CORE_BF16', 'AVX-512 VNNI BF16', 'avx512_bf16'],
  ['AVX512_CORE_VNNI', 'AVX-512 VNNI', 'avx512_vnni'],
  ['AVX512_CORE', 'AVX-512', 'avx512bw'],
  ['AVX2_VNNI', 'AVX2 VNNI', 'avx_vnni'],
  ['AVX2', 'AVX2', 'avx2'],
  ['SSE41', 'SSE', 'sse4_1'],
]) {
  // The suite's plain run has covered the processor's own set.
  if (name === engine.description.instructionSet) continue;
  (flags.has(flag) ? test.serial : test.skip)(`the op suite passes with ${name}`, (t) => {
    const env = { ...process.env, ONEDNN_MAX_CPU_ISA: cap };
    const { error, status, stdout, stderr } = spawnSync(binaryPath('cpu-test'), [OPS_ONLY], { env, encoding: 'utf8' });
    t.falsy(error);
    t.is(status, 0, stdout + stderr);
    t.true(stdout.includes(`Instruction set: ${name}\n`), stdout);
  });
}
