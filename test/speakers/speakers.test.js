import { setMaxListeners } from 'node:events';
import ava from 'ava';
import fc from 'fast-check';
import { Engine } from '../../dist/engine/index.js';
import { embedSpeaker } from '../../dist/speakers/embedding.js';
import { findSpeech } from '../../dist/speakers/speech.js';
import { findTurns } from '../../dist/speakers/turns.js';
import { dot } from '../../dist/speakers/vectors.js';
import { load, utterance, wholeOf } from '../engine/support/models.js';
import { amplified, ffmpeg, hiss, joined, overlaid, RATE, samplesOf, silence, tone } from '../support/audio.js';
import { near } from '../support/decoding.js';
import { clipsOf, conversationOf, hasCorpus, readersInTurn } from './support/conversations.js';
import { loadAid } from './support/models.js';

const test = ava.serial;
const withCorpus = hasCorpus ? test : ava.skip;
const engine = new Engine();

const [segmenter, embedder, synthesizer] = await Promise.all([
  loadAid(engine, 'segment'),
  loadAid(engine, 'embed'),
  load(engine, 'kokoro'),
]);
const speechIn = (samples, job = {}) => findSpeech(segmenter, samples, job);
const turnsIn = (samples, job = {}) => findTurns({ segmenter, embedder }, samples, job);
const countOf = (turns) => new Set(turns.map(({ speaker }) => speaker)).size;
const secondsOf = (samples) => samples.length / RATE;

const LINES = [
  'ðə kwˈɪk bɹˈWn fˈɑks ʤˈʌmps ˈOvəɹ ðə lˈAzi dˈɔɡ.',
  'wi wˈɔkt əlˈɔŋ ðə ɹˈɪvəɹ ʌntˈɪl ðə sˈʌn wɛnt dˈWn.',
];

async function say(voice, line) {
  const input = Buffer.from((await wholeOf(synthesizer.synthesize(utterance(LINES[line], { voice })))).buffer);
  const file = await ffmpeg(['-f', 'f32le', '-ar', 24_000, '-i', 'pipe:0', '-f', 'wav'], { input, piped: true });
  return { speaker: voice, samples: await samplesOf(file) };
}

/** Three voices in turn, twice over. */
const parts = await Promise.all(
  [0, 1].flatMap((line) => ['af_heart', 'am_michael', 'bf_emma'].map((voice) => say(voice, line))),
);
const sentence = parts[0].samples;

/** The share of the found speech that has the right speaker, when both are numbered by appearance. */
function agreement(found, expected) {
  const order = [...new Set(expected.map(({ speaker }) => speaker))];
  const overlap = (a, b) => Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
  const pairs = found.flatMap((turn) =>
    expected.map((truth) => [overlap(turn, truth), order[turn.speaker] === truth.speaker]),
  );
  const total = (some) => some.reduce((sum, [seconds]) => sum + seconds, 0);
  return total(pairs.filter(([, right]) => right)) / total(pairs);
}

test('speech is found at its true times, across windows, however faint', async (t) => {
  const starts = [2, 8.5, 19];
  const samples = starts.reduce((sum, start) => overlaid(sum, joined(silence(start), sentence)), hiss(24, 0.002));
  for (const decibels of [0, -55]) {
    const spans = await speechIn(amplified(samples, decibels));
    t.is(spans.length, starts.length);
    for (const [index, start] of starts.entries()) {
      near(t, spans[index].start, start, 0.2, 'a start');
      near(t, spans[index].end, start + secondsOf(sentence), 0.25, 'an end');
    }
  }
});

test('a live window shows whether speech has ended, and a lone word is found', async (t) => {
  const ended = overlaid(joined(sentence.subarray(-1.5 * RATE), silence(0.6)), hiss(3, 0.002));
  near(t, (await speechIn(ended, { urgency: 'live' })).at(-1).end, 1.5, 0.25, 'the end');
  t.is((await speechIn(sentence.subarray(0, 1.5 * RATE), { urgency: 'live' })).at(-1).end, 1.5);
  t.is((await speechIn(sentence.subarray(0, 0.4 * RATE))).length, 1);
});

