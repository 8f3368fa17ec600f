import ava from 'ava';
import { Engine, EngineError, RECOGNITION_RATE, SYNTHESIS_RATE } from '../../dist/engine/index.js';
import { hiss, joined, levelOf, silence, speech } from '../support/audio.js';
import { wordsOf } from '../support/words.js';
import { engineFor, FOX, GREETING, load, piecesOf, textOf, utterance, VOICES, wholeOf } from './support/models.js';
import { spectralDistance } from './support/spectra.js';

const test = ava.serial;
const engine = new Engine();

const [recognizer, synthesizer] = await Promise.all([load(engine, 'parakeet'), load(engine, 'kokoro')]);
const say = (phonemes, fields, options) => wholeOf(synthesizer.synthesize(utterance(phonemes, fields), options));
const hear = async (samples, options, model = recognizer) => (await model.recognize(samples, options)).tokens;
const TWO_FOXES = `${FOX.phonemes} ${FOX.phonemes}`;
const spokenFox = await say(FOX.phonemes);

/** Good enough for speech, which has little above 8 kHz. */
const forRecognition = (samples) =>
  new Float32Array(Math.floor((samples.length - 2) / 1.5)).map(
    (_, at) => (samples[Math.floor(at * 1.5)] + samples[Math.floor(at * 1.5) + 1]) / 2,
  );
