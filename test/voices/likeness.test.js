import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import ava from 'ava';
import { SYNTHESIS_RATE } from '../../dist/engine/index.js';
import { readSettings } from '../../dist/settings/index.js';
import { Runtime } from '../../dist/runtime/runtime.js';
import { audition, listen } from '../../dist/cloning/audition.js';
import { enrol, openStudio } from '../../dist/cloning/enrolment.js';
import { FOX, GREETING, piecesOf, wholeOf } from '../engine/support/models.js';
import { hiss, joined, overlaid, silence, speech, tone } from '../support/audio.js';
import { temporaryFolder } from '../support/service.js';

const test = ava.serial;

// A machine on which the speaker model could not be downloaded.
const settings = { ...readSettings(), modelsDirectory: temporaryFolder() };
for (const id of ['kokoro-82m-v1', 'pyannote-segmentation-3']) {
  symlinkSync(join(readSettings().modelsDirectory, id), join(settings.modelsDirectory, id));
}
const runtime = new Runtime(settings);
const studio = await openStudio(runtime, {});
const synthesize = (phonemes, voice, speed = 1, job) => studio.synthesizer.synthesize({ phonemes, voice, speed }, job);

const MIX = { shares: ['af_heart', 'af_bella'].map((voice) => ({ voice, timbre: 0.5, manner: 0.5 })) };
const near = (t, actual, expected, tolerance) =>
  t.true(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);

test.after.always(() => runtime.close());

test('pitch and syllables are measured through hum and hiss, and nothing is made of silence', async (t) => {
  for (const hertz of [75, 131, 220, 400]) {
    const vowel = [1, 2, 3, 4, 5].map((harmonic) => tone(0.15, hertz * harmonic, { level: 0.1 })).reduce(overlaid);
    const syllables = joined(...Array(8).fill(joined(silence(0.1), vowel)), silence(1));
    const heard = await listen(studio, overlaid(overlaid(syllables, tone(3, 60, { level: 0.02 })), hiss(3, 0.003)));
    near(t, heard.pitch, hertz, hertz / 50);
    near(t, heard.syllablesPerSecond, 4, 0.4);
    near(t, heard.speechSeconds, 2, 0.2);
  }
  for (const samples of [silence(0), silence(0.01), silence(2), hiss(2, 0.1)]) {
    t.like(await listen(studio, samples), { voicedSeconds: 0, pitch: 0 });
  }
});

test("each of a blend's controls changes what it names, and leaves the rest", async (t) => {
  const hear = (controls) => audition(studio, { ...MIX, ...controls }, 0, 1);
  const plain = await hear({});
  for (const [controls, pitch, length] of [
    [{ pitchLevel: 0.8 }, 0.8, 1],
    [{ pace: 0.8 }, 1, 1.25],
    [{ formants: 0.9 }, 1, 1],
  ]) {
    const heard = await hear(controls);
    near(t, heard.pitch / plain.pitch, pitch, 0.06);
    near(t, heard.speechSeconds / plain.speechSeconds, length, 0.12);
  }
  near(t, (await hear({ pitchRange: 0.5 })).pitchSpread / plain.pitchSpread, 0.5, 0.15);
  // 0 dB up to 3 kHz, and -12 dB from there on.
  const { spectrum } = await hear({ gains: Array.from({ length: 193 }, (_, bin) => (bin < 48 ? 0 : -12)) });
  near(t, spectrum[16] - plain.spectrum[16], 0, 1);
  near(t, spectrum[80] - plain.spectrum[80], -12, 1);
});

test('a coloured blend is the same however it is cut, and does not clip', async (t) => {
  const voice = { ...MIX, formants: 1.07, gains: [24, 24, 24] };
  const pieces = await piecesOf(synthesize(GREETING, voice, 1, { urgency: 'live' }));
  const [streamed, whole] = [joined(...pieces), await wholeOf(synthesize(GREETING, voice))];
  t.true(pieces.length > 1);
  t.is(streamed.length, whole.length);
  t.true(whole.every((sample, at) => Math.abs(sample) < 1 && Math.abs(sample - streamed[at]) < 0.02));
});

test('a phoneme is timed where it sounds', async (t) => {
  const phonemes = 'ə mˈAsən lˈæsO.';
  const hissOf = (samples) => {
    const power = (values) => values.reduce((sum, value) => sum + value ** 2, 0);
    return power(samples.subarray(1).map((sample, at) => sample - samples[at])) / power(samples);
  };
  for (const [voice, speed] of [
    ['af_heart', 1],
    ['am_michael', 0.5],
    ['af_heart', 2],
    [{ ...MIX, formants: 0.86 }, 1],
  ]) {
    const synthesis = synthesize(phonemes, voice, speed);
    const [timing, samples] = [await synthesis.timing, await wholeOf(synthesis)];
    t.is(timing.length, phonemes.length + 1);
    t.true(timing.every((time, at) => time >= (timing[at - 1] ?? 0) && time <= samples.length / SYNTHESIS_RATE + 1e-3));
    const middleOf = (index) => {
      const middle = Math.round(((timing[index] + timing[index + 1]) / 2) * SYNTHESIS_RATE);
      return samples.subarray(middle - 240, middle + 240);
    };
    for (const index of [phonemes.indexOf('s'), phonemes.lastIndexOf('s')]) t.true(hissOf(middleOf(index)) > 1);
    for (const vowel of 'ˈO') t.true(hissOf(middleOf(phonemes.lastIndexOf(vowel))) < 0.5);
  }
});

test('a blend that makes no sense is refused with its cause', async (t) => {
  for (const [controls, message] of [
    [{ shares: [] }, /voice/],
    [{ shares: [{ voice: 'af_heart', timbre: NaN, manner: 1 }] }, /share/],
    [{ pitchLevel: 0 }, /pitch/],
    [{ formants: NaN }, /formants/],
    [{ gains: [0, Infinity] }, /gain/],
  ]) {
    await t.throwsAsync(wholeOf(synthesize(GREETING, { ...MIX, ...controls })), { message });
  }
});

test('without the speaker model, a voice takes the pitch of its recording and says what it lacks', async (t) => {
  const samples = await speech(`${FOX.text} ${FOX.text}`);
  const { blend, warning } = await enrol(runtime, samples, { language: 'en-GB', job: {} });
  t.regex(warning, /speaker model/);
  t.true(blend.shares.every(({ voice, manner }) => manner === 0 || voice.startsWith('bm_')));
  near(t, (await audition(studio, blend, 4, 1)).pitch / (await listen(studio, samples)).pitch, 1, 0.1);
});
