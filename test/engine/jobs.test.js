import { spawnSync } from 'node:child_process';
import { getEventListeners } from 'node:events';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import ava from 'ava';
import { Engine, EngineError, SYNTHESIS_RATE } from '../../dist/engine/index.js';
import { openNativeEngine } from '../../dist/engine/native.js';
import { hiss } from '../support/audio.js';
import { until } from '../support/service.js';
import { engineFor, foldersOf, GREETING, load, MONOLOGUE, piecesOf, utterance, wholeOf } from './support/models.js';

const test = ava.serial;
const engine = new Engine();

const [recognizer, synthesizer] = await Promise.all([load(engine, 'parakeet'), load(engine, 'kokoro')]);
const reason = new Error('the caller left');
const noise = hiss(30, 0.1);
const CLOSED = { instanceOf: EngineError, message: /closed/ };
const monologue = (options) => synthesizer.synthesize(utterance(MONOLOGUE), { urgency: 'live', ...options });

/** The pieces that can be had without waiting for the engine. */
async function takeReady(audio) {
  const pieces = [];
  for (;;) {
    const next = audio.next();
    const step = await Promise.race([next, turn()]);
    if (!step || step.done) return { pieces, next };
    pieces.push(step.value);
  }
}

/** Waits until no thread of this process is working, and gives the processor time that was spent first. */
async function settle() {
  const start = process.cpuUsage();
  await until(async () => {
    const before = process.cpuUsage();
    await sleep(300);
    return process.cpuUsage(before).user < 15_000;
  });
  return process.cpuUsage(start).user;
}

test.after.always(() => engine.close());

test('a signal that has already aborted starts nothing', async (t) => {
  const signal = AbortSignal.abort(reason);
  await t.throwsAsync(recognizer.recognize(noise, { signal }), { is: reason });
  await t.throwsAsync(monologue({ signal }).next(), { is: reason });
  await t.throwsAsync(load(engine, 'kokoro', { signal }), { is: reason });
});

test('an abort rejects running and queued jobs with its reason, and spares others', async (t) => {
  const controller = new AbortController();
  const { signal } = controller;
  const audio = monologue({ signal });
  await audio.next();
  const doomed = [piecesOf(audio), recognizer.recognize(noise, { signal }), load(engine, 'parakeet', { signal })];
  const spared = wholeOf(synthesizer.synthesize(utterance(GREETING)));
  controller.abort(reason);
  await Promise.all(doomed.map((job) => t.throwsAsync(job, { is: reason })));
  t.true((await spared).length > 0);
  t.is(getEventListeners(signal, 'abort').length, 0);
});

test('a job that has ended leaves its signal alone', async (t) => {
  const controller = new AbortController();
  const { signal } = controller;
  await recognizer.recognize(hiss(0.5, 0.1), { signal });
  await wholeOf(synthesizer.synthesize(utterance(GREETING), { signal }));
  t.is(getEventListeners(signal, 'abort').length, 0);
  t.notThrows(() => controller.abort(reason));
});

test('leaving an iterator ends it, and wakes a reader that waits', async (t) => {
  const audio = monologue();
  for await (const piece of audio) if (piece.length > 0) break;
  t.true((await audio.next()).done);

  const unread = monologue();
  const waiting = unread.next();
  await unread.return();
  t.true((await waiting).done);
});

test('an abandoned job stops working', async (t) => {
  const controller = new AbortController();
  const jobs = Array.from({ length: 8 }, () => recognizer.recognize(noise, { signal: controller.signal }));
  await sleep(20);
  controller.abort(reason);
  await Promise.allSettled(jobs);
  const afterAbort = await settle();

  const before = process.cpuUsage();
  await recognizer.recognize(noise);
  t.true(afterAbort < process.cpuUsage(before).user, 'eight aborted jobs cost more than one whole job');
});

test('unread speech stops being made, and goes on when it is read', async (t) => {
  const audio = monologue();
  const secondsOf = (pieces) => pieces.reduce((sum, { length }) => sum + length, 0) / SYNTHESIS_RATE;
  await audio.next();
  await settle();
  const { pieces, next } = await takeReady(audio);
  t.true(secondsOf(pieces) > 2 && secondsOf(pieces) < 12, `${secondsOf(pieces)} s were made ahead`);
  t.true(secondsOf([(await next).value, ...(await piecesOf(audio))]) > 10);
});

