import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../../scripts/lib/shell.js';
import { chosen } from '../choice.js';

export const summary = "the tests' fast-check properties, with a new seed and ten times the runs";

export default async function* () {
  const files = readdirSync(join(ROOT, 'test'), { recursive: true })
    .filter((file) => file.endsWith('.test.js') && readFileSync(join(ROOT, 'test', file), 'utf8').includes('trials('))
    .map((file) => [file.replace('.test.js', ''), join('test', file)]);
  const env = { PROPERTY_SEED: randomInt(2, 2 ** 31), PROPERTY_SCALE: 10, ...process.env };
  const failed = [];
  for (const [name, file] of chosen(Object.fromEntries(files))) {
    const { status, stdout } = spawnSync('npx', ['ava', file], { cwd: ROOT, env, encoding: 'utf8' });
    if (status !== 0) {
      failed.push(name);
      console.error(stdout.replace(/^ *✔.*\n/gm, ''));
    }
    yield [name, { seed: env.PROPERTY_SEED, passed: status === 0 }];
  }
  assert.deepEqual(failed, [], `Replay with PROPERTY_SEED=${env.PROPERTY_SEED} ONLY=${failed.join(',')}.`);
}
