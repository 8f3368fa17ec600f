import test from 'ava';
import fc from 'fast-check';
import { UPLOAD_EXTENSIONS } from '../../dist/audio/containers.js';
import { AudioError } from '../../dist/audio/decoder.js';
import { audioFile, hiss, joined, likeness, overlaid, RATE, speech } from '../support/audio.js';
import { decode, near, refused } from '../support/decoding.js';
import { trials } from '../support/trials.js';

const SECONDS = 40;
const sentence = await speech('A stitch in time saves nine, but a rolling stone gathers no moss.');
// The hiss evens out the bit rate, so that a share of the bytes is about that share of the time.
const words = overlaid(hiss(SECONDS, 0.01), joined(...Array(12).fill(sentence)));
const OPTIONS = { m4a: ['-movflags', 'faststart'], webm: ['-cluster_time_limit', 1000] };
const files = {};
for (const name of UPLOAD_EXTENSIONS) files[name] = await audioFile(words, name, { args: OPTIONS[name] });

const FILLERS = { zeros: Buffer.alloc(1), noise: Buffer.from(Uint8Array.from(hiss(30, 2 ** 20))) };
const at = (bytes, share) => Math.round(bytes.length * share);
const overwritten = (bytes, from, to, filler) => Buffer.from(bytes).fill(filler, at(bytes, from), at(bytes, to));
const ending = (samples) => samples.subarray(30 * RATE, 39 * RATE);

for (const extension of UPLOAD_EXTENSIONS.filter((name) => name !== 'wav')) {
  for (const [name, filler] of Object.entries(FILLERS)) {
    test(`${extension} with a patch of ${name} keeps what follows in its place`, async (t) => {
      const audio = await decode(overwritten(files[extension], 0.4, 0.42, filler));
      near(t, audio.seconds, SECONDS, 0.1, 'length');
      // Ogg loses whole pages, and WebM the rest of a cluster.
      t.true(audio.lostSeconds > 0.5 && audio.lostSeconds < 3.2, `lost ${audio.lostSeconds}`);
      // WebM counts time in whole milliseconds.
      const shifts = Array.from({ length: 33 }, (_, i) => i - 16);
      const shifted = (shift) => audio.samples.subarray(30 * RATE + shift, 39 * RATE + shift);
      t.true(shifts.some((shift) => likeness(shifted(shift), ending(words)) > 0.9));
    });

    test(`${extension} with a third replaced by ${name} is refused`, async (t) => {
      await refused(t, 'damaged', overwritten(files[extension], 0.3, 0.63, filler));
    });
  }
}

for (const extension of ['wav', 'mp3', 'm4a', 'flac', 'webm']) {
  test(`${extension} that is cut short reports what is missing`, async (t) => {
    const bytes = files[extension];
    const audio = await decode(bytes.subarray(0, at(bytes, 0.95)));
    near(t, audio.lostSeconds, 2, 0.5, 'loss');
    near(t, audio.seconds + audio.lostSeconds, SECONDS, 0.15, 'length');
    t.regex((await refused(t, 'damaged', bytes.subarray(0, at(bytes, 0.5)))).message, /of its 40\.\d seconds/);
  });
}

for (const extension of ['ogg', 'opus']) {
  test(`${extension} states no length, so a cut shows only inside a page`, async (t) => {
    const bytes = files[extension];
    const page = bytes.indexOf('OggS', at(bytes, 0.5));
    const inside = await decode(bytes.subarray(0, page + 500));
    near(t, inside.seconds, SECONDS / 2, 2);
    near(t, inside.lostSeconds, 1, 0.3, 'loss');
    t.like(await decode(bytes.subarray(0, page)), { seconds: inside.seconds, lostSeconds: 0 });
    t.is((await decode(bytes)).lostSeconds, 0);
  });
}

test('an M4A that has lost its index is unreadable', async (t) => {
  const bytes = await audioFile(sentence, 'm4a');
  t.regex((await refused(t, 'unreadable', bytes.subarray(0, at(bytes, 0.8)))).message, /index/);
});

test('any corruption gives sound samples or a refusal, and never ends the child', async (t) => {
  const clips = await Promise.all(UPLOAD_EXTENSIONS.map((name) => audioFile(sentence.subarray(0, RATE), name)));
  const edit = fc.tuple(fc.oneof(fc.nat(120), fc.nat()), fc.nat(255));
  const property = fc.asyncProperty(
    fc.constantFrom(...clips),
    fc.array(edit, { maxLength: 12 }),
    fc.option(fc.nat(), { freq: 2 }),
    async (clip, edits, cut) => {
      const bytes = Buffer.from(clip).subarray(0, cut === null ? undefined : cut % clip.length);
      for (const [position, value] of edits) bytes[position % bytes.length] = value;
      try {
        const { samples, seconds } = await decode(bytes, { maxSeconds: 20 });
        return Math.abs(samples.length - seconds * RATE) <= 2 && samples.every((sample) => Math.abs(sample) <= 1);
      } catch (error) {
        if (error instanceof AudioError && error.cause === undefined) return true;
        throw error;
      }
    },
  );
  await t.notThrowsAsync(fc.assert(property, trials(1000)));
});
