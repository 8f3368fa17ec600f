import test from 'ava';
import { UPLOAD_EXTENSIONS } from '../../dist/audio/containers.js';
import { amplified, audioFile, hiss, joined, overlaid, samplesOf, silence } from '../support/audio.js';
import { corpusFiles, hasCorpus } from '../support/corpus.js';
import { Service } from '../support/service.js';
import { wordsOf } from '../support/words.js';

const FIRST = 'Please bring the yellow folder to the meeting room before lunch.';
const SECOND = 'My brother painted the garden fence last weekend.';
let service;
let first;
let second;
let firstSamples;
let secondSamples;

test.before(async () => {
  service = await Service.start();
  first = await service.say(FIRST);
  second = await service.say(SECOND, { voice_id: 'bm_george' });
  firstSamples = await samplesOf(first);
  secondSamples = await samplesOf(second);
});
test.after.always(() => service?.stop());

async function assertHears(t, bytes, name, expected) {
  const transcript = await service.hear(bytes, { name });
  t.deepEqual(wordsOf(transcript.text), wordsOf(expected));
  return transcript;
}

const secondsOf = (wav) => (wav.length - wav.indexOf('data') - 8) / 48_000;

function wavOf(pcm) {
  const wav = Buffer.concat([first.subarray(0, first.indexOf('data') + 8), pcm]);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.writeUInt32LE(pcm.length, wav.length - pcm.length - 4);
  return wav;
}

test.serial('silence has no words, and its true length', async (t) => {
  t.like(await service.hear(wavOf(Buffer.alloc(5 * 48_000))), {
    text: '',
    duration_s: 5,
    language: 'und',
    confidence: 0,
  });
});

test.serial("a browser's WebM with no duration", async (t) => {
  const file = await audioFile(firstSamples, 'webm', { piped: true });
  const { duration_s } = await assertHears(t, file, 'a.webm', FIRST);
  t.true(Math.abs(duration_s - secondsOf(first)) < 0.05);
});

test.serial("Safari's fragmented MP4", async (t) => {
  const file = await audioFile(firstSamples, 'm4a', {
    args: ['-movflags', 'empty_moov', '-frag_duration', 500_000],
    piped: true,
  });
  await assertHears(t, file, 'a.m4a', FIRST);
});

test.serial('45 s of stereo M4A with its index last', async (t) => {
  const mono = joined(firstSamples, silence(41 - secondsOf(first)), secondSamples);
  const file = await audioFile([mono, mono], 'm4a', { args: ['-ar', 44_100] });
  t.true(file.lastIndexOf('moov') > file.indexOf('mdat'));
  await assertHears(t, file, 'a.m4a', `${FIRST} ${SECOND}`);
});

test.serial('a WAV with placeholder sizes counts at its true length', async (t) => {
  const file = Buffer.from(first);
  for (const offset of [4, file.indexOf('data') + 4]) file.writeUInt32LE(0xffffffff, offset);
  t.is((await assertHears(t, file, 'a.wav', FIRST)).duration_s, secondsOf(first));
});

test.serial('stereo in opposite phase', async (t) => {
  await assertHears(t, await audioFile([firstSamples, firstSamples.map((sample) => -sample)], 'wav'), 'a.wav', FIRST);
});

test.serial('a call with a speaker on each channel, one of them 20 dB quieter', async (t) => {
  const right = joined(silence(secondsOf(first) + 0.3), amplified(secondSamples, -20));
  await assertHears(t, await audioFile([firstSamples, right], 'wav'), 'a.wav', `${FIRST} ${SECOND}`);
});

test.serial('audio over 30 s is stitched in order, with no word lost or doubled', async (t) => {
  const turns = Array.from({ length: 22 }, (_, index) =>
    index % 3 === 0 ? [secondSamples, SECOND] : [firstSamples, FIRST],
  );
  const file = await audioFile(joined(...turns.map(([samples]) => samples)), 'flac');
  const { duration_s } = await assertHears(t, file, 'a.flac', turns.map(([, text]) => text).join(' '));
  t.true(duration_s > 60);
});

test.serial('a little damage is reported in a header, a lot gets 422, and the next request is unharmed', async (t) => {
  const file = await audioFile(overlaid(joined(firstSamples, silence(12), secondSamples), hiss(25, 0.001)), 'flac');
  const damaged = (from, to) =>
    Buffer.from(file).fill(0x55, Math.round(file.length * from), Math.round(file.length * to));

  const response = await service.stt(damaged(0.5, 0.52), { name: 'a.flac' });
  t.deepEqual(wordsOf((await response.json()).text), wordsOf(`${FIRST} ${SECOND}`));
  const lost = Number(response.headers.get('x-audio-lost-s'));
  t.true(lost > 0 && lost < 2, `${lost} s lost`);

  for (const bytes of [damaged(0.2, 0.8), file.subarray(0, 30)]) {
    const refusal = await service.stt(bytes, { name: 'a.flac' });
    t.is(refusal.status, 422);
    t.like(await refusal.json(), { error: { code: 'model_rejected' } });
  }
  await assertHears(t, first, 'a.wav', FIRST);
});

