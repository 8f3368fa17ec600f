import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import test from 'ava';
import { ChildError } from '../../dist/children/child.js';
import { ChildPool } from '../../dist/children/pool.js';
import { binaryPath } from '../../dist/engine/binaries.js';
import { silentFile } from '../support/audio.js';

const CAPS = { memoryBytes: 2 ** 30, processorSeconds: 60, clockSeconds: 120 };
const NO_BODY = new Uint8Array();
const say = (phrases) => ({ header: { voice: 'en-us', phrases }, body: NO_BODY });
const SHORT = say(['cat']);
/** Minutes of work: no test waits for its end. */
const ENDLESS = say(Array(50_000).fill('987654321 '.repeat(9)));

function poolOf(t, caps = {}, { program = 'syrinx-phonemize', maxChildren = 2 } = {}) {
  const pool = new ChildPool({ path: binaryPath(program), ...CAPS, ...caps }, maxChildren);
  t.teardown(() => pool.close());
  return pool;
}

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const childrenOf = (pid = process.pid) => proc(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);

function isRunning(pid) {
  try {
    return !/^State:\s+Z/m.test(proc(pid, 'status'));
  } catch {
    return false;
  }
}

async function until(condition) {
  while (!condition()) await sleep(10);
}

const works = async (t, pool) => t.regex((await pool.run(SHORT)).header.phrases[0], /kˈæt/);

test.serial('one child serves one job after another, under its caps', async (t) => {
  const pool = poolOf(t);
  await works(t, pool);
  const children = childrenOf();
  await works(t, pool);
  t.deepEqual(childrenOf(), children);
  t.regex(proc(children[0], 'limits'), /Max core file size +0 +0/);
  t.regex(proc(children[0], 'limits'), /Max data size +1073741824 +1073741824/);
  await pool.close();
  t.deepEqual(childrenOf(), []);
  await t.throwsAsync(pool.run(SHORT), { instanceOf: ChildError, message: /closed/ });
});

test.serial('a child gets none of our environment', async (t) => {
  process.env.SYRINX_TEST_SECRET = 'secret';
  t.teardown(() => delete process.env.SYRINX_TEST_SECRET);

  const pool = poolOf(t, { path: new URL('../support/print-environment', import.meta.url).pathname });
  const { message } = await t.throwsAsync(pool.run(SHORT));
  t.regex(message, /PWD=\//);
  t.notRegex(message, /SYRINX_TEST_SECRET|HOME=/);
});

test.serial("a handler's error fails that job alone", async (t) => {
  const pool = poolOf(t);
  await t.throwsAsync(pool.run({ header: {}, body: NO_BODY }), { instanceOf: ChildError, message: /voice/ });
  await works(t, pool);
});

test.serial('a child that dies costs one job, and is replaced unasked', async (t) => {
  const pool = poolOf(t);
  await works(t, pool);
  const [first] = childrenOf();
  const job = pool.run(ENDLESS);
  process.kill(first, 'SIGKILL');
  t.like(await t.throwsAsync(job, { message: /SIGKILL/ }), { reason: 'failed' });
  await until(() => childrenOf().some((pid) => pid !== first));
  await works(t, pool);
});

for (const [caps, message] of [
  [{ processorSeconds: 1 }, /out of processor time/],
  [{ clockSeconds: 3 }, /out of time/],
]) {
  test.serial(`a job is stopped at its cap on ${Object.keys(caps)[0]}`, async (t) => {
    const pool = poolOf(t, caps);
    await t.throwsAsync(pool.run(ENDLESS), { instanceOf: ChildError, message });
    await works(t, pool);
  });
}

test.serial('a job is stopped at its cap on memory', async (t) => {
  const pool = poolOf(t, { memoryBytes: 200 * 2 ** 20 }, { program: 'syrinx-decode' });
  const decode = async (seconds) => pool.run({ header: { maxSeconds: 1e5 }, body: await silentFile(seconds, 'flac') });
  await t.throwsAsync(decode(4000), { instanceOf: ChildError, message: /bad_alloc|memory/ });
  t.is((await decode(2)).header.seconds, 2);
});

test.serial('an abort ends the child that has the job, and drops a job that waits', async (t) => {
  const pool = poolOf(t, {}, { maxChildren: 1 });
  await works(t, pool);
  const [first] = childrenOf();
  const caller = new AbortController();
  const jobs = [ENDLESS, ENDLESS].map((request) => pool.run(request, { signal: caller.signal }));
  caller.abort(new Error('hung up'));
  await Promise.all(jobs.map((job) => t.throwsAsync(job, { message: 'hung up' })));
  await works(t, pool);
  t.false(isRunning(first));
});

test.serial('a short job does not wait for long ones', async (t) => {
  const pool = poolOf(t);
  const long = [1, 2, 3].map(() => t.throwsAsync(pool.run(ENDLESS, { long: true }), { message: /closed/ }));
  await works(t, pool);
  t.is(childrenOf().length, 2);
  await pool.close();
  await Promise.all(long);
});

test.serial('a long decode runs at a lower priority, which the child does not keep', async (t) => {
  const pool = poolOf(t, {}, { program: 'syrinx-decode' });
  const body = await silentFile(1500, 'flac');
  await pool.run({ header: {}, body: NO_BODY });
  const [child] = childrenOf();
  const nicenesses = () => readdirSync(`/proc/${child}/task`).map((thread) => getPriority(Number(thread)));
  const job = pool.run({ header: { maxSeconds: 1800 }, body });
  let done = false;
  let highest = getPriority();
  const finished = job.finally(() => (done = true));
  await until(() => {
    try {
      highest = Math.max(highest, ...nicenesses());
    } catch {
      // The job's thread ended while we looked.
    }
    return done;
  });
  await finished;
  t.is(highest, Math.min(19, getPriority() + 5));
  t.deepEqual(nicenesses(), [getPriority()]);
});

test.serial('a program that is missing says how to build it', async (t) => {
  const pool = poolOf(t, {}, { program: 'syrinx-missing' });
  for (let round = 0; round < 2; round++) {
    t.like(await t.throwsAsync(pool.run(SHORT), { message: /npm run setup/ }), { reason: 'unavailable' });
  }
});

const script = (body) => [
  '--input-type=module',
  '--eval',
  `import { Phonemizer } from '${new URL('../../dist/text/script.js', import.meta.url)}';
   const phonemizer = new Phonemizer();
   await phonemizer.warm();
   ${body}`,
];

test.serial('Node waits for a job and for closing, but not for an idle child', async (t) => {
  for (const body of ['console.log("done")', 'await phonemizer.close(); console.log("done")']) {
    t.is((await promisify(execFile)(process.execPath, script(body))).stdout, 'done\n');
  }
});

test.serial('a busy child dies with its parent', async (t) => {
  const body = `phonemizer.transcribe(Array(900).fill('987654321 '.repeat(9)), 'en-US'); console.log('busy')`;
  const parent = spawn(process.execPath, script(body));
  await once(parent.stdout, 'data');
  const [child] = childrenOf(parent.pid);
  // Stopped, it cannot end by finding its pipe closed.
  process.kill(child, 'SIGSTOP');
  t.true(isRunning(child));
  parent.kill('SIGKILL');
  await until(() => !isRunning(child));
});
