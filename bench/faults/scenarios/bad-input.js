import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as input from '../../../test/support/bad-input.js';
import { succeeded } from '../../../test/support/service.js';
import { processorMs, watchMemory } from '../../processes.js';
import { chosen } from '../choice.js';

export const summary = 'slow, endless, intricate and expanding input, at the default settings and under a memory cap';

const MEGABYTE = 2 ** 20;
/** Over what the service has mapped once it has spoken and listened. */
const HEADROOM_MB = 384;
const STALL_SECONDS = 30;
const PATIENCE_SECONDS = 3 * STALL_SECONDS;
const CROWD = 1000;

/** RLIMIT_DATA needs no privilege, and counts every private mapping that can be written. Past it, allocation fails. */
function capMemory({ process: { pid } }) {
  const overdraft = spawnSync('prlimit', [`--data=${2 ** 29}`, process.execPath, '-e', 'Buffer.alloc(2 ** 30)']);
  assert.match(String(overdraft.stderr), /allocation failed/, 'This system must enforce RLIMIT_DATA.');
  const mappedMb = Math.round(/VmData:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);
  execFileSync('prlimit', [`--pid=${pid}`, `--data=${(mappedMb + HEADROOM_MB) * MEGABYTE}`]);
  return { 'mapped MB': mappedMb, 'cap MB': mappedMb + HEADROOM_MB };
}

/** What `work` costs the service, and the longest that another caller waits meanwhile. */
async function costOf(service, work) {
  const startMs = processorMs(service);
  let isOver = false;
  let slowestMs = 0;
  async function probe() {
    while (!isOver) {
      const askedMs = performance.now();
      await (await succeeded(service.fetch('/health/live'))).arrayBuffer();
      slowestMs = Math.max(slowestMs, performance.now() - askedMs);
      await sleep(20);
    }
  }
  const memory = await watchMemory(service, () => Promise.all([probe(), work().finally(() => (isOver = true))]));
  return {
    'processor ms': processorMs(service) - startMs,
    'added MB': Math.round(Math.max(...memory) - memory[0]),
    'slowest health ms': Math.round(slowestMs),
  };
}

async function refusalOf(service, name, bad) {
  const { text, bytes, replyMs, hangUpMs } = await input.send(service, bad, PATIENCE_SECONDS);
  assert.match(text, bad.reply, `${name} got: ${text}`);
  if (bad.drip === undefined && !bad.flood) return { kB: Math.round(bytes / 1000), 'reply ms': Math.round(replyMs) };
  assert.ok(hangUpMs, `The service did not hang up on ${name}.`);
  return { 'reply ms': Math.round(replyMs), 'hang-up ms': Math.round(hangUpMs) };
}

async function* together(service) {
  const cases = Object.entries(input.SLOW_INPUT);
  const crowd = Array(CROWD).fill(['a crowd', { ...input.SLOW_INPUT['slow headers'], dripMs: 5000 }]);
  let refusals;
  const cost = await costOf(service, async () => {
    refusals = await Promise.all([...cases, ...crowd].map((entry) => refusalOf(service, ...entry)));
  });
  yield* cases.map(([name], index) => [name, refusals[index]]);
  yield [`all, with ${CROWD} more slow headers`, cost];
}

const inTurn = (cases) =>
  async function* (service) {
    for (const [name, bad] of Object.entries(cases)) {
      const opening = await bad.opening();
      let refusal;
      const cost = await costOf(service, async () => {
        refusal = await refusalOf(service, name, { ...bad, opening: () => opening });
      });
      yield [name, { ...refusal, ...cost }];
    }
  };

const GROUPS = {
  slow: together,
  endless: inTurn(input.ENDLESS_INPUT),
  intricate: inTurn(input.INTRICATE_INPUT),
  expanding: inTurn(input.EXPANDING_INPUT),
};

export default async function* () {
  const service = await input.startWithWyoming();
  const works = async () => assert.match((await service.hear(await service.say('Good evening.'))).text, /evening/i);
  try {
    await works();
    yield ['memory', capMemory(service)];
    for (const [, group] of chosen(GROUPS)) yield* group(service);
    await works();
    assert.equal(service.log.filter(({ status }) => status >= 500).length, 0, 'No request may fail inside.');
  } finally {
    await service.stop('SIGKILL');
  }
}
