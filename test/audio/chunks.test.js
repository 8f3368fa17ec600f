import test from 'ava';
import fc from 'fast-check';
import { planChunks } from '../../dist/audio/chunks.js';
import { audioFile, hiss, joined, overlaid, RATE, silence, speech } from '../support/audio.js';
import { decode } from '../support/decoding.js';
import { trials } from '../support/trials.js';

const FRAME = RATE / 50;
const frames = (count, power) => Array(count).fill(power);
const plan = (powers, shortBy = 0) =>
  planChunks({ samples: { length: powers.length * FRAME - shortBy }, framePowers: Float32Array.from(powers) });
const cutsOf = (chunks) => chunks.slice(1).map(({ start }) => start / FRAME);

test('30 seconds are one chunk', (t) => {
  t.deepEqual(plan(frames(1500, 0.1)), [{ start: 0, end: 30 * RATE }]);
});

test('a long pause is chosen over a short one', (t) => {
  const talk = (count) => frames(count, 0.1);
  const [cut] = cutsOf(plan([...talk(900), ...frames(30, 0), ...talk(400), ...frames(8, 0), ...talk(700)]));
  t.true(cut > 905 && cut < 925);
});

test('an early pause is chosen over the hush inside a word', (t) => {
  const word = [...frames(12, 0.1), ...frames(3, 1e-5), ...frames(10, 0.1)];
  const talk = (count) => Array(count).fill(word).flat();
  const [cut] = cutsOf(plan([...talk(16), ...frames(15, 1e-4), ...talk(55)]));
  t.true(cut > 400 && cut < 415);
});

test('chunks cover any audio in order, each 1 to 30 seconds long', (t) => {
  const stretch = fc.tuple(fc.integer({ min: 1, max: 2000 }), fc.constantFrom(0, 1e-9, 1e-4, 0.02, 1));
  const property = fc.property(fc.array(stretch, { maxLength: 30 }), fc.nat(FRAME - 1), (stretches, shortBy) => {
    const powers = [...frames(50, 0.1), ...stretches.flatMap(([count, power]) => frames(count, power))];
    let position = 0;
    for (const { start, end } of plan(powers, shortBy)) {
      if (start !== position || end - start <= RATE - FRAME || end - start > 30 * RATE) return false;
      position = end;
    }
    return position === powers.length * FRAME - shortBy;
  });
  t.notThrows(() => fc.assert(property, trials(100)));
});

test('speech with pauses is cut only in them, into chunks of 15 seconds or more', (t) => {
  const phrase = fc.tuple(
    fc.integer({ min: 20, max: 400 }),
    fc.integer({ min: 10, max: 80 }),
    fc.integer({ min: 1, max: 9 }),
  );
  const property = fc.property(fc.array(phrase, { minLength: 10, maxLength: 60 }), (phrases) => {
    const powers = phrases.flatMap(([talk, pause, level]) => [...frames(talk, level / 100), ...frames(pause, 1e-6)]);
    const cuts = cutsOf(plan(powers));
    return cuts.every((cut, i) => powers[cut - 1] < 1e-5 && powers[cut] < 1e-5 && cut - (cuts[i - 1] ?? 0) >= 750);
  });
  t.notThrows(() => fc.assert(property, trials(100)));
});

test('a noisy recording is cut between its sentences', async (t) => {
  const spoken = await speech('Pack the black kettle and take it up to the top deck');
  const sentence = spoken.subarray(
    0,
    spoken.findLastIndex((sample) => Math.abs(sample) > 0.01),
  );
  const turn = joined(sentence, silence(0.3));
  const talk = joined(...Array(30).fill(turn));
  const chunks = planChunks(await decode(await audioFile(overlaid(talk, hiss(talk.length / RATE, 0.02)), 'wav')));
  t.true(chunks.length >= 4);
  for (const { start } of chunks.slice(1)) t.true(start % turn.length > sentence.length);
});
