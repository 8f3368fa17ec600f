import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import ava from 'ava';
import { readSettings } from '../../dist/settings/index.js';
import { embedSpeaker } from '../../dist/speakers/embedding.js';
import { dot } from '../../dist/speakers/vectors.js';
import { Runtime } from '../../dist/runtime/runtime.js';
import { assertRefusal, Client } from '../support/accounts.js';
import { audioFile, hiss, joined, RATE, samplesOf, silence, silentFile } from '../support/audio.js';
import { EICAR } from '../support/payloads.js';
import { Service, succeeded, syrinx } from '../support/service.js';
import { generation } from '../support/sockets.js';
import { wordsOf } from '../support/words.js';

const test = ava.serial;
const STORY =
  'My neighbour keeps bees behind her house, and every autumn she brings us a jar of honey. ' +
  'In return we look after her garden while she travels.';
const SENTENCE = 'Please leave the parcel by the green door.';
const CONSENT = 'The speaker agreed in writing.';

let service = await Service.start({ SYRINX_MAX_VOICES: '5' });
const settings = { SYRINX_DATA_DIR: service.dataFolder, SYRINX_MAX_VOICES: '5' };
// Piper's voices are strangers to Kokoro.
const man = await samplesOf(await service.say(STORY, { voice_id: 'en_US-john-medium' }));
const woman = await samplesOf(await service.say(STORY, { voice_id: 'en_US-ljspeech-medium' }));
const recording = await audioFile(man, 'mp3');
let clone;

const owner = () => new Client(service);

/** Their folder is made for the first. */
function recordings() {
  const folder = join(service.dataFolder, 'voices');
  return existsSync(folder) ? readdirSync(folder) : [];
}

function post(file, fields, client = owner()) {
  const body = new FormData();
  body.set('file', new Blob([file]), 'blob');
  for (const [name, value] of Object.entries({ name: 'John', consent: CONSENT, ...fields })) {
    if (value !== undefined) body.set(name, value);
  }
  return client.speech.fetch('/v1/voices', { method: 'POST', body });
}

const create = async (...request) => (await succeeded(post(...request))).json();

async function settled({ id }) {
  for (;;) {
    const voice = await owner().call(`GET /v1/voices/${id}`);
    if (voice.state !== 'enrolling') return voice;
    await sleep(100);
  }
}

test.after.always(() => service.stop());

test('4.3: a listed voice has an id, name, language, model, kind and state', async (t) => {
  const { data } = await owner().call('GET /v1/voices');
  const byId = Object.fromEntries(data.map((voice) => [voice.id, voice]));
  const kokoro = { model: 'kokoro-82m-v1', state: 'ready' };
  t.like(byId, {
    ef_dora: { ...kokoro, name: 'Dora', language: 'es-ES', kind: 'library' },
    shimmer: { ...kokoro, name: 'Shimmer', language: 'en-US', kind: 'alias' },
  });
  t.is(Object.keys(byId).length, data.length);
  t.deepEqual(await owner().call('GET /v1/voices/shimmer'), byId.shimmer);
  await assertRefusal(t, owner().send('DELETE /v1/voices/shimmer'), 404, 'not_found');
});

test('a mix goes by its weights, and is refused if it names a voice that cannot be mixed', async (t) => {
  const say = (voice_id) => service.say('Yes.', { voice_id });
  const mix = await say('af_bella(2)+af_sky(1)');
  t.deepEqual(await say('af_bella (0.5) + shimmer (0.25)'), mix);
  t.notDeepEqual(await say('af_bella+af_sky(2)'), mix);
  for (const voice_id of ['af_bella+nobody', 'af_bella+en_US-john-medium', 'af_bella(-1)+af_sky']) {
    await assertRefusal(t, service.tts({ text: 'Yes.', voice_id }), 400, 'validation_error');
  }
});

test('a request that is wrong in itself is refused at once, and leaves nothing', async (t) => {
  for (const fields of [{ name: ' ' }, { consent: '' }, { consent: 'False' }, { language: 'de' }]) {
    const { message } = await assertRefusal(t, post(recording, fields), 400, 'validation_error');
    t.regex(message, new RegExp(Object.keys(fields)[0]));
  }
  t.like(await (await post(recording, { consent: undefined })).json(), { detail: [{ loc: ['body', 'consent'] }] });
  await assertRefusal(t, post(Buffer.from('Not audio at all.')), 415, 'validation_error');
  await assertRefusal(t, post(Buffer.concat([recording, EICAR])), 422, 'malware_detected');
  const { message } = await assertRefusal(t, post(await silentFile(62, 'flac')), 400, 'validation_error');
  t.regex(message, /60 s/);
  const reader = await owner().newKey('org_owner', { scopes: ['tts'] });
  await assertRefusal(t, post(recording, {}, reader), 403, 'forbidden');
  t.deepEqual(recordings(), []);
});

test('3, 7.1: a new voice is enrolling, and cannot speak yet', async (t) => {
  const response = await post(recording, { language: 'en' });
  clone = await response.json();
  t.is(response.status, 201);
  t.is(response.headers.get('location'), `/v1/voices/${clone.id}`);
  t.like(clone, { name: 'John', language: 'en-US', kind: 'cloned', state: 'enrolling', consent: CONSENT });
  const { headers } = await assertRefusal(t, service.tts({ text: 'Hi.', voice_id: clone.id }), 503, 'voice_not_ready');
  t.truthy(headers.get('retry-after'));
});

