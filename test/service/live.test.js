import { Readable } from 'node:stream';
import test from 'ava';
import fc from 'fast-check';
import { RealtimeItems } from '../../dist/adapters/openai/realtime-items.js';
import { encodeEvent, readEvents } from '../../dist/adapters/wyoming/events.js';
import { openPcmDecoder } from '../../dist/audio/pcm.js';
import { CONTEXT_SECONDS, Endpointer } from '../../dist/live/endpointer.js';
import { SteadyLanguage } from '../../dist/live/steady-language.js';
import { Tape } from '../../dist/live/tape.js';
import { TurnText } from '../../dist/live/turn-text.js';
import { readSettings } from '../../dist/settings/index.js';
import { audioFile, ffmpeg, joined, levelOf, likeness, tone } from '../support/audio.js';
import { piecesOf } from '../support/sockets.js';
import { trials } from '../support/trials.js';

const holds = (t, property) => t.notThrowsAsync(async () => fc.assert(property, trials(100)));

test('speech is cut at exactly the long silences, however often the segmenter looks', async (t) => {
  const tenths = (min, max) => fc.integer({ min, max }).map((count) => count / 10);
  const stretches = fc.array(fc.tuple(tenths(1, 12), tenths(2, 40)), { minLength: 1, maxLength: 12 });
  const property = fc.property(stretches, fc.array(tenths(0, 30), { minLength: 1 }), (pairs, lateness) => {
    const spans = [];
    const expected = [];
    let now = 0;
    for (const [gap, length] of pairs) {
      const span = { start: now + gap, end: (now += gap + length) };
      if (spans.push(span) > 1 && gap < 0.55) expected.pop();
      else expected.push({ kind: 'start', at: span.start });
      expected.push({ kind: 'end', at: span.end });
    }
    const endpointer = new Endpointer(0.55);
    const edges = [];
    for (let seen = 0, look = 0; seen < now + 1; look++) {
      const from = seen - CONTEXT_SECONDS;
      seen = endpointer.nextLook(seen) + lateness[look % lateness.length];
      const inView = spans.map(({ start, end }) => ({ start: Math.max(start, from), end: Math.min(end, seen) }));
      edges.push(
        ...endpointer.observe(
          inView.filter(({ start, end }) => end > start),
          seen,
        ),
      );
    }
    t.deepEqual(edges, expected);
  });
  await holds(t, property);
});

test('a tape gives back what was put on it, and earlier views stay as they were', async (t) => {
  const steps = fc.array(fc.tuple(fc.nat(3000), fc.nat(4000)), { maxLength: 20 });
  const property = fc.property(steps, (sizes) => {
    const tape = new Tape();
    let count = 0;
    const views = sizes.map(([added, kept]) => {
      tape.append(Float32Array.from({ length: added }, () => count++));
      tape.forgetBefore((count - kept) / 16_000);
      return { last: count, view: tape.slice(0, Infinity) };
    });
    return views.every(({ last, view }) => view.every((sample, index) => sample === last - view.length + index));
  });
  await holds(t, property);
});

test("a turn's text comes out whole and in whole words, however it was cut", async (t) => {
  const text = 'Dr. Lee paid $3.50 for it. Really? Yes: twice! The rest has no end';
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 30 }), fc.nat(5), async (size, readEvery) => {
    const turn = new TurnText({ maxCharacters: 100, idleSeconds: 60 });
    const passages = [];
    const read = async () => {
      for (let part = await turn.next(); part; part = await turn.next()) passages.push(part.text);
    };
    const reading = read();
    for (let start = 0; start < text.length; start += size) {
      turn.add(text.slice(start, start + size), { delayMs: 5000 });
      if (start % (readEvery + 1) === 0) await new Promise(setImmediate);
    }
    turn.end();
    await reading;
    return passages.join('') === text && passages.slice(0, -1).every((passage) => /(it\.|\?|!) $/.test(passage));
  });
  await holds(t, property);
});

