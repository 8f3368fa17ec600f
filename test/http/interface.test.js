import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json, text as readText } from 'node:stream/consumers';
import test from 'ava';
import fc from 'fast-check';
import { silentFile } from '../support/audio.js';
import { Service, syrinx } from '../support/service.js';
import { trials } from '../support/trials.js';
import { wordsOf } from '../support/words.js';

const SENTENCE = 'The morning train was late again.';
const MB = 2 ** 20;
let service;
let speech;

test.before(async () => {
  service = await Service.start();
  speech = await service.say(SENTENCE);
});
test.after.always(() => service?.stop());

async function assertError(t, pending, status, code, message = /./) {
  const response = await pending;
  const body = await response.json();
  t.is(response.status, status, JSON.stringify(body));
  t.deepEqual(body, { error: { code, message: body.error.message, request_id: response.headers.get('x-request-id') } });
  t.regex(body.error.message, message);
}

async function assertDetail(t, pending, ...locations) {
  const response = await pending;
  const body = await response.json();
  t.is(response.status, 422);
  t.deepEqual(Object.keys(body), ['detail']);
  t.deepEqual(
    body.detail.map(({ loc }) => loc.join('.')),
    locations,
  );
  t.true(body.detail.every(({ msg, type }) => typeof msg === 'string' && typeof type === 'string'));
}

const postTts = (body, type = 'application/json') => service.tts({}, { body, headers: { 'content-type': type } });

const FORM_TYPE = 'multipart/form-data; boundary=edge';
const formWith = (file, disposition = 'name="file"; filename="a.wav"') =>
  Buffer.concat([
    Buffer.from(`--edge\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n`),
    file,
    Buffer.from('\r\n--edge--\r\n'),
  ]);
const postStt = (body, type = FORM_TYPE) =>
  service.fetch('/v1/stt', { method: 'POST', body, headers: { 'content-type': type }, duplex: 'half' });

test.serial('the health routes need no key', async (t) => {
  for (const path of ['/health/live', '/health/ready']) t.is((await fetch(service.url + path)).status, 200);
});

test.serial('5: every other route refuses a missing, malformed or unknown key', async (t) => {
  for (const route of ['GET /v1/models', 'GET /v1/voices', 'POST /v1/tts', 'POST /v1/stt']) {
    const [method, path] = route.split(' ');
    const send = (authorization) => service.fetch(path, { method, headers: { authorization } });
    await assertError(t, fetch(service.url + path, { method }), 401, 'unauthorized');
    await assertError(t, send(service.key), 401, 'unauthorized', /Bearer/);
    await assertError(t, send('Bearer sk-123'), 401, 'unauthorized', /start with syx_live_/);
    await assertError(t, send(`Bearer Bearer ${service.key}`), 401, 'unauthorized', /start with syx_live_/);
    await assertError(t, send(`Bearer ${service.key}0`), 401, 'unauthorized');
  }
});

test.serial('5: a key from the command line works at once, with the scheme in any case', async (t) => {
  const { stdout } = await syrinx(['keys', 'create', '--name', 'ci'], {
    settings: { SYRINX_DATA_DIR: service.dataFolder },
  });
  t.is((await service.fetch('/v1/models', { headers: { authorization: `bearer ${stdout.trim()}` } })).status, 200);
});

test.serial('an unknown route or method gets the envelope', async (t) => {
  await assertError(t, service.fetch('/v1/nothing'), 404, 'not_found');
  t.regex((await (await service.fetch('/v1/v1/models')).json()).error.message, /"\/v1\/v1\/models"/);
  await assertError(t, service.fetch('/v1/tts'), 405, 'method_not_allowed', /POST/);
});

test.serial(
  '2.9, 4.4: the model list has the SDK shape, the catalogue columns and a default for each task',
  async (t) => {
    const { object, data } = await (await service.fetch('/v1/models')).json();
    t.is(object, 'list');
    t.like(data, [
      { id: 'kokoro-82m-v1', object: 'model', task: 'tts', default: true, unit: 'audio minute' },
      { id: 'parakeet-0.6b-v3', object: 'model', task: 'stt', default: true, unit: 'audio minute' },
    ]);
    t.true(data.every((model) => Number.isInteger(model.created) && model.name && model.best_for));
    const isPriced = ({ id, price }) => (['piper-v1', 'whisper-small-v1'].includes(id) ? price === 'Free' : price > 0);
    t.true(data.every(isPriced));
  },
);

