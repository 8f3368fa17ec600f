import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import test from 'ava';
import fc from 'fast-check';
import { encodeFile, encodeStream, openEncoder, OUTPUT_FORMATS } from '../../dist/audio/encoder.js';
import { joined, levelOf, likeness, probe, samplesOf, speech, tone } from '../support/audio.js';
import { decode, near } from '../support/decoding.js';

const RATE = 24_000;
const spoken = await speech('Red. Green. Blue. We walked along the river. The final word is marmalade.', {
  rate: RATE,
});
// It stops at full level, so that a lost ending shows.
const words = joined(spoken, tone(0.1003, 500, { rate: RATE }));
const seconds = words.length / RATE;

const CODECS = { wav: 'pcm_s16le', mp3: 'mp3', ogg: 'opus', aac: 'aac', flac: 'flac' };
const KILOBITS = { mp3: 64, ogg: 32, aac: 64 };
/** The samples of codec delay that a player is not told to skip. */
const DELAYS = { 'streamed mp3': 1105, 'streamed aac': 1024, 'buffered aac': 1024 };

async function* inPieces(samples, size = 2400) {
  for (let start = 0; start < samples.length; start += size) yield samples.subarray(start, start + size);
}

async function collect(chunks) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

const ENCODERS = {
  buffered: async (audio, format) => (await encodeFile(audio, format)).bytes,
  streamed: (audio, format) => collect(encodeStream(audio, format)),
};
const integersOf = (pcm) => new Int16Array(Uint8Array.from(pcm).buffer);

for (const format of OUTPUT_FORMATS) {
  for (const [delivery, encode] of Object.entries(ENCODERS)) {
    test(`${delivery} ${format} holds all of the audio`, async (t) => {
      const bytes = await encode(inPieces(words), format);
      const raw = format === 'pcm';
      const decoded = raw
        ? Float32Array.from(integersOf(bytes), (value) => value / 32768)
        : await samplesOf(bytes, RATE);
      const heard = decoded.subarray(DELAYS[`${delivery} ${format}`] ?? 0);
      t.true(heard.length >= words.length && heard.length <= words.length + (format in KILOBITS ? 1152 : 0));
      if (format in KILOBITS) t.true(likeness(heard, words) > 0.9);
      else t.true(words.every((sample, i) => Math.abs(sample - heard[i]) <= 2 ** -16));
      near(t, levelOf(heard.subarray(words.length - 240, words.length)), levelOf(words.subarray(-240)), 2, 'ending');
      if (!raw) t.like(await probe(bytes), { codec_name: CODECS[format], channels: 1 });
    });

    test(`${delivery} ${format} copes with no audio, and with one sample`, async (t) => {
      await t.notThrowsAsync(encode(inPieces(new Float32Array()), format));
      t.true((await encode(inPieces(Float32Array.of(0.5)), format)).length >= 2);
    });
  }

  test(`streamed ${format} keeps up with its source, and reads no further ahead`, async (t) => {
    let pulled = 0;
    let closed = false;
    async function* endless() {
      try {
        for (; ++pulled;) yield tone(0.2, 300, { rate: RATE });
      } finally {
        closed = true;
      }
    }
    const stream = encodeStream(endless(), format);
    for (let count = 1; count <= 4; count++) {
      t.true((await stream.next()).value.length > 200);
      t.is(pulled, count);
    }
    await stream.return();
    t.true(closed);
  });
}

for (const [format, kilobits] of Object.entries(KILOBITS)) {
  test(`${format} is at ${kilobits} kbps`, async (t) => {
    const talk = await speech('many men were moving along the narrow lane in a long line '.repeat(4), { rate: RATE });
    const file = await encodeFile(inPieces(talk), format);
    near(t, (8 * file.bytes.length) / file.seconds / 1000, kilobits, 0.1 * kilobits);
  });
}

test('buffered WAV has the plain header, with true sizes', async (t) => {
  const file = await encodeFile(inPieces(words), 'wav');
  t.is(file.seconds, seconds);
  t.is(file.bytes.length, 44 + 2 * words.length);
  t.deepEqual(
    [4, 24, 40].map((offset) => file.bytes.readUInt32LE(offset)),
    [file.bytes.length - 8, RATE, 2 * words.length],
  );
});

test('FLAC states its length only when buffered', async (t) => {
  t.is((await probe(await ENCODERS.buffered(inPieces(words), 'flac'))).duration_ts, words.length);
  t.is((await probe(await ENCODERS.streamed(inPieces(words), 'flac'))).duration_ts, undefined);
});

test('buffered MP3 and Ogg play for exactly as long as the audio', async (t) => {
  for (const format of ['mp3', 'ogg']) {
    near(t, (await decode(await ENCODERS.buffered(inPieces(words), format))).seconds, seconds, 1e-6, format);
  }
});

test('samples out of range are clipped', async (t) => {
  const pcm = await ENCODERS.streamed(inPieces(Float32Array.of(1, -1, 1.5, -7, Infinity, -Infinity, NaN)), 'pcm');
  t.deepEqual([...integersOf(pcm)], [32767, -32768, 32767, -32768, 32767, -32768, 0]);
});

test('a file does not depend on how its audio arrived', async (t) => {
  const clip = words.subarray(0, 30_000);
  const size = fc.integer({ min: 50, max: 40_000 });
  const property = fc.asyncProperty(fc.constantFrom(...OUTPUT_FORMATS), size, async (format, pieceSize) => {
    const [one, other] = await Promise.all([pieceSize, 2400].map((n) => ENCODERS.buffered(inPieces(clip, n), format)));
    return one.equals(other);
  });
  await t.notThrowsAsync(fc.assert(property, { seed: 1, numRuns: 30 }));
});

test("an abort, or the source's own error, ends the work", async (t) => {
  const caller = new AbortController();
  const stream = encodeStream(inPieces(words, words.length), 'mp3', { signal: caller.signal });
  await stream.next();
  caller.abort(new Error('hung up'));
  await t.throwsAsync(stream.next(), { message: 'hung up' });

  async function* failing() {
    yield words;
    throw new Error('no more');
  }
  await t.throwsAsync(encodeFile(failing(), 'ogg'), { message: 'no more' });
});

test('misuse of the native encoder is an error', async (t) => {
  t.throws(() => openEncoder(), { message: /string was expected/ });
  await t.throwsAsync(openEncoder('wma', true).finish(), { message: /Unknown audio format/ });
  await t.throwsAsync(openEncoder('mp3', true, { sampleRate: 1234 }).finish(), { message: /open the encoder/ });

  const encoder = openEncoder('aac', true);
  t.throws(() => encoder.write(new Int16Array(4)), { message: /Float32Array/ });
  const writing = encoder.write(words);
  t.throws(() => encoder.finish(), { message: /busy/ });
  encoder.close();
  t.true((await writing).length > 0);
  t.throws(() => encoder.write(words), { message: /ended/ });
});

test('a worker thread may end in the middle of encoding', async (t) => {
  const source = `import(${JSON.stringify(new URL('../../dist/audio/encoder.js', import.meta.url))}).then(async (api) => {
    async function* endless() { for (;;) yield new Float32Array(24000).map(Math.random); }
    for await (const _ of api.encodeStream(endless(), 'mp3')) require('node:worker_threads').parentPort.postMessage(0);
  })`;
  for (let round = 0; round < 3; round++) {
    const worker = new Worker(source, { eval: true });
    await once(worker, 'message');
    t.is(await worker.terminate(), 1);
  }
});
