// The engine on two emulated GPUs, which run the CUDA back end's own kernels on the processor.
import { createRequire } from 'node:module';
import test from 'ava';
import { binaryPath } from '../../dist/engine/binaries.js';
import { Engine } from '../../dist/engine/index.js';
import { engineFor, wholeOf } from '../engine/support/models.js';
import { loadAid } from '../speakers/support/models.js';
import { likeness, speech } from '../support/audio.js';
import { placeVoice } from '../support/piper.js';
import { temporaryFolder, until } from '../support/service.js';

const require = createRequire(import.meta.url);
require.cache[binaryPath('syrinx.node')] = { exports: require(binaryPath('syrinx-emulated.node')), loaded: true };

const MEGABYTE = 2 ** 20;
/** A stream takes 48 MB and the segmenter 6, which leaves room for short audio alone. */
const CAP = 58 * MEGABYTE;
const UNCACHED = { cacheDirectory: '' };
const samples = await speech('Is anybody there?');
const heldBy = (engine) => engine.description.gpus.map(({ heldBytes }) => heldBytes);

const processor = new Engine({ device: 'cpu' });
const gpu = new Engine({ device: 'cuda:1' });
test.after.always(() => [processor, gpu].forEach((engine) => engine.close()));

for (const task of ['segment', 'embed', 'denoise']) {
  test.serial(`the model for "${task}" gives on a GPU what it gives in fp32 on the processor`, async (t) => {
    const expected = await (await loadAid(processor, task, { ...UNCACHED, precision: 'fp32' })).analyze(samples);
    const actual = await (await loadAid(gpu, task, UNCACHED)).analyze(samples);
    t.true(likeness(actual, expected) > 0.9999, String(likeness(actual, expected)));
  });
}

test.serial('Piper says on a GPU what it says in fp32 on the processor', async (t) => {
  const say = async (engine, precision) => {
    const voice = await engine.loadSynthesizer('piper', {
      ...placeVoice(temporaryFolder(), 'v'),
      ...UNCACHED,
      precision,
    });
    return wholeOf(voice.synthesize({ phonemes: 'ɡˈʊd mˈɔːnɪŋ.', voice: '0', speed: 1 }));
  };
  const [expected, actual] = [await say(processor, 'fp32'), await say(gpu, 'auto')];
  t.is(actual.length, expected.length);
  t.true(likeness(actual, expected) > 0.9999, String(likeness(actual, expected)));
});

test.serial('each GPU holds a replica, which leaves when it is idle and returns for the next job', async (t) => {
  const engine = engineFor(t, { unloadIdleSeconds: 0.2 });
  t.like(engine.description, { device: 'cuda', gpus: [{ index: 0 }, { index: 1 }], declined: [] });
  const segmenter = await loadAid(engine, 'segment', UNCACHED);
  await until(() => heldBy(engine).every((bytes) => bytes === 0));
  t.true(segmenter.estimateSeconds(10) > segmenter.estimateSeconds(1));

  const results = await Promise.all([segmenter.analyze(samples), segmenter.analyze(samples)]);
  t.deepEqual(results[0], results[1]);
  // Work takes scratch memory, which loading does not.
  t.true(heldBy(engine).every((bytes) => bytes > 48 * MEGABYTE));
  await until(() => heldBy(engine).every((bytes) => bytes === 0));
});

test.serial('a job that does not fit under the cap fails alone', async (t) => {
  const engine = engineFor(t, { device: 'cuda:0', gpuMemoryBytes: CAP });
  const segmenter = await loadAid(engine, 'segment', UNCACHED);
  const before = await segmenter.analyze(samples);
  const long = Float32Array.from({ length: segmenter.maxSeconds * 16_000 }, (_, at) => samples[at % samples.length]);
  await t.throwsAsync(segmenter.analyze(long), { message: /out of memory/ });
  t.deepEqual(await segmenter.analyze(samples), before);
  t.true(heldBy(engine)[0] <= CAP);
});

for (const urgency of ['short', 'bulk']) {
  test.serial(`${urgency} jobs that fit one at a time take turns, and one that waits can be cancelled`, async (t) => {
    const engine = engineFor(t, { device: 'cuda:0', gpuMemoryBytes: CAP });
    const segmenter = await loadAid(engine, 'segment', UNCACHED);
    const expected = await segmenter.analyze(samples);
    const controller = new AbortController();
    const jobs = [1, 2, 3].map(() => segmenter.analyze(samples, { urgency }));
    await Promise.race(jobs);
    const cancelled = segmenter.analyze(samples, { urgency, signal: controller.signal });
    controller.abort(new Error('enough'));
    await t.throwsAsync(cancelled, { message: 'enough' });
    t.deepEqual(await Promise.all(jobs), [expected, expected, expected]);
  });
}

test.serial('after a GPU is lost, jobs and models go to the other', async (t) => {
  const engine = engineFor(t, { device: 'cuda' });
  const segmenter = await loadAid(engine, 'segment', UNCACHED);
  const twice = async (model) => {
    const outcomes = await Promise.allSettled([model.analyze(samples), model.analyze(samples)]);
    return outcomes.map(({ reason }) => reason?.message);
  };
  process.env.SYRINX_EMULATE = 'lost';
  t.teardown(() => delete process.env.SYRINX_EMULATE);
  t.deepEqual(await twice(segmenter), [undefined, 'CUDA failed: unspecified launch failure']);
  t.deepEqual(engine.description.declined, ['GPU 1 is lost until a restart: CUDA failed: unspecified launch failure.']);
  t.deepEqual(await twice(segmenter), [undefined, undefined]);
  await t.notThrowsAsync(loadAid(engine, 'segment', UNCACHED));
});

test.serial('a GPU with wrong results or no room is passed over, unless it was asked for', (t) => {
  process.env.SYRINX_EMULATE = 'faulty';
  t.teardown(() => delete process.env.SYRINX_EMULATE);
  const { gpus, declined } = engineFor(t).description;
  t.like(gpus, [{ index: 0 }]);
  t.deepEqual(declined, ["GPU 1 cannot be used: its result of a linear layer differs from the processor's."]);
  t.throws(() => new Engine({ device: 'cuda:1' }), { message: /not available\. GPU 1 .* differs/ });
  t.throws(() => new Engine({ device: 'cuda:2' }), { message: /the last is GPU 1/ });

  const cramped = engineFor(t, { gpuMemoryBytes: 2 ** 30 }).description;
  t.is(cramped.device, 'cpu');
  t.regex(cramped.declined[0], /it has 1\.0 GB for us/);
});