test('closing fails open jobs and all later use, and may be repeated', async (t) => {
  const closing = engineFor(t);
  const [hearing, speaking] = await Promise.all([load(closing, 'parakeet'), load(closing, 'kokoro')]);
  const audio = speaking.synthesize(utterance(MONOLOGUE), { urgency: 'live' });
  await audio.next();
  const open = [piecesOf(audio), hearing.recognize(noise), load(closing, 'parakeet')];
  closing.close();
  const late = [hearing.recognize(noise), speaking.synthesize(utterance(GREETING)).next(), load(closing, 'kokoro')];
  await Promise.all([...open, ...late].map((job) => t.throwsAsync(job, CLOSED)));
  t.throws(() => hearing.estimateSeconds(1), { message: /closed/ });
  t.notThrows(() => closing.close());
});

test('a senseless number of threads is refused', (t) => {
  for (const threads of [0, -1, NaN, 1e6, 2 ** 32 + 1]) t.throws(() => new Engine({ threads }), { message: /threads/ });
});

test('the addon throws on arguments of the wrong type, and goes on working', async (t) => {
  const events = new Map();
  const native = openNativeEngine((id, kind, payload) => events.set(`${id} ${kind}`, { payload }));
  t.teardown(() => native.close());
  const heard = async (event) => (await until(() => events.get(event))).payload;

  const settings = (family) => ({ ...foldersOf(family), exact: false, file: '' });
  native.load(1, 'parakeet', settings('parakeet'));
  native.load(2, 'kokoro', settings('kokoro'));
  const [hearing, speaking] = [(await heard('1 result')).handle, (await heard('2 result')).handle];
  const options = { owner: '', urgency: 'short', bufferedSeconds: 0 };
  const phrase = utterance(Int32Array.of(50, 60));
  const guidance = { languageOdds: [], languageOnly: false, translate: false, prompt: '', script: '', terms: [] };
  const calls = {
    load: [3, 'kokoro', settings('kokoro')],
    recognize: [3, hearing, new Float32Array(1), options, guidance],
    synthesize: [3, speaking, phrase, options],
    estimate: [hearing, 1],
    acknowledge: [3, 1],
    release: [3],
    keepAlive: [false],
  };
  for (const [method, args] of Object.entries(calls)) {
    for (const [position, right] of args.entries()) {
      const wrongs = [undefined, null, 1n, Symbol(), {}, [], new Float64Array(2), typeof right === 'string' ? 1 : 'a'];
      for (const wrong of wrongs) t.throws(() => native[method](...args.with(position, wrong)), undefined, method);
    }
  }
  for (const fields of [{ urgency: 'now' }, { bufferedSeconds: NaN }, { bufferedSeconds: -1 }, { owner: 1 }]) {
    t.throws(() => native.synthesize(3, speaking, phrase, { ...options, ...fields }));
  }
  for (const handle of [hearing, 99, -1]) {
    t.throws(() => native.synthesize(3, handle, phrase, options), { message: /no such model/ });
  }
  t.throws(() => openNativeEngine('listener'), { message: /listener/ });
  t.throws(() => native.describe.call({}));

  native.synthesize(4, speaking, utterance(Int32Array.of(-1, 1e6)), options);
  t.regex(await heard('4 failure'), /index/);
  native.synthesize(5, speaking, phrase, options);
  t.true((await heard('5 audio')).length > 0);
});

for (const [title, scenario, status, stdout] of [
  ['a process with an idle engine exits by itself', 'idle', 0, 'spoke\n'],
  ['a process exits cleanly in the middle of jobs', 'exit', 7, ''],
  ['a worker can be terminated in the middle of jobs', 'terminate', 0, 'spoke\n'],
]) {
  test(title, (t) => {
    const script = fileURLToPath(new URL('support/scenario.js', import.meta.url));
    const result = spawnSync(process.execPath, [script, scenario], { encoding: 'utf8', timeout: 120_000 });
    t.like(result, { status, signal: null, stdout, stderr: '' });
  });
}
