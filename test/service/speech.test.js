import test from 'ava';
import { NO_BILL } from '../../dist/admission/bill.js';
import { createCapacity } from '../../dist/admission/capacity.js';
import { Ticket } from '../../dist/admission/ticket.js';
import { encodeFile } from '../../dist/audio/encoder.js';
import { readSettings } from '../../dist/settings/index.js';
import { Runtime } from '../../dist/runtime/runtime.js';
import { speak } from '../../dist/speech/speak.js';
import { transcribe } from '../../dist/transcription/transcribe.js';
import { audioFile, joined, speech } from '../support/audio.js';
import { until } from '../support/service.js';

const CALLER = { keyId: 'key', organisationId: 'organisation' };
const settings = readSettings({ ...process.env, SYRINX_STALL_SECONDS: '0.5', SYRINX_QUEUE_LIVE_SECONDS: '0.001' });
const runtime = new Runtime(settings);
const capacity = createCapacity(settings);

function withTicket(work) {
  const ticket = new Ticket(CALLER, capacity, NO_BILL);
  return work(ticket).finally(() => ticket.close());
}

test.before(async () => {
  for (const task of ['tts', 'stt']) await runtime.load(runtime.catalogue.choose(task));
});
test.after.always(() => runtime.close());

const stream = (ticket, text) => speak(runtime, ticket, { text, voice: 'af_heart', live: true });

test.serial('a stream whose reader stalls gives up its place', async (t) => {
  const another = () => withTicket((ticket) => stream(ticket, 'Hi.'));
  await withTicket(async (ticket) => {
    const audio = await stream(ticket, 'Nobody is listening to this. '.repeat(50));
    await audio[Symbol.asyncIterator]().next();
    await t.throwsAsync(another, { code: 'service_unavailable' });
    await until(() => ticket.signal.aborted);
    await t.notThrowsAsync(another);
  });
});

test.serial('words are timed from the start of the file, in every chunk', async (t) => {
  const phrase = [];
  await withTicket(async (ticket) => {
    for await (const samples of await stream(ticket, 'Here is the marker.')) phrase.push(...samples);
  });
  const starts = [1, 21, 41, 61, 81];
  const samples = new Float32Array(85 * 24_000);
  for (const start of starts) samples.set(phrase, start * 24_000);
  const { bytes } = await encodeFile([samples], 'wav');

  const { words } = await withTicket((ticket) => transcribe(runtime, ticket, { file: bytes }));
  const openers = words.filter(({ text }) => /^ h/i.test(text));
  t.deepEqual(
    openers.map(({ start }) => Math.round(start)),
    starts,
  );
});

for (const model of ['parakeet-0.6b-v3', 'whisper-small-v1']) {
  test.serial(`${model}: a long transcription stops when its caller leaves`, async (t) => {
    const phrase = await speech('The night train to the coast leaves from the second platform.');
    const file = await audioFile(joined(...Array(24).fill(phrase)), 'wav');
    const reports = [];
    const leaving = (ticket) => (fraction) => (reports.push(fraction), ticket.close());
    const request = (ticket) =>
      transcribe(runtime, ticket, { file, model, features: ['diarize'], onProgress: leaving(ticket) });
    t.is((await withTicket(request).catch((error) => error)).name, 'AbortError');
    // Had any chunk gone on, it would have ended before this one.
    const next = await audioFile(joined(...Array(8).fill(phrase)), 'wav');
    await withTicket((ticket) => transcribe(runtime, ticket, { file: next, model }));
    t.is(reports.length, 1);
  });
}