test.serial("4.3: every listed voice speaks, and no two of Kokoro's alike", async (t) => {
  const { data } = await (await service.fetch('/v1/voices')).json();
  const sounds = new Set();
  // Aliases sound as the voices that they stand for.
  const kokoro = data.filter(({ model }) => model === 'kokoro-82m-v1');
  for (const { id } of kokoro) sounds.add((await service.say('1.', { voice_id: id })).toString('base64'));
  t.is(sounds.size, kokoro.filter(({ kind }) => kind === 'library').length);
  t.true(sounds.size >= 28);
});

test.serial('2.2, 2.3: buffered speech is a WAV with true sizes, and carries its metrics', async (t) => {
  const response = await service.tts({ text: 'Hello there.' });
  const wav = Buffer.from(await response.arrayBuffer());
  const data = wav.indexOf('data');
  t.is(wav.readUInt32LE(4), wav.length - 8);
  t.is(wav.readUInt32LE(data + 4), wav.length - data - 8);
  t.is(Number(response.headers.get('content-length')), wav.length);
  t.is(Math.round(response.headers.get('x-duration-s') * 24_000), wav.readUInt32LE(data + 4) / 2);
  t.regex(response.headers.get('x-latency-ms'), /^\d+$/);
  t.regex(response.headers.get('x-request-id'), /^req_/);
});

const TYPES = { wav: 'wav', mp3: 'mpeg', ogg: 'ogg', aac: 'aac', flac: 'flac', pcm: 'pcm' };
for (const [format, subtype] of Object.entries(TYPES)) {
  test.serial(`2.2, 2.3: the headers of ${format}, buffered and streamed`, async (t) => {
    for (const stream of [false, true]) {
      const response = await service.tts({ text: 'Hi.', output_format: format, stream });
      await response.arrayBuffer();
      const isRaw = format === 'pcm' || (format === 'wav' && stream);
      const { headers } = response;
      t.is(headers.get('content-type'), `audio/${isRaw ? 'pcm' : subtype}`);
      t.is(headers.get('x-sample-rate'), isRaw ? '24000' : null);
      t.is(headers.get('x-audio-format'), isRaw ? 'pcm_s16le' : null);
      t.is(headers.get('transfer-encoding'), stream ? 'chunked' : null);
      for (const name of ['content-length', 'x-duration-s', 'x-latency-ms']) t.is(headers.has(name), !stream, name);
    }
  });
}

test.serial('2.1, 4.1: a bad value gets 400 in the envelope, streamed or not', async (t) => {
  const cases = [
    [{ model: 'tts-1' }, /kokoro-82m-v1/],
    [{ model: 'parakeet-0.6b-v3' }, /kokoro-82m-v1/],
    [{ voice_id: '../af_heart' }, /voice/],
    [{ text: 'a'.repeat(10_001) }, /10000/],
    [{ text: 'a'.repeat(5 * MB) }, /10000/],
    [{ text: ' \n' }, /blank/],
    [{ speed: 0.49 }, /speed/],
    [{ speed: 2.01 }, /speed/],
    [{ speed: 0 }, /speed/],
    [{ output_format: 'opus' }, /wav, mp3/],
    [{ output_format: '' }, /wav, mp3/],
    [{ language: 'de' }, /lacks/],
    [{ language: 'not a tag' }, /BCP 47/],
  ];
  for (const stream of [false, true]) {
    for (const [fields, message] of cases) {
      await assertError(t, service.tts({ text: 'Hi.', stream, ...fields }), 400, 'validation_error', message);
    }
    await assertError(t, service.tts({ text: '明日は雨です。', stream }), 422, 'model_rejected');
  }
});

test.serial('2.1: the limit counts code points, and nothing to say is a short silence', async (t) => {
  const pcm = await service.say('🎉'.repeat(10_000), { output_format: 'pcm' });
  t.deepEqual(pcm, Buffer.alloc(0.4 * 48_000));
  await assertError(t, service.tts({ text: '🎉'.repeat(10_001) }), 400, 'validation_error');
});

test.serial('2.1: speed changes the length, to both ends of its range', async (t) => {
  const slow = (await service.say(SENTENCE, { speed: 0.5 })).length / speech.length;
  const fast = (await service.say(SENTENCE, { speed: 2 })).length / speech.length;
  t.true(slow > 1.6 && fast < 0.7, `${slow} and ${fast}`);
});