test.serial("a broken request's options do not reach the next", async (t) => {
  const { text, confidence } = await service.hear(first);
  t.is((await service.stt(first.subarray(0, 20), { language: 'de', diarize: 'true' })).status, 422);
  t.like(await service.hear(first), { text, confidence, language: 'en', warnings: undefined });
});

test.serial('a request gives the same result beside others as alone', async (t) => {
  const hush = await audioFile(hiss(1, 0.0005), 'wav');
  const { text, confidence } = await service.hear(first);
  const [, heard, spoken] = await Promise.all([
    service.hear(hush),
    service.hear(first),
    service.say(FIRST),
    service.hear(second),
    service.say('Hello.', { voice_id: 'am_adam', stream: true }),
  ]);
  t.like(heard, { text, confidence });
  t.true(spoken.equals(first));
});

test.serial('300 words without punctuation are all spoken, in order', async (t) => {
  const people = ['farmer', 'teacher', 'doctor', 'captain', 'student', 'driver'];
  const things = ['basket', 'letter', 'blanket', 'bottle', 'camera'];
  const clauses = people.flatMap((person) =>
    things.map((thing) => `the ${person} carried a ${thing} across the river and then`),
  );
  const text = `${clauses.join(' ')} they reached the lighthouse`;
  await assertHears(t, await service.say(text), 'a.wav', text);
});

test.serial('speech starts at once, and has no click at a join or at its end', async (t) => {
  const text = 'Red. Green. Blue.';
  const pcm = await service.say(text, { output_format: 'pcm' });
  t.true((await service.say(text)).subarray(-pcm.length).equals(pcm));
  await assertHears(t, wavOf(pcm), 'a.wav', text);

  const streams = ['wav', 'pcm'].map((format) => service.say(text, { output_format: format, stream: true }));
  for (const bytes of [pcm, ...(await Promise.all(streams))]) {
    t.is(bytes.length, pcm.length);
    t.false(bytes.includes('RIFF'));
    const samples = new Int16Array(Uint8Array.from(bytes).buffer);
    t.true(samples.findIndex((sample) => Math.abs(sample) > 300) < 0.15 * 24_000);
    // Sentences are joined by digital silence, so a click is a step into or out of it.
    const isSilent = (from, to) => samples.subarray(Math.max(0, from), to).every((sample) => sample === 0);
    const edges = samples.filter(
      (sample, at) => sample !== 0 && (isSilent(at - 480, at) || isSilent(at + 1, at + 481)),
    );
    t.true(edges.length >= 6);
    t.true(
      edges.every((sample) => Math.abs(sample) < 200),
      `steps of ${edges.join(', ')}`,
    );
    t.is(samples.at(-1), 0);
  }
});

for (const format of ['wav', 'mp3', 'ogg', 'aac', 'flac', 'pcm']) {
  test.serial(`the last word is whole in ${format}, buffered and streamed`, async (t) => {
    const text = 'The final word is marmalade.';
    const expectedSeconds = secondsOf(await service.say(text));
    for (const stream of [false, true]) {
      const bytes = await service.say(text, { output_format: format, stream });
      const isRaw = format === 'pcm' || (format === 'wav' && stream);
      const wav = isRaw ? wavOf(bytes) : await audioFile(await samplesOf(bytes), 'wav');
      const padding = (await assertHears(t, wav, 'a.wav', text)).duration_s - expectedSeconds;
      t.true(
        padding > -0.001 && padding < (format === 'mp3' || format === 'aac' ? 0.1 : 0.021),
        `${padding} s of padding`,
      );
    }
  });
}

const withCorpus = hasCorpus ? test.serial : test.skip;

withCorpus('every format sample with an accepted extension has its listed length', async (t) => {
  const accepted = corpusFiles('formats').filter(({ name }) => UPLOAD_EXTENSIONS.includes(name.split('.').at(-1)));
  for (const { name, seconds, bytes } of accepted) {
    const { duration_s } = await service.hear(bytes, { name });
    t.true(Math.abs(duration_s - seconds) <= 0.03, `${name}: ${duration_s} s, listed as ${seconds} s`);
  }
});
