import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ava from 'ava';
import { Catalogue } from '../../dist/models/catalogue.js';
import { filesOf } from '../../dist/models/manifest.js';
import { readSettings } from '../../dist/settings/index.js';
import { audioFile, ffmpeg, hiss, joined, overlaid, RATE, samplesOf, silence } from '../support/audio.js';
import { corpusFiles, hasCorpus } from '../support/corpus.js';
import { Service, succeeded, syrinx, temporaryFolder, until } from '../support/service.js';
import { loneWord, overThePhone } from '../support/telephone.js';
import { wordsOf } from '../support/words.js';

const test = ava.serial;
const withCorpus = hasCorpus ? test : ava.skip;
const service = await Service.start();

const QUESTION = 'Could you tell me when the parcel will arrive?';
const ANSWER = 'It should be with you before the weekend.';
const questionFile = await service.say(QUESTION);
const question = await samplesOf(questionFile);
const answer = await samplesOf(await service.say(ANSWER, { voice_id: 'am_michael' }));
const japanese = await service.say('明日の朝は雨が降るので、傘を持って行ってください。', { voice_id: 'jf_alpha' });
const ALL_FEATURES = { denoise: 'true', diarize: 'true', language_tags: 'true' };

ava.after.always(() => service.stop());

test('with no options, Japanese comes back as Japanese, in the plain reply', async (t) => {
  const reply = await service.hear(japanese);
  t.deepEqual(Object.keys(reply), ['text', 'language', 'duration_s', 'confidence', 'latency_ms']);
  t.is(reply.language, 'ja');
  t.regex(reply.text, /^明日の朝は雨が降る/);
  t.like(await service.hear(japanese, { language: 'JA' }), { language: 'ja', text: reply.text });
});

test("a hint restricts Parakeet's script", async (t) => {
  t.regex((await service.hear(questionFile, { language: 'ru' })).text, /^[^a-z]*$/i);
});

test('digits and one-word answers over a noisy telephone line stay English', async (t) => {
  const calls = [
    ['Yes.', 'am_adam'],
    ['No.', 'bf_emma'],
    ['Nine.', 'af_sky'],
    ['Four, seven, zero, two, nine.', 'bm_lewis'],
  ];
  for (const [text, voice_id] of calls) {
    const reply = await service.hear(
      await overThePhone(await samplesOf(await service.say(text, { voice_id })), hiss(9, 1)),
    );
    t.is(reply.language, 'en', reply.text);
    t.regex(reply.text, /^\p{ASCII}+$/u);
  }
});

test('all three features run together', async (t) => {
  const talk = joined(question, answer, question);
  const reply = await service.hear(await audioFile(overlaid(talk, hiss(20, 0.02)), 'wav'), {
    ...ALL_FEATURES,
    word_times: 'true',
  });
  t.deepEqual(
    reply.segments.map(({ text, speaker, language }) => [wordsOf(text), speaker, language]),
    [QUESTION, ANSWER, QUESTION].map((text, at) => [wordsOf(text), `SPEAKER_0${at % 2}`, 'en']),
  );
  t.like(reply.words[9], { text: 'It', speaker: 'SPEAKER_01' });
  t.false('warnings' in reply);
  t.false('segments' in (await service.hear(questionFile, { denoise: 'true' })));
});

test('the parties of a call keep all their words, though they talk at once', async (t) => {
  const channels = [joined(silence(1.5), answer), question];
  const { segments } = await service.hear(await audioFile(channels, 'wav'), { diarize: 'true' });
  t.deepEqual(
    segments.map(({ speaker, text }) => [speaker, wordsOf(text)]),
    [
      ['SPEAKER_00', wordsOf(QUESTION)],
      ['SPEAKER_01', wordsOf(ANSWER)],
    ],
  );
});

test('subtitles are served, and a player reads them', async (t) => {
  const served = (transcript_format) => succeeded(service.stt(questionFile, { transcript_format }));
  const [srt, vtt] = [await served('SRT'), await served('vtt')];
  t.is(vtt.headers.get('content-type'), 'text/vtt; charset=utf-8');
  const converted = await ffmpeg(['-f', 'webvtt', '-i', 'pipe:0', '-f', 'srt'], { input: await vtt.text() });
  t.is(converted.toString().replaceAll('\r', ''), await srt.text());
  t.regex(
    converted.toString().replaceAll(/\s+/g, ' '),
    /^1 00:00:00,\d{3} --> 00:00:0\d,\d{3} Could you tell me when the parcel will arrive\? $/,
  );
});

test('bad options get 400 with their names', async (t) => {
  const many = Array.from({ length: 201 }, (_, at) => `term${at}`).join();
  for (const fields of [{ language: 'tlh' }, { transcript_format: 'pdf' }, { vocabulary: many }]) {
    const response = await service.stt(questionFile, fields);
    t.is(response.status, 400);
    t.true((await response.json()).error.message.includes(Object.keys(fields)[0]));
  }
});