test.serial('2.1: JSON as clients really send it gives the same audio', async (t) => {
  const fields = { text: 'Café?', voice_id: 'af_heart' };
  const body = JSON.stringify(fields);
  const expected = await service.say(fields.text);
  const variants = [
    [`\ufeff${body}`],
    [Buffer.from(`\ufeff${body}`, 'utf16le')],
    [body, 'application/json; charset=UTF-8'],
    [Buffer.from(body, 'latin1'), 'application/json; charset=iso-8859-1'],
    [body, 'application/x-www-form-urlencoded'],
    [JSON.stringify({ ...fields, model: null, language: null, speed: null, output_format: null, stream: null })],
    [JSON.stringify({ ...fields, language: 'EN_us', speed: '1.0', stream: 'false', unknown: 1 })],
  ];
  for (const variant of variants) t.true(expected.equals(Buffer.from(await (await postTts(...variant)).arrayBuffer())));
});

test.serial('7.3: a body of the wrong structure gets 422 with detail', async (t) => {
  for (const body of ['', '{"text": ', '[]', 'null', Buffer.from([0x22, 0xff, 0x22])]) {
    await assertDetail(t, postTts(body), 'body');
  }
  await assertDetail(t, postTts('{}'), 'body.text', 'body.voice_id');
  await assertDetail(
    t,
    service.tts({ text: 7, speed: 'fast', stream: 'maybe' }),
    'body.text',
    'body.speed',
    'body.stream',
  );
  await assertDetail(t, postStt('{}', 'application/json'), 'body.file');
  await assertDetail(t, postStt(formWith(speech, 'name="audio"; filename="a.wav"')), 'body.file');
  await assertDetail(t, postStt(formWith(Buffer.from('a.wav'), 'name="file"')), 'body.file');
  await assertDetail(t, postStt(formWith(speech).subarray(0, 5000)), 'body');
  await assertDetail(t, postStt(formWith(speech), 'multipart/form-data'), 'body');
  await assertDetail(t, service.stt(speech, { diarize: 'perhaps' }), 'body.diarize');
});

test.serial('7: no value of any field, and no cut in a form, gets a server error', async (t) => {
  const fields = ['text', 'voice_id', 'model', 'language', 'speed', 'output_format', 'stream'];
  const value = fc.oneof(fc.jsonValue(), fc.constant({ toString: 1, valueOf: 1 }));
  const form = formWith(Buffer.from('not audio'));
  const property = fc.asyncProperty(
    fc.constantFrom(...fields),
    value,
    fc.nat(form.length),
    async (field, given, cut) => {
      for (const response of [await service.tts({ text: '…', [field]: given }), await postStt(form.subarray(0, cut))]) {
        await response.arrayBuffer();
        t.true(response.status < 500, `${field}: ${JSON.stringify(given)}, cut at ${cut}`);
      }
    },
  );
  await fc.assert(property, trials(60));
});

test.serial('2.5: a plain transcript has exactly five fields', async (t) => {
  const response = await service.stt(speech, { name: 'Réunion 1.WAV' });
  const body = await response.json();
  t.deepEqual(Object.keys(body), ['text', 'language', 'duration_s', 'confidence', 'latency_ms']);
  t.deepEqual(wordsOf(body.text), wordsOf(SENTENCE));
  t.is(body.language, 'en');
  t.is(Math.round(body.duration_s * 24_000), (speech.length - speech.indexOf('data') - 8) / 2);
  t.true(body.confidence > 0.8 && body.confidence <= 1);
  t.true(Number.isInteger(body.latency_ms));
  t.false(response.headers.has('x-audio-lost-s'));
});

test.serial('2.4: a part with a file name is a file without a Content-Type, and in a chunked body', async (t) => {
  for (const body of [formWith(speech), new Blob([formWith(speech)]).stream()]) {
    t.deepEqual(wordsOf((await (await postStt(body)).json()).text), wordsOf(SENTENCE));
  }
});

test.serial('2.4: the model and the language hint are checked, and the hint is echoed', async (t) => {
  t.like(await service.hear(speech, { language: 'PT-br', model: 'parakeet-0.6b-v3' }), { language: 'pt-BR' });
  t.like(await service.hear(speech, { language: '', model: '' }), { language: 'en' });
  await assertError(t, service.stt(speech, { language: 'zu' }), 400, 'validation_error', /lacks/);
  await assertError(t, service.stt(speech, { model: 'whisper-1' }), 400, 'validation_error', /parakeet-0.6b-v3/);
});

