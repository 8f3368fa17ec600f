import { readFileSync } from 'node:fs';
import ava from 'ava';
import { denoise } from '../../dist/speakers/denoise.js';
import { Engine, EngineError } from '../../dist/engine/index.js';
import { amplified, hiss, joined, levelOf, likeness, overlaid, RATE, silence, speech } from '../support/audio.js';
import { near } from '../support/decoding.js';
import { babble } from './support/babble.js';
import { loadAid } from './support/models.js';

const test = ava.serial;
const engine = new Engine();

/** Made by bench/quality/references.py. */
const REFERENCES = JSON.parse(readFileSync(new URL('support/references.json', import.meta.url), 'utf8'));
const signal = babble();
const spoken = await speech('The ferry leaves at a quarter past nine, whatever the weather.');
const denoiser = await loadAid(engine, 'denoise');

for (const [task, { length, step, values }] of Object.entries(REFERENCES)) {
  test(`the ${task} model gives what its makers' code does`, async (t) => {
    const excerpt = async (model) => {
      const all = await model.analyze(signal);
      t.is(all.length, length);
      return all.filter((_, index) => index % step === 0);
    };
    const exact = await excerpt(await loadAid(engine, task, { precision: 'fp32', cacheDirectory: '' }));
    near(t, Math.max(...exact.map((value, index) => Math.abs(value - values[index]))), 0, 1e-4, 'the largest error');
    near(
      t,
      likeness(await excerpt(await loadAid(engine, task)), values),
      1,
      0.005,
      'the likeness in narrow arithmetic',
    );
  });

  test(`the ${task} model takes any length up to its limit, and refuses what is no audio`, async (t) => {
    const model = await loadAid(engine, task);
    for (const count of [0, 1, 255, 256, 257, 719, 720, 990, 991, 1260, 1261, 4000]) {
      for (const samples of [signal.subarray(RATE, RATE + count), new Float32Array(count).fill(0.5)]) {
        t.true((await model.analyze(samples)).every(Number.isFinite), `${count} samples`);
      }
    }
    await t.throwsAsync(model.analyze(silence(model.maxSeconds + 0.01)), { instanceOf: EngineError });
    await t.throwsAsync(model.analyze(joined(signal, [NaN])), { instanceOf: EngineError });
  });
}

for (const decibels of [0, -40]) {
  test(`noise is removed at ${decibels} dB, and the speech keeps its place and level`, async (t) => {
    const clean = amplified(joined(silence(1), spoken), decibels);
    const noisy = overlaid(clean, amplified(hiss(6, 0.08), decibels));
    const denoised = await denoise(denoiser, noisy, {});
    t.is(denoised.length, noisy.length);
    t.true(levelOf(denoised.subarray(0, RATE)) < levelOf(noisy.subarray(0, RATE)) - 20);
    t.true(1 - likeness(denoised, clean) < (1 - likeness(noisy, clean)) / 2);
    near(t, levelOf(denoised), levelOf(clean), 2, 'the level');
  });
}

test('denoising leaves clean speech and silence as they are', async (t) => {
  t.true(likeness(await denoise(denoiser, spoken, {}), spoken) > 0.98);
  t.deepEqual(await denoise(denoiser, silence(0.1), {}), silence(0.1));
});

test.after.always(() => engine.close());