test('a feature whose model is damaged is skipped with a warning, and the others run', async (t) => {
  const [real, folder] = [readSettings().modelsDirectory, temporaryFolder()];
  for (const model of new Catalogue().all) {
    const path = join(folder, model.id);
    if (model.task !== 'embed' && model.task !== 'denoise') {
      symlinkSync(join(real, model.id), path);
      continue;
    }
    mkdirSync(path);
    for (const file of filesOf(model)) writeFileSync(join(path, file.path), Buffer.alloc(file.size));
  }
  const damaged = await Service.start({ SYRINX_MODELS_DIR: folder });
  t.teardown(() => damaged.stop());

  const all = await damaged.hear(questionFile, ALL_FEATURES);
  t.like(all.warnings, [{ code: 'platform_features_unavailable', features: ['denoise', 'diarize'] }]);
  t.like(all.segments, [{ text: QUESTION, speaker: null, language: 'en' }]);
  const one = await damaged.hear(questionFile, { diarize: 'true' });
  t.like(one, { text: QUESTION, segments: undefined, warnings: [{ features: ['diarize'] }] });
});

test("another size of Whisper runs from the operator's manifest, and only installed models are listed", async (t) => {
  const [real, folder] = [readSettings().modelsDirectory, temporaryFolder()];
  for (const { id, install } of new Catalogue().all)
    if (install !== 'request') symlinkSync(join(real, id), join(folder, id));
  copyFileSync(new URL('whisper-tiny.json', import.meta.url), join(folder, 'whisper-tiny.json'));
  const own = await Service.start({ SYRINX_MODELS_DIR: folder });
  t.teardown(() => own.stop());
  const isListed = async () =>
    (await (await own.fetch('/v1/models')).json()).data.some(({ id }) => id === 'whisper-tiny');
  t.false(await isListed());
  const refusal = await own.stt(questionFile, { model: 'whisper-tiny' });
  t.is(refusal.status, 503);
  t.regex((await refusal.json()).error.message, /syrinx models pull whisper-tiny/);

  t.like(await syrinx(['models', 'pull', 'whisper-tiny'], { settings: { SYRINX_MODELS_DIR: folder } }), { status: 0 });
  await until(isListed);
  t.like(await own.hear(questionFile, { model: 'whisper-tiny' }), { text: QUESTION, language: 'en' });
});

test('the command line writes a file for each recording, and goes on past a bad one', async (t) => {
  const folder = temporaryFolder();
  const paths = Object.entries({ 'one.wav': questionFile, 'bad.wav': 'no audio', 'two.wav': japanese }).map(
    ([name, bytes]) => {
      writeFileSync(join(folder, name), bytes);
      return join(folder, name);
    },
  );
  const out = join(folder, 'out');
  const { status, stderr } = await syrinx(['transcribe', ...paths, '--format', 'vtt', '--output', out]);
  t.is(status, 1);
  t.regex(stderr, /\[1\/3\] .*one.wav: 100%\nsyrinx: .*bad.wav: /);
  t.deepEqual(readdirSync(out), ['one.vtt', 'two.vtt']);
  t.regex(readFileSync(join(out, 'two.vtt'), 'utf8'), /^WEBVTT\n\n.* --> .*\n明日/);
  t.regex((await syrinx(['transcribe', paths[0], '-o', paths[0]])).stderr, /would overwrite/);
});

test('the command line prints every transcript of many', async (t) => {
  const path = join(temporaryFolder(), 'one.wav');
  writeFileSync(path, questionFile);
  const { status, stdout, stderr } = await syrinx(['transcribe', ...Array(11).fill(path)]);
  t.is(status, 0);
  t.is(stdout, `==> ${path} <==\n${QUESTION}\n`.repeat(11));
  t.regex(stderr, /^(\[\d+\/11\] .*%\n)+$/);
});

withCorpus('real speech gets its language, and recorded noise and music no text', async (t) => {
  const clips = corpusFiles('languages');
  for (const expected of ['de', 'es', 'fr', 'it', 'ko', 'pt', 'ru', 'sv', 'zh']) {
    const { name, bytes } = clips.find(({ language }) => language === expected);
    t.is((await service.hear(bytes, { name })).language, expected, name);
  }
  for (const { name, bytes } of corpusFiles('noise').filter((file) => /music|wind|train|fire/.test(file.name))) {
    t.is((await service.hear(bytes, { name })).text, '', name);
  }
});

withCorpus('real words and digits over a noisy telephone line come back in no other language', async (t) => {
  const noise = await samplesOf(corpusFiles('noise').find(({ name }) => name.includes('train')).bytes);
  const english = corpusFiles('english');
  for (const { name, bytes } of english.filter((_, at) => at % 20 === 7)) {
    const { words } = await service.hear(bytes, { name, word_times: 'true' });
    const reply = await service.hear(await overThePhone(loneWord(await samplesOf(bytes), words), noise));
    t.true(reply.text === '' || reply.language === 'en', `${name}: ${reply.text}`);
  }
  const isDigits = ({ reference }) => /^((zero|one|two|three|four|five|six|seven|eight|nine)\b\W*)+$/i.test(reference);
  const counted = [...english.filter(isDigits), corpusFiles('languages').find(({ language }) => language === 'sv')];
  for (const { name, bytes, language } of counted) {
    const samples = (await samplesOf(bytes)).subarray(0, 6 * RATE);
    const reply = await service.hear(await overThePhone(samples, noise));
    t.is(reply.language, language, `${name}: ${reply.text}`);
  }
});