test.serial('2.6: pipeline features give segments, however a form spells its booleans', async (t) => {
  const all = await service.hear(speech, { denoise: 'True', diarize: '1', language_tags: 'on' });
  t.like(all, { segments: [{ speaker: 'SPEAKER_00', language: 'en' }], warnings: undefined });
  t.deepEqual(Object.keys(all.segments[0]), ['start', 'end', 'text', 'speaker', 'language']);
  t.deepEqual(wordsOf(all.text), wordsOf(SENTENCE));
  const one = await service.hear(speech, { denoise: 'False', diarize: 'yes', language_tags: '0' });
  t.like(one.segments, [{ speaker: 'SPEAKER_00', language: null }]);
});

test.serial('7.1: an unlisted extension, a wrong one and an empty file get 415', async (t) => {
  for (const name of ['a.txt', 'a.mp4', 'wav', 'a.mp3']) {
    await assertError(t, service.stt(speech, { name }), 415, 'validation_error');
  }
  await assertError(t, service.stt(Buffer.alloc(0)), 415, 'validation_error');
  await assertError(t, service.stt(Buffer.from('<html>Not found</html>')), 415, 'validation_error');
});

test.serial('2.4: a second file is refused rather than dropped', async (t) => {
  const body = new FormData();
  for (const name of ['a.wav', 'b.wav']) body.append('file', new Blob([speech]), name);
  await assertError(t, service.fetch('/v1/stt', { method: 'POST', body }), 400, 'validation_error', /one file/);
});

test.serial('8: a file may be 50 MB and no more, whether or not its length is declared', async (t) => {
  await assertError(t, service.stt(Buffer.alloc(50 * MB), { name: 'a.txt' }), 415, 'validation_error');
  await assertError(t, service.stt(Buffer.alloc(50 * MB + 1)), 413, 'validation_error', /50 MB/);
  await assertError(t, service.stt(Buffer.alloc(60 * MB)), 413, 'validation_error');
  await assertError(t, postStt(new Blob([formWith(Buffer.alloc(60 * MB))]).stream()), 413, 'validation_error');
});

test.serial('8: a client that sends everything before it reads still gets its 413', async (t) => {
  const body = formWith(Buffer.alloc(60 * MB));
  const socket = connect(new URL(service.url).port, '127.0.0.1');
  socket.write(
    `POST /v1/stt HTTP/1.1\r\nHost: syrinx\r\nConnection: close\r\nAuthorization: Bearer ${service.key}\r\n` +
      `Content-Type: ${FORM_TYPE}\r\nContent-Length: ${body.length}\r\n\r\n`,
  );
  await new Promise((resolve) => socket.write(body, resolve));
  t.regex(await readText(socket), /^HTTP\/1.1 413 .*validation_error/s);
});

test.serial('8: a client that asks first is told to go on only if its upload fits', async (t) => {
  const ask = (length) =>
    request(`${service.url}/v1/stt`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${service.key}`,
        expect: '100-continue',
        'content-type': FORM_TYPE,
        'content-length': length,
      },
    });
  const large = ask(60 * MB).on('continue', () => t.fail());
  const [refusal] = await once(large, 'response');
  t.like(await json(refusal), { error: { code: 'validation_error' } });
  large.destroy();

  const body = formWith(speech);
  const small = ask(body.length).on('continue', () => small.end(body));
  t.is((await once(small, 'response'))[0].resume().statusCode, 200);
});

test.serial('8: audio over 30 minutes gets 413 from a WAV header, and 400 otherwise', async (t) => {
  const wav = await silentFile(1801, 'wav', { args: ['-c:a', 'pcm_u8'] });
  await assertError(t, service.stt(wav), 413, 'validation_error');
  await assertError(t, service.stt(await silentFile(1801, 'flac'), { name: 'a.flac' }), 400, 'validation_error');
});

test.serial('the log has a line for a request, and holds no text or key', async (t) => {
  await (await service.fetch(`/${service.key}?text=morning`)).json();
  const response = await service.tts({ text: 'Good morning.' });
  await response.arrayBuffer();
  const line = await service.logged(({ request_id }) => request_id === response.headers.get('x-request-id'));
  t.like(line, { method: 'POST', route: '/v1/tts', status: 200 });
  t.notRegex(JSON.stringify(service.log) + service.stderr, /morning|syx_live_/);
});
