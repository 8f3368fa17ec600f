import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { assertRefusal, Client } from '../support/accounts.js';
import { configOf, installedPath, LJSPEECH, placeVoice, withTwoSpeakers } from '../support/piper.js';
import { Service, syrinx, temporaryFolder } from '../support/service.js';
import { wordsOf } from '../support/words.js';

const SENTENCE = 'The morning train leaves the station before breakfast.';
const folder = temporaryFolder();
let service;
let owner;

test.before(async () => {
  // A quota of three seconds.
  service = await Service.start({ SYRINX_PIPER_VOICES_DIR: folder, SYRINX_FREE_MINUTES: '0.05' });
  owner = new Client(service);
});
test.after.always(() => service?.stop());

const listed = async (id) => (await owner.call('GET /v1/voices')).data.find((voice) => voice.id === id);
const pcm = (voice_id, fields) => service.say('Hello.', { voice_id, output_format: 'pcm', ...fields });
const ask = (voice_id, fields) => service.tts({ text: 'Hello.', voice_id, ...fields });

test.serial('each voice that is shipped is listed with its licence, and is understood', async (t) => {
  const voices = [
    [LJSPEECH, 'en-US'],
    ['en_US-john-medium', 'en-US'],
    ['en_GB-cori-high', 'en-GB'],
  ];
  for (const [id, language] of voices) {
    t.like(await listed(id), { language, model: 'piper-v1', licence: 'Public domain', state: 'ready' });
    const { text } = await service.hear(await service.say(SENTENCE, { voice_id: id }));
    t.deepEqual(wordsOf(text), wordsOf(SENTENCE));
  }
});

test.serial('it is understood at half and at twice its speed', async (t) => {
  for (const speed of [0.5, 2]) {
    const { text } = await service.hear(await service.say(SENTENCE, { voice_id: LJSPEECH, speed }));
    t.deepEqual(wordsOf(text), wordsOf(SENTENCE));
  }
});

test.serial('the same request gives the same audio, streamed or buffered, with the model named or not', async (t) => {
  t.deepEqual(await pcm(LJSPEECH, { stream: true, model: 'piper-v1' }), await pcm(LJSPEECH));
  await assertRefusal(t, ask(LJSPEECH, { model: 'kokoro-82m-v1' }), 400, 'validation_error');
});

test.serial('7.1, 8: piper-v1 is free up to its monthly quota, which leaves the paid models alone', async (t) => {
  const customer = await owner.newCustomer({ balance: '1' });
  const before = await customer.call('GET /v1/account');
  t.is(before.free_minutes['piper-v1'], 0.05);
  await customer.speech.say(`${SENTENCE} ${SENTENCE}`, { voice_id: LJSPEECH });

  for (const fields of [{ voice_id: LJSPEECH }, { voice_id: 'en_US-john-medium', stream: true }]) {
    const { retry_after } = await assertRefusal(
      t,
      customer.speech.tts({ text: 'More.', ...fields }),
      429,
      'quota_exceeded',
    );
    t.regex(new Date(Date.now() + retry_after * 1000).toISOString(), /-01T00:00/);
  }
  const { balance, allowance_minutes } = before;
  t.like(await customer.call('GET /v1/account'), { balance, allowance_minutes, free_minutes: { 'piper-v1': 0 } });
  t.truthy(await customer.speech.say('More.'));
  t.truthy(await (await owner.newCustomer()).speech.say('More.', { voice_id: LJSPEECH }));
});

test.serial('a voice may be added, changed and removed while the service runs', async (t) => {
  const id = 'de_DE-probe-medium';
  const place = join(folder, 'de', 'probe');
  t.regex((await assertRefusal(t, ask(id), 400, 'validation_error')).message, /syrinx models pull/);

  const german = { espeak: { voice: 'de' }, language: { code: 'de_DE' } };
  placeVoice(place, id, { changes: german });
  const first = await pcm(id, { language: 'de' });
  t.notDeepEqual(first, await pcm(LJSPEECH));
  t.like(await listed(id), { name: 'Probe', language: 'de-DE', licence: null });
  await assertRefusal(t, ask(id, { language: 'fr' }), 400, 'validation_error');

  writeFileSync(join(place, 'MODEL_CARD'), '* License: CC0\n');
  const slower = { ...configOf(LJSPEECH), ...german, inference: { length_scale: 2 } };
  writeFileSync(join(place, `${id}.onnx.json`), `\uFEFF${JSON.stringify(slower)}`);
  t.true((await pcm(id)).length > first.length);
  t.like(await listed(id), { licence: 'CC0' });

  rmSync(place, { recursive: true });
  await assertRefusal(t, ask(id), 400, 'validation_error');
  t.is(await listed(id), undefined);
});

test.serial('a speaker is chosen by name', async (t) => {
  const changes = { num_speakers: 2, speaker_id_map: { bo: 1, ann: 0 } };
  placeVoice(folder, 'pair', { bytes: withTwoSpeakers(), changes });
  t.deepEqual((await listed('pair')).speakers, ['ann', 'bo']);
  t.deepEqual(await pcm('pair@ann'), await pcm('pair'));
  t.notDeepEqual(await pcm('pair@bo'), await pcm('pair'));
  t.regex((await assertRefusal(t, ask('pair@cy'), 400, 'validation_error')).message, /ann, bo/);
});

test.serial('a voice that cannot be used says why, names no folder, and works once it is whole', async (t) => {
  const weights = readFileSync(installedPath(`${LJSPEECH}.onnx`));
  placeVoice(folder, 'copying', { bytes: weights.subarray(0, 1e6) });
  placeVoice(folder, 'pinyin', { changes: { phoneme_type: 'pinyin' } });
  placeVoice(folder, 'alone');
  rmSync(join(folder, 'alone.onnx.json'));
  const reasons = { copying: /cut short/, pinyin: /"pinyin" phonemes/, alone: /no alone\.onnx\.json/ };
  for (const [id, reason] of Object.entries(reasons)) {
    const { message } = await assertRefusal(t, ask(id), 503, 'service_unavailable');
    t.regex(message, reason);
    t.false(message.includes(folder));
  }
  t.is(await listed('alone'), undefined);
  t.regex((await syrinx(['voices'], { settings: { SYRINX_PIPER_VOICES_DIR: folder } })).stderr, reasons.alone);

  writeFileSync(join(folder, 'copying.onnx'), weights);
  t.deepEqual(await pcm('copying'), await pcm(LJSPEECH));
});

test.serial('the command line speaks with it, and with its first voice when only the model is named', async (t) => {
  const { bytes } = await syrinx(['say', 'Hello.', '-m', 'piper-v1', '-f', 'pcm', '-o', '-']);
  t.deepEqual(bytes, await pcm(LJSPEECH));
});