test('after a crash, unfit recordings fail with their reasons and are removed', async (t) => {
  await sleep(700);
  await service.stop('SIGKILL');
  service = await Service.start(settings);
  const unfit = [
    ['no_speech', hiss(6, 0.05)],
    ['too_short', man.subarray(0, 4 * RATE)],
    ['too_short', joined(man.subarray(0, 2 * RATE), silence(5))],
    ['several_speakers', joined(man.subarray(0, 5 * RATE), woman.subarray(0, 4 * RATE))],
  ];
  const voices = await Promise.all(unfit.map(async ([, samples]) => create(await audioFile(samples, 'wav'))));
  await assertRefusal(t, post(recording), 409, 'conflict');
  for (const [index, voice] of voices.entries()) {
    t.like(await settled(voice), { state: 'failed', failure: { code: unfit[index][0] } });
    await assertRefusal(t, service.tts({ text: 'Hi.', voice_id: voice.id }), 400, 'validation_error');
    await service.logged(({ voice_id }) => voice_id === voice.id);
  }
  t.deepEqual(recordings(), [clone.id]);
  for (const { id } of voices) await owner().call(`DELETE /v1/voices/${id}`);
});

test('the enrolment that the crash cut short ends, in a clear voice that is like its speaker', async (t) => {
  t.like(await settled(clone), { state: 'ready', failure: null, warning: null });
  const spoken = await service.say(SENTENCE, { voice_id: clone.id });
  t.deepEqual(wordsOf((await service.hear(spoken)).text), wordsOf(SENTENCE));

  const runtime = new Runtime(readSettings());
  t.teardown(() => runtime.close());
  const embed = async (samples) => embedSpeaker(await runtime.analyzer('embed'), samples, {});
  const likeness = async (audio, speaker) => dot(await embed(await samplesOf(audio)), await embed(speaker));
  const own = await likeness(spoken, man);
  t.true(own > (await likeness(spoken, woman)) + 0.1, `${own}`);
  for (const voice_id of ['am_adam', 'am_michael']) {
    t.true(own > (await likeness(await service.say(SENTENCE, { voice_id }), man)) + 0.1, `${own}`);
  }
});

test('a clone speaks on the other routes and the command line, with no model named', async (t) => {
  const samples = await service.say('Yes.', { voice_id: clone.id, output_format: 'pcm' });
  const bytesOf = async (route, body) => Buffer.from(await (await succeeded(owner().send(route, body))).arrayBuffer());
  const openai = await bytesOf('POST /v1/audio/speech', { input: 'Yes.', voice: clone.id, response_format: 'pcm' });
  const cartesia = await bytesOf(
    'POST /tts/bytes',
    generation('c', 'Yes.', { voice: { id: clone.id }, model_id: undefined }),
  );
  const { bytes } = await syrinx(['say', 'Yes.', '-v', clone.id, '-f', 'pcm', '-o', '-'], { settings });
  t.deepEqual([openai.length, cartesia.length, bytes.length], Array(3).fill(samples.length));
  t.true(bytes.equals(samples));
  t.regex((await syrinx(['voices'], { settings })).stdout, new RegExp(`^${clone.id} +John +en-US +ready$`, 'm'));
  await assertRefusal(t, service.tts({ text: 'Hi.', voice_id: clone.id, model: 'piper-v1' }), 400, 'validation_error');
});

test("to another organisation a clone does not exist, and an operator sees none of that one's", async (t) => {
  const stranger = await owner().newCustomer();
  const idsSeenBy = async (client) =>
    (await client.call('GET /v1/voices')).data.filter(({ kind }) => kind === 'cloned').map(({ id }) => id);
  const theirs = await create(await audioFile(silence(1), 'wav'), {}, stranger);
  t.deepEqual([await idsSeenBy(owner()), await idsSeenBy(stranger)], [[clone.id], [theirs.id]]);
  for (const [client, { id }] of [
    [stranger, clone],
    [owner(), theirs],
  ]) {
    await assertRefusal(t, client.send(`GET /v1/voices/${id}`), 404, 'not_found');
    await assertRefusal(t, client.send(`DELETE /v1/voices/${id}`), 404, 'not_found');
    await assertRefusal(t, client.speech.tts({ text: 'Hi.', voice_id: id }), 400, 'validation_error');
  }
  await stranger.call(`DELETE /v1/voices/${theirs.id}`);
});

test('deleting a voice, ready or enrolling, removes its recording, and every change is audited', async (t) => {
  const second = await create(recording);
  await sleep(700);
  await owner().call(`DELETE /v1/voices/${second.id}`);
  t.is((await syrinx(['voices', 'delete', clone.id], { settings })).status, 0);
  t.deepEqual(recordings(), []);
  await assertRefusal(t, service.tts({ text: 'Hi.', voice_id: clone.id }), 400, 'validation_error');
  const entries = (await owner().all('/v1/admin/audit')).filter(({ subject }) => subject === clone.id);
  t.like(entries, [
    { action: 'voice.delete', actor: 'cli' },
    { action: 'voice.enrol', details: { state: 'ready' } },
    { action: 'voice.create', details: { name: 'John', consent: CONSENT } },
  ]);
  t.false(service.log.some(({ level }) => level >= 50));
});

test('the command line says why a recording is unfit, and keeps nothing of it', async (t) => {
  const input = await audioFile(silence(6), 'wav');
  const result = await syrinx(['voices', 'create', '-', '--name', 'N', '--consent', CONSENT], { settings, input });
  t.like(result, { status: 1, stdout: '' });
  t.regex(result.stderr, /no speech/);
  t.deepEqual(recordings(), []);
});