test('a short utterance keeps the language of the session, and a long one may change it', (t) => {
  const steady = new SteadyLanguage();
  const utterances = [
    ['Okay.', 'en', 1],
    ['Quisiera reservar una mesa para dos.', 'es', 2.5],
    ['No.', 'en', 1],
    ['Sì, va bene, grazie mille a lei.', 'it', 2],
    ['Can we go on in English from here, please?', 'en', 4],
    ['Ja.', 'de', 1],
  ];
  const reported = utterances.map(([text, language, seconds]) => steady.settle({ text, language }, seconds));
  t.deepEqual(reported, ['en', 'es', 'es', 'es', 'en', 'en']);
});

test('Realtime deltas hold only words that two results agree on', (t) => {
  const deltas = [];
  const items = new RealtimeItems(({ delta }) => delta && deltas.push(delta));
  const words = (text) => text.split(' ').map((word) => ({ text: ` ${word}`, start: 0, end: 0 }));
  for (const text of ['I scream.', 'Ice cream is.', 'Ice cream is very', 'Ice cream is very cold.'])
    items.partial(words(text));
  items.heard({ words: words('Ice cream is very cold.'), language: 'en', start: 0, end: 1 });
  t.deepEqual(deltas, ['Ice cream', ' is very', ' cold.']);
});

test('Wyoming events survive any cutting of the stream', async (t) => {
  const event = fc.record(
    {
      type: fc.string(),
      data: fc.record({ text: fc.string({ unit: 'grapheme' }) }, { noNullPrototype: true }),
      payload: fc.uint8Array().map(Buffer.from),
    },
    { noNullPrototype: true },
  );
  const property = fc.asyncProperty(fc.array(event), fc.integer({ min: 1, max: 200 }), async (events, size) => {
    const stream = Readable.from(piecesOf(Buffer.concat(events.map(encodeEvent)), size));
    t.deepEqual(await Readable.from(readEvents(stream)).toArray(), events);
  });
  await holds(t, property);
});

async function decode(bytes, format, size) {
  const decoder = openPcmDecoder(format);
  const pieces = [];
  for (const piece of piecesOf(bytes, size)) pieces.push(await decoder.write(piece));
  return joined(...pieces);
}

test('bare samples of every encoding decode to the same sound, cut anywhere', async (t) => {
  const sound = tone(0.25, 440);
  const input = await audioFile([sound, sound], 'wav');
  const formats = { u8: 11_025, s16le: 44_100, s24le: 48_000, s32le: 96_000, f32le: 22_050, mulaw: 8000, alaw: 8000 };
  for (const [name, sampleRate] of Object.entries(formats)) {
    const bytes = await ffmpeg(['-i', 'pipe:0', '-ar', sampleRate, '-f', name], { input, piped: true });
    const heard = await decode(bytes, { encoding: `pcm_${name}`, sampleRate, channels: 2 }, 1001);
    t.true(sound.length - heard.length < 64 && likeness(heard, sound) > 0.99, name);
    t.true(Math.abs(levelOf(heard) - levelOf(sound)) < 0.2, name);
  }
});

test('half floats are read, and floats that are no sound are made harmless', async (t) => {
  const at16k = async (encoding, values) => [
    ...(await decode(Buffer.from(values.buffer), { encoding, sampleRate: 16_000, channels: 1 }, 3)),
  ];
  t.deepEqual(await at16k('pcm_f16le', Uint16Array.of(0x3800, 0xb400, 0, 1, 0x7c00)), [0.5, -0.25, 0, 2 ** -24, 1]);
  t.deepEqual(await at16k('pcm_f32le', Float32Array.of(NaN, -Infinity, 7, 0.5)), [0, -1, 1, 0.5]);
});

test('settings that work only together are refused apart', (t) => {
  t.throws(() => readSettings({ SYRINX_TLS_PORT: '8443' }), {
    message: /SYRINX_TLS_CERT_FILE and SYRINX_TLS_KEY_FILE/,
  });
  t.throws(() => readSettings({ SYRINX_CORS_ORIGINS: 'example.com' }), { message: /origins such as/ });
  const secret = 'syx_live_0123';
  const error = t.throws(() => readSettings({ SYRINX_WYOMING_PORT: '10300', SYRINX_WYOMING_KEY: secret }));
  t.false(error.message.includes(secret));
  t.like(readSettings({}), { tls: undefined, wyoming: undefined });
});