test('silence, hiss, hum and beeps of any length hold no speech, nor does a run of chords', async (t) => {
  const chord = (root) => [1, 1.26, 1.5].map((ratio) => tone(2, root * ratio, { level: 0.2 })).reduce(overlaid);
  const sounds = { silence: silence(12), hiss: hiss(12, 0.1), hum: tone(12, 50), beep: tone(12, 440) };
  for (const [name, samples] of Object.entries(sounds)) {
    for (const seconds of [0, 0.01, 0.5, 2.5, 12]) {
      t.deepEqual(await speechIn(samples.subarray(0, seconds * RATE)), [], `${seconds} s of ${name}`);
    }
    t.deepEqual(await speechIn(samples.subarray(0, 2.5 * RATE), { urgency: 'live' }), [], `live ${name}`);
  }
  t.deepEqual(await speechIn(joined(...[220, 294, 330, 220, 196, 262].map(chord))), []);
  t.deepEqual(await turnsIn(sounds.hiss), []);
});

test('an embedding follows the voice, and not the words, the level or the length', async (t) => {
  const embed = (samples) => embedSpeaker(embedder, samples, {});
  const vectors = await Promise.all(parts.map(({ samples }) => embed(samples)));
  for (const [a, first] of vectors.entries()) {
    near(t, dot(first, first), 1, 1e-4, 'the squared length');
    for (const [b, second] of vectors.entries()) t.is(dot(first, second) > 0.5, parts[a].speaker === parts[b].speaker);
  }
  t.true(dot(await embed(amplified(sentence, -50)), vectors[0]) > 0.9);
  t.true(dot(await embed(joined(...Array(5).fill(sentence))), vectors[0]) > 0.9);
});

for (const speakers of [1, 2, 3]) {
  test(`${speakers} voices in turn, with no pause, are counted and told apart`, async (t) => {
    const { samples, turns } = conversationOf(
      parts.filter((_, index) => index % 3 < speakers),
      0,
    );
    const found = await turnsIn(samples);
    t.is(countOf(found), speakers);
    t.true(agreement(found, turns) > 0.95);
  });
}

test('the turns of any excerpt lie in order within it, numbered by appearance', async (t) => {
  const { samples } = conversationOf(parts);
  const place = fc.nat(samples.length);
  const property = fc.asyncProperty(place, place, async (a, b) => {
    const excerpt = samples.subarray(Math.min(a, b), Math.max(a, b));
    const turns = await turnsIn(excerpt);
    return turns.every(
      ({ start, end, speaker }, index) =>
        start >= (turns[index - 1]?.end ?? 0) &&
        start < end &&
        end <= secondsOf(excerpt) &&
        speaker <= countOf(turns.slice(0, index)),
    );
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 1, numRuns: 12 }));
});

test('finding turns stops when its caller leaves', async (t) => {
  const leaving = new AbortController();
  setMaxListeners(0, leaving.signal);
  const finding = turnsIn(joined(...Array(60).fill(sentence)), { signal: leaving.signal });
  setImmediate(() => leaving.abort(new Error('left')));
  await t.throwsAsync(finding, { message: 'left' });
});

withCorpus('recorded noise and music hold no speech', async (t) => {
  for (const clip of clipsOf('noise', 'no-speech')) t.deepEqual(await speechIn(await clip.samples()), [], clip.name);
});

withCorpus('six readers are counted, and so are two similar voices on one telephone line', async (t) => {
  const { samples, turns } = await readersInTurn({ readers: 6, seconds: 36, turnSeconds: 3, seed: 1 });
  const found = await turnsIn(samples);
  t.is(countOf(found), 6);
  t.true(agreement(found, turns) > 0.9);
  t.is(countOf(await turnsIn(await clipsOf('conversations', 'pyannote')[0].samples())), 2);
});

test.after.always(() => engine.close());
