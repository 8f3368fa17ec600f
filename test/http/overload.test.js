import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import test from 'ava';
import { Service } from '../support/service.js';

const LONG_TEXT = 'The ferry leaves the harbour at dawn and returns before dark. '.repeat(160);
let service;
let speech;

// Bounds this low admit one request of each kind at a time.
test.before(async () => {
  service = await Service.start({
    SYRINX_QUEUE_LIVE_SECONDS: '0.001',
    SYRINX_QUEUE_SHORT_SECONDS: '0.001',
    SYRINX_QUEUE_BULK_SECONDS: '0.001',
    SYRINX_UPLOAD_MEMORY_MB: '0.001',
    SYRINX_STALL_SECONDS: '3',
  });
  speech = await service.say('Good evening.');
});
test.beforeEach(() => (service.log.length = 0));
test.after.always(() => service?.stop());

const hangUpLogged = () => service.logged(({ code }) => code === 'connection_closed');

async function assertBusy(t, response) {
  t.is(response.status, 503);
  t.regex(response.headers.get('retry-after'), /^[1-9]\d*$/);
  t.like(await response.json(), { error: { code: 'service_unavailable' } });
}

/** Sends the head of an upload. */
function announceUpload(bytes) {
  const headers = {
    authorization: `Bearer ${service.key}`,
    expect: '100-continue',
    'content-type': 'multipart/form-data; boundary=edge',
    'content-length': bytes,
  };
  return request(`${service.url}/v1/stt`, { method: 'POST', headers }).on('error', () => undefined);
}

/** Resolves once the service has made room for the upload. */
async function startUpload() {
  const upload = announceUpload(1_000_000);
  await once(upload, 'continue');
  return upload;
}

test.serial('a full live queue refuses streams alone, until its caller hangs up', async (t) => {
  const stream = await service.tts({ text: LONG_TEXT, stream: true, speed: 0.5 });
  t.is(stream.status, 200);
  await assertBusy(t, await service.tts({ text: 'Hi.', stream: true }));
  t.truthy(await service.say('Hi.'));

  await stream.body.cancel();
  await hangUpLogged();
  t.truthy(await service.say('Hi.', { stream: true }));
});

test.serial('bulk work locks out only bulk work, and a hang-up frees its place', async (t) => {
  // The second round would have both requests refused if the first had leaked.
  for (let round = 0; round < 2; round++) {
    service.log.length = 0;
    const caller = new AbortController();
    const pair = [0, 1].map(() => service.tts({ text: LONG_TEXT, speed: 0.5 }, { signal: caller.signal }));
    await assertBusy(t, await Promise.race(pair));
    t.truthy(await service.say('Hi.', { stream: true }));
    t.truthy(await service.hear(speech));

    caller.abort();
    const outcomes = await Promise.allSettled(pair);
    t.deepEqual(outcomes.map(({ status }) => status).sort(), ['fulfilled', 'rejected']);
    await hangUpLogged();
  }
});

test.serial('an upload whose queue is full is refused before it is read', async (t) => {
  const caller = new AbortController();
  const pair = [0, 1].map(() => service.tts({ text: LONG_TEXT, speed: 0.5 }, { signal: caller.signal }));
  await assertBusy(t, await Promise.race(pair));
  // However dense, this is over two minutes of audio.
  const upload = announceUpload(50 * 2 ** 20).on('continue', () => t.fail('The upload was asked for.'));
  t.regex((await json((await once(upload, 'response'))[0])).error.message, /queue for bulk/);
  upload.destroy();

  caller.abort();
  await Promise.allSettled(pair);
  await hangUpLogged();
});

test.serial('uploads in flight are bounded, and a dropped one frees its memory', async (t) => {
  const upload = await startUpload();
  await assertBusy(t, await service.stt(speech));
  upload.destroy();
  await hangUpLogged();
  t.truthy(await service.hear(speech));
});

test.serial('an upload that stalls is refused, and frees its memory', async (t) => {
  const upload = await startUpload();
  t.is((await once(upload, 'response'))[0].statusCode, 408);
  t.truthy(await service.hear(speech));
  upload.destroy();
});

test.serial('a hang-up during a long transcription frees its memory', async (t) => {
  const caller = new AbortController();
  const long = Buffer.concat([speech, ...Array(600).fill(speech.subarray(-40_000))]);
  for (const offset of [4, long.indexOf('data') + 4]) long.writeUInt32LE(0xffffffff, offset);
  const pair = [0, 1].map(() => service.stt(long, {}, { signal: caller.signal }));
  await assertBusy(t, await Promise.race(pair));
  await service.say('This sentence gives the upload time to reach the engine.', { stream: true });

  caller.abort();
  await Promise.allSettled(pair);
  await hangUpLogged();
  t.truthy(await service.hear(speech));
});

test.serial('refused requests hold nothing, and are not logged as our errors', async (t) => {
  t.is((await service.stt(speech, { name: 'a.mp3' })).status, 415);
  t.is((await service.tts({ text: '明日は雨です。' })).status, 422);
  t.truthy(await service.hear(await service.say('Hi.')));
  t.false(service.log.some(({ err }) => err));
});