const fox = forRecognition(spokenFox);
const secondsOf = (samples) => samples.length / RECOGNITION_RATE;
const peakOf = (samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
const differenceOf = (a, b) => a.map((sample, at) => sample - b[at]);
const same = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

function checkTokens(t, tokens, samples) {
  tokens.forEach(({ start, end, probability }, index) => {
    t.true((tokens[index - 1]?.start ?? 0) <= start && start <= end && end <= secondsOf(samples), `${start}-${end}`);
    t.true(probability > 0 && probability <= 1);
  });
}

test.after.always(() => engine.close());

test('one model hears what the other says', async (t) => {
  const tokens = await hear(fox);
  t.deepEqual(wordsOf(textOf(tokens)), wordsOf(FOX.text));
  checkTokens(t, tokens, fox);
});

test('tokens lie where the speech is', async (t) => {
  const greeting = forRecognition(await say(GREETING));
  const samples = joined(silence(2), fox, silence(1.5), greeting, silence(1));
  const tokens = await hear(samples);
  checkTokens(t, tokens, samples);

  const words = tokens.filter(({ text }) => /\w/.test(text));
  const second = words.findIndex((_, index) => wordsOf(textOf(words.slice(index))).join(' ') === 'good morning');
  const near = (actual, truth) => t.true(Math.abs(actual - truth) < 0.4, `${actual} s is not near ${truth} s`);
  near(words[0].start, 2);
  near(words[second - 1].end, 2 + secondsOf(fox));
  near(words[second].start, 3.5 + secondsOf(fox));
  near(words.at(-1).end, secondsOf(samples) - 1);
});

test('silence and next to no audio hold no words', async (t) => {
  for (const samples of [silence(0), silence(5), hiss(3, 1e-5), Float32Array.of(0.5), hiss(0.01, 0.5)]) {
    t.deepEqual(await hear(samples), []);
  }
});

test('audio of a few frames, or cut off in a word, gives tokens inside it', async (t) => {
  for (const length of [319, 320, 321, 479, 480, 1279, 1280, 1281, 2561, 9001, 20_003]) {
    const samples = fox.subarray(2000, 2000 + length);
    checkTokens(t, await hear(samples), samples);
  }
});

test('samples that are not sound are refused', async (t) => {
  for (const value of [NaN, Infinity, -1e30]) {
    await t.throwsAsync(hear(fox.with(5000, value)), { instanceOf: EngineError, message: /samples/ });
  }
});

test('the longest audio is heard to its end, and one more sample is refused', async (t) => {
  const longest = joined(fox, silence(recognizer.maxSeconds - 2 * secondsOf(fox)), fox);
  const tokens = await hear(longest);
  checkTokens(t, tokens, longest);
  t.true(tokens.at(-1).start > recognizer.maxSeconds - 1);
  await t.throwsAsync(hear(joined(longest, [0])), { instanceOf: EngineError, message: /longer/ });
});

test('the caller may change its samples once recognition has begun', async (t) => {
  const samples = fox.slice();
  const tokens = hear(samples);
  samples.fill(0);
  t.deepEqual(wordsOf(textOf(await tokens)), wordsOf(FOX.text));
});

test('results are the same alone and among many neighbours', async (t) => {
  const clips = [0.1, 0.4, 0.7, 1, 1.3, 1.7, 2.2, 9].map((seconds) => fox.subarray(0, seconds * RECOGNITION_RATE));
  const heardAlone = [];
  for (const clip of clips) heardAlone.push(await hear(clip));
  const [heard, spoken] = await Promise.all([
    Promise.all([...clips, ...clips].map((clip, index) => hear(clip, { owner: `${index % 3}` }))),
    Promise.all([say(FOX.phonemes), say(GREETING, { voice: 'bm_george' }), say(FOX.phonemes, {}, { urgency: 'bulk' })]),
  ]);
  t.deepEqual(heard, [...heardAlone, ...heardAlone]);
  t.true(same(spoken[0], spokenFox) && same(spoken[2], spokenFox));
});

test('results are the same on any number of threads', async (t) => {
  const other = engineFor(t, { threads: engine.description.threads === 3 ? 1 : 3 });
  t.deepEqual(await (await load(other, 'parakeet')).recognize(fox), await recognizer.recognize(fox));
  t.true(same(await wholeOf((await load(other, 'kokoro')).synthesize(utterance(FOX.phonemes))), spokenFox));
});

test('a short sentence is the same streamed and buffered, and a long one has the same length and sound', async (t) => {
  t.true(peakOf(differenceOf(await say(GREETING, {}, { urgency: 'live' }), await say(GREETING))) < 1e-3);
  const [streamed, buffered] = [await say(TWO_FOXES, {}, { urgency: 'live' }), await say(TWO_FOXES)];
  t.is(streamed.length, buffered.length);
  t.true(spectralDistance(streamed, joined(new Float32Array(2400), buffered, new Float32Array(2400))) < 0.8);
});

test('a stream starts with a small piece, has no click at its joins, and is the same however it is cut', async (t) => {
  const pieces = await piecesOf(synthesizer.synthesize(utterance(TWO_FOXES), { urgency: 'live' }));
  t.true(pieces.length > 2);
  t.true(pieces[0].length <= SYNTHESIS_RATE / 2);

  const streamed = joined(...pieces);
  const unhurried = await piecesOf(
    synthesizer.synthesize(utterance(TWO_FOXES), { urgency: 'live', bufferedSeconds: 60 }),
  );
  t.true(unhurried.length < pieces.length);
  t.is(joined(...unhurried).length, streamed.length);
  t.true(peakOf(differenceOf(streamed, joined(...unhurried))) < 1e-3);

  const jumps = differenceOf(streamed.subarray(1), streamed);
  let join = 0;
  for (const piece of pieces.slice(0, -1)) {
    join += piece.length;
    const around = joined(jumps.subarray(join - 240, join - 1), jumps.subarray(join, join + 240));
    t.true(Math.abs(jumps[join - 1]) <= 1.5 * peakOf(around));
  }
});

test('speed sets the length', async (t) => {
  for (const speed of [0.5, 1.5]) {
    const ratio = ((await say(FOX.phonemes, { speed })).length * speed) / spokenFox.length;
    t.true(ratio > 0.75 && ratio < 1.33, `at ${speed}, ${ratio} times the expected length`);
  }
});

test('fast speech is as fast as was asked, and keeps its words', async (t) => {
  const samples = await say(FOX.phonemes, { speed: 2 });
  const ratio = spokenFox.length / samples.length;
  t.true(ratio > 1.9 && ratio < 2.1, `${ratio} times as fast`);
  t.deepEqual(wordsOf(textOf(await hear(joined(forRecognition(samples), silence(0.4))))), wordsOf(FOX.text));
});

test('slow speech gains no word at its start', async (t) => {
  for (const voice of ['af_heart', 'am_michael', 'bf_emma']) {
    const samples = forRecognition(await say('pˈiTəɹ hɐz ɐ dˈɑɡ.', { voice, speed: 0.5 }));
    // Drawn out like this, the name itself may be misheard. The fault was an "and" or a "the" before it.
    t.regex(wordsOf(textOf(await hear(samples)))[0], /^p/, voice);
  }
});

test('every voice speaks, audibly and without clipping, and begins and ends quietly', async (t) => {
  const levels = new Set();
  for (const voice of VOICES) {
    const samples = await say(GREETING, { voice });
    const level = levelOf(samples);
    t.true(samples.length > 0.4 * SYNTHESIS_RATE && samples.length < 2.5 * SYNTHESIS_RATE, voice);
    t.true(level > -40 && peakOf(samples) < 1, `${voice}: ${level} dB, with a peak of ${peakOf(samples)}`);
    t.true(peakOf(joined(samples.subarray(0, 24), samples.subarray(-24))) < 0.01, voice);
    levels.add(level);
  }
  t.is(levels.size, VOICES.length);
});

test('the least and the oddest utterances give finite samples', async (t) => {
  for (const [phonemes, speed] of [
    ['ə', 4],
    ['ə', 0.25],
    ['.', 1],
    [' ', 4],
    [[...synthesizer.symbols].join(''), 4],
  ]) {
    const samples = await say(phonemes, { speed }, { urgency: 'live' });
    t.true(samples.length > 0 && samples.every(Number.isFinite), phonemes);
  }
});

test('an utterance that cannot be spoken is refused with its cause', async (t) => {
  for (const [fields, message] of [
    [{ phonemes: '' }, /phonemes/],
    [{ phonemes: 'ə'.repeat(synthesizer.maxPhonemes + 1) }, /phonemes/],
    [{ phonemes: 'ə猫' }, /symbol/],
    [{ voice: 'nobody' }, /nobody/],
    ...[0, -1, 5, NaN].map((speed) => [{ speed }, /speed/]),
  ]) {
    await t.throwsAsync(say(GREETING, fields), { instanceOf: EngineError, message });
  }
});

test('estimates are positive and grow with the work', (t) => {
  for (const model of [recognizer, synthesizer]) {
    const [small, large] = [1, 40].map((size) => model.estimateSeconds(size));
    t.true(small > 0 && large > small && Number.isFinite(large));
  }
});

test('a faint speaker after a long pause is heard', async (t) => {
  const pause = new Float32Array(12 * RECOGNITION_RATE);
  const samples = joined(
    fox,
    pause,
    fox.map((sample) => sample / 20),
  );
  const tokens = await hear(samples);
  const words = wordsOf(FOX.text);
  t.deepEqual(wordsOf(textOf(tokens)).slice(0, 2 * words.length), [...words, ...words]);
});

test('recognition agrees with fp32', async (t) => {
  const exact = await load(engineFor(t), 'parakeet', { precision: 'fp32', cacheDirectory: '' });
  for (const samples of [fox, await speech('Please call me back tomorrow morning, before the meeting starts.')]) {
    const [tokens, expected] = await Promise.all([hear(samples), hear(samples, {}, exact)]);
    t.deepEqual(wordsOf(textOf(tokens)), wordsOf(textOf(expected)));
    t.true(Math.abs(tokens[0].start - expected[0].start) < 0.1);
  }
});

test('speech is within a spectral distance of fp32 that a similar voice is not', async (t) => {
  const exact = await load(engineFor(t), 'kokoro', { precision: 'fp32', cacheDirectory: '' });
  // Like a clone, it lies outside the voices that were calibrated.
  const beyond = (voice, from) => ({
    shares: [
      { voice, timbre: 1.5, manner: 1 },
      { voice: from, timbre: -0.5, manner: 0 },
    ],
  });
  for (const [voice, other] of [
    ['af_heart', 'af_bella'],
    ['bm_george', 'bm_daniel'],
    [beyond('af_heart', 'am_onyx'), 'af_heart'],
  ]) {
    const expected = await wholeOf(exact.synthesize(utterance(FOX.phonemes, { voice })));
    const samples = await say(FOX.phonemes, { voice });
    const distance = spectralDistance(samples, expected);
    t.true(distance < 0.8, `${JSON.stringify(voice)} is ${distance} dB away`);
    t.true(spectralDistance(await say(FOX.phonemes, { voice: other }), expected) > 0.8);
    // Trimming the silence at the ends must cost no speech.
    const energyOf = (audio) => levelOf(audio) + 10 * Math.log10(audio.length);
    t.true(Math.abs(energyOf(samples) - energyOf(expected)) < 1);
  }
});
