import { readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { Engine } from '../../dist/engine/index.js';
import { piecesOf, wholeOf } from '../engine/support/models.js';
import { likeness } from '../support/audio.js';
import {
  configOf,
  installedPath,
  LJSPEECH,
  NO_NOISE,
  placeVoice,
  withoutNames,
  withTwoSpeakers,
} from '../support/piper.js';
import { temporaryFolder } from '../support/service.js';

const RATE = 24_000;
const GREETING = 'ɡˈʊd mˈɔːnɪŋ.';
const FOX = 'ðə kwˈɪk bɹˈaʊn fˈɒks dʒˈʌmps ˌəʊvə ðə lˈeɪzi dˈɒɡ.';
/** The greeting from ONNX Runtime with no noise, resampled by SciPy: its length, and every 1,500th sample from 1,000. */
const REFERENCES = {
  [LJSPEECH]: [
    17_275,
    [-0.04863, 0.19036, -0.03106, 0.00527, -0.10857, -0.09026, -0.00921, -0.01443, -0.00479, -0.00183, -0.00006],
  ],
  'en_GB-cori-high': [
    20_340,
    [
      -0.00052, -0.15192, 0.00042, -0.03037, -0.07059, -0.12174, 0.13814, -0.04715, -0.04557, -0.01359, -0.0299,
      0.00077,
    ],
  ],
};

const engine = new Engine();
test.after.always(() => engine.close());

const load = ({ precision, ...variant } = {}) =>
  engine.loadSynthesizer('piper', { ...placeVoice(temporaryFolder(), 'v', variant), cacheDirectory: '', precision });
const start = (synthesizer, phonemes, fields, options) =>
  synthesizer.synthesize({ phonemes, voice: '0', speed: 1, ...fields }, options);
const say = (...request) => wholeOf(start(...request));
const bytesOf = (samples) => Buffer.from(samples.buffer);

let plain;
test.before(async () => (plain = await load()));

for (const [from, [length, expected]] of Object.entries(REFERENCES)) {
  test.serial(`${from} matches ONNX Runtime in fp32, and its default arithmetic matches that`, async (t) => {
    const exact = await say(await load({ from, changes: NO_NOISE, precision: 'fp32' }), GREETING);
    t.is(exact.length, length);
    for (const [index, value] of expected.entries()) t.true(Math.abs(exact[1000 + 1500 * index] - value) < 2e-4);
    const narrow = await say(await load({ from, changes: NO_NOISE }), GREETING);
    t.is(narrow.length, length);
    t.true(likeness(narrow, exact) > 0.9995);
  });
}

test.serial('it streams in windows, with the same samples for every delivery and every load', async (t) => {
  const pieces = await piecesOf(start(plain, FOX, {}, { urgency: 'live' }));
  t.true(pieces.length > 2 && pieces[0].length < RATE / 2);
  t.true(Buffer.concat(pieces.map(bytesOf)).equals(bytesOf(await say(await load(), FOX))));
});

test.serial('the noise that a voice asks for is applied, to its sounds and to its lengths', async (t) => {
  const [none, sounds, lengths] = await Promise.all(
    [{}, { noise_scale: 0.667 }, { noise_w: 0.8 }].map(async (some) =>
      say(await load({ changes: { inference: { ...NO_NOISE.inference, ...some } } }), FOX),
    ),
  );
  t.is(sounds.length, none.length);
  t.true(likeness(sounds, none) < 0.9);
  t.not(lengths.length, none.length);
});

test.serial('speed scales the length, and the timing follows the audio, for any phonemes', async (t) => {
  const symbols = fc.string({ unit: fc.constantFrom(...plain.symbols), minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(symbols, fc.double({ min: 0.5, max: 2, noNaN: true }), async (phonemes, speed) => {
    const synthesis = start(plain, phonemes, { speed });
    const [audio, timing, normal] = await Promise.all([wholeOf(synthesis), synthesis.timing, say(plain, phonemes)]);
    t.true(Math.abs(audio.length - normal.length / speed) < 0.03 * RATE);
    t.is(timing.length, Array.from(phonemes).length + 1);
    t.true(timing.every((time, index) => time > (timing[index - 1] ?? 0)));
    t.true(timing.at(-1) < audio.length / RATE);
    t.true(audio.every((sample) => Math.abs(sample) <= 1) && audio[0] === 0 && audio.at(-1) === 0);
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

test.serial('the timing puts a hiss where it is heard', async (t) => {
  const phonemes = 'mˈɑː ʃˈɑː mˈɑː.';
  for (const speed of [0.5, 1, 2]) {
    const synthesis = start(plain, phonemes, { speed });
    const [audio, timing] = await Promise.all([wholeOf(synthesis), synthesis.timing]);
    const roughness = audio.map((sample, index) => (sample - (audio[index - 1] ?? 0)) ** 2);
    const centre = (from, to) => roughness.subarray(timing[from] * RATE, timing[to] * RATE).reduce((a, b) => a + b);
    // From the space before the consonant to the vowel after it.
    t.true(centre(4, 7) > 0.7 * centre(0, phonemes.length), `at speed ${speed}`);
  }
});

test.serial('a voice of 16 kHz comes out at 24 kHz', async (t) => {
  const slow = await say(await load({ changes: { audio: { sample_rate: 16_000 } } }), GREETING);
  t.true(Math.abs(slow.length - ((await say(plain, GREETING)).length * 22_050) / 16_000) < 2);
});

test.serial('an export that names neither its nodes nor its folded weights gives the same audio', async (t) => {
  t.deepEqual(await say(await load({ bytes: withoutNames() }), GREETING), await say(plain, GREETING));
});

test.serial('each speaker of a voice sounds different, and no other is accepted', async (t) => {
  const pair = await load({ bytes: withTwoSpeakers() });
  const original = await say(plain, GREETING);
  t.deepEqual(await say(pair, GREETING), original);
  t.notDeepEqual(await say(pair, GREETING, { voice: '1' }), original);
  for (const voice of ['2', '-1', '', '0x'])
    await t.throwsAsync(say(pair, GREETING, { voice }), { message: /no speaker/ });
});

test.serial('a phoneme may stand for another, and several for one token', async (t) => {
  const map = configOf(LJSPEECH).phoneme_id_map;
  const changes = { phoneme_map: { c: ['k'] }, vowel_clusters: [['a', 'ɪ']], phoneme_id_map: { ...map, aɪ: map.i } };
  const synthesis = start(await load({ changes }), 'cˈaɪt.');
  t.deepEqual(await wholeOf(synthesis), await say(plain, 'kˈit.'));
  t.is((await synthesis.timing).length, 7);
});

test.serial('a sentence under way outlasts the unloading of its voice', async (t) => {
  const passing = await load();
  const synthesis = start(passing, FOX);
  passing.unload();
  t.deepEqual(await wholeOf(synthesis), await say(plain, FOX));
  await t.throwsAsync(say(passing, FOX), { message: /no such model/ });
});

test.serial('files that are not a voice are refused with the cause', async (t) => {
  const map = configOf(LJSPEECH).phoneme_id_map;
  const cases = [
    [{ bytes: readFileSync(installedPath(`${LJSPEECH}.onnx`)).subarray(0, 5e6) }, /cut short/],
    [{ bytes: Buffer.from('version https://git-lfs.github.com/spec/v1\n') }, /ONNX file/],
    [{ bytes: Buffer.from([58, 0]) }, /not a Piper voice/],
    [{ changes: { audio: { sample_rate: 22_051 } } }, /22051 Hz/],
    [{ changes: { inference: { length_scale: 1e6 } } }, /length_scale/],
    [{ changes: { phoneme_id_map: { ...map, a: [-1] } } }, /none of them negative/],
    [{ changes: { phoneme_id_map: { ...map, a: [256] } } }, /another voice's/],
  ];
  for (const [variant, message] of cases) await t.throwsAsync(load(variant), { message });
  await t.throwsAsync(say(plain, 'a'.repeat(plain.maxPhonemes + 1)), { message: /400 phonemes/ });
});
