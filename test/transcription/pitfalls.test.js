import ava from 'ava';
import { amplified, audioFile, joined, overlaid, RATE, samplesOf, silence, tone } from '../support/audio.js';
import { Service, succeeded, syrinx, until } from '../support/service.js';
import { wordsOf } from '../support/words.js';

const test = ava.serial;
const service = await Service.start();

const said = async (text, voice_id = 'af_heart', fields = {}) =>
  samplesOf(await service.say(text, { voice_id, ...fields }));
const wav = (...pieces) => audioFile(joined(...pieces), 'wav');
const padded = (samples, seconds) => joined(samples, silence(seconds - samples.length / RATE));
const share = (expected, text) =>
  wordsOf(expected).filter((word) => wordsOf(text).includes(word)).length / wordsOf(expected).length;

const SENTENCES = [
  'The water is boiling.',
  'My sister plays the piano.',
  'We took the last train.',
  'Snow covered the garden.',
  'Please close the window.',
  'He forgot his umbrella.',
  'The museum opens on Sunday.',
  'Apples are cheap this week.',
  'Our neighbor has a rabbit.',
  'The lighthouse is empty.',
];
const SPANISH =
  'Mañana por la mañana iremos al mercado con los niños, y después comeremos juntos en casa de mi abuela.';
const FRENCH =
  'Demain matin, nous irons au marché avec les enfants, puis nous déjeunerons ensemble chez ma grand-mère.';

const sentences = await Promise.all(SENTENCES.map((text) => said(text)));
const replies = await Promise.all(
  SENTENCES.slice(0, 8).map((text, at) => (at % 2 ? said(text, 'bm_george') : sentences[at])),
);
const spanish = await said(SPANISH, 'ef_dora');
const french = await said(FRENCH, 'ff_siwis');
const portuguese = await wav(await said('Amanhã de manhã vamos ao mercado com as crianças.', 'pf_dora'));
const mandarin = await wav(await said('他们在麒麟山下看见了一只骆驼和许多蟋蟀，觉得很尴尬。', 'zf_xiaoxiao'));

// Whole tens are left out, since "thirty, one" and "thirty-one" sound alike.
const UNITS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];
const TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety'];
const COUNT = TENS.flatMap((tens, ten) =>
  UNITS.map((units, unit) => ({ words: `${tens}-${units}`, value: 10 * ten + unit + 21 })),
);
let counted;
const countAloud = () => (counted ??= said(COUNT.map(({ words }) => words).join(' '), 'af_heart', { speed: 0.7 }));
const numbersIn = (text) =>
  (
    COUNT.reduce(
      (rest, { words, value }) => rest.replaceAll(words, `${value}`),
      text.toLowerCase().replaceAll(/ty /g, 'ty-'),
    ).match(/\d\d?/g) ?? []
  ).map(Number);

const CHORDS = [
  [262, 330, 392],
  [220, 262, 330],
  [175, 220, 262],
  [196, 247, 294],
];
const chords = Array.from({ length: 20 }, (_, at) =>
  CHORDS[at % 4].map((hertz) => tone(2, hertz, { level: 0.2 })).reduce(overlaid),
);

ava.after.always(() => service.stop());

for (const model of ['parakeet-0.6b-v3', 'whisper-small-v1']) {
  const hear = async (file, fields) => service.hear(await file, { model, ...fields });

  test(`${model}: silence and music give no words`, async (t) => {
    t.like(await hear(wav(silence(5))), { text: '', duration_s: 5, confidence: 0 });
    t.like(await hear(wav(...chords)), { text: '', duration_s: 40 });
    t.like(await hear(wav(...chords.slice(0, 3)), { prompt: 'Thanks for watching.' }), { text: '' });
  });

  test(`${model}: sentences 20 s apart each appear once, at their true times`, async (t) => {
    const order = [...SENTENCES.keys(), 0, 0, 0, 0, 0];
    const { text, words, duration_s } = await hear(wav(...order.map((at) => padded(sentences[at], 20))), {
      word_times: 'true',
    });
    t.deepEqual(wordsOf(text), wordsOf(order.map((at) => SENTENCES[at]).join(' ')));
    let first = 0;
    for (const [place, at] of order.entries()) {
      const { start } = words[first];
      const { end } = words[(first += wordsOf(SENTENCES[at]).length) - 1];
      const spokenEnd = 20 * place + sentences[at].length / RATE - 0.4;
      t.true(Math.abs(start - 20 * place) < 0.4 && Math.abs(end - spokenEnd) < 0.5, `${place}: ${start} to ${end}`);
    }
    t.is(duration_s, 300);
  });

  test(`${model}: a faint speaker after a long pause is heard at the right time`, async (t) => {
    for (const at of [0, 6, 8]) {
      const file = await wav(padded(sentences[1], 14), amplified(sentences[at], -26));
      const { text, words } = await hear(file, { word_times: 'true' });
      t.deepEqual(wordsOf(text), wordsOf(`${SENTENCES[1]} ${SENTENCES[at]}`));
      const { start } = words[wordsOf(SENTENCES[1]).length];
      t.true(Math.abs(start - 14) < 0.3, `sentence ${at} starts at ${start}`);
    }
  });

  test(`${model}: counting without a pause loses and doubles nothing, wherever it is cut`, async (t) => {
    const counting = await countAloud();
    t.true(counting.length > 60 * RATE);
    for (const shift of [0, 0.1, 0.2]) {
      const file = await wav(silence(shift), counting);
      const { text } = await hear(file);
      t.deepEqual(
        numbersIn(text),
        COUNT.map(({ value }) => value),
        text,
      );
      if (shift > 0) continue;
      const body = new FormData();
      body.set('file', new Blob([file]), 'a.wav');
      body.set('model', model);
      body.set('response_format', 'verbose_json');
      const verbose = await (
        await succeeded(service.fetch('/v1/audio/transcriptions', { method: 'POST', body }))
      ).json();
      t.is(verbose.text, text);
      t.is(verbose.segments.map((segment) => segment.text.trim()).join(' '), text);
    }
  });

  test(`${model}: a sentence that is really said again and again is kept each time`, async (t) => {
    const { text } = await hear(wav(...Array(9).fill(sentences[2])));
    t.deepEqual(wordsOf(text), wordsOf(Array(9).fill(SENTENCES[2]).join(' ')));
    // Whisper writes this one only once, and sees no loop.
    const warning = await said('The doors are closing.', 'bf_emma');
    const warned = await hear(wav(...Array(4).fill(warning)));
    t.deepEqual(wordsOf(warned.text), wordsOf('The doors are closing. '.repeat(4)));
  });

  test(`${model}: a sentence 35 dB quieter than its neighbours is kept`, async (t) => {
    const quiet = amplified(joined(sentences[1], sentences[6]), -35);
    const { text } = await hear(wav(sentences[0], silence(0.5), quiet, silence(0.5), sentences[3]));
    t.deepEqual(wordsOf(text), wordsOf([0, 1, 6, 3].map((at) => SENTENCES[at]).join(' ')));
  });

  test(`${model}: the language is that of the speech, not of a silent opening`, async (t) => {
    const { language, text } = await hear(wav(silence(35), spanish));
    t.is(language, 'es');
    t.true(share(SPANISH, text) > 0.8, text);
  });

  test(`${model}: each part keeps its own language`, async (t) => {
    const { segments } = await hear(wav(french, ...Array(5).fill(spanish)), { language_tags: 'true' });
    const textIn = (tag) =>
      segments
        .filter(({ language }) => language === tag)
        .map(({ text }) => text)
        .join(' ');
    const border = french.length / RATE;
    t.true(
      segments.every(
        ({ start, language, speaker }) => language === (start < border - 0.5 ? 'fr' : 'es') && speaker === null,
      ),
    );
    t.true(share(FRENCH, textIn('fr')) > 0.8 && share(SPANISH, textIn('es')) > 0.8, JSON.stringify(segments));
  });

  test(`${model}: a hint may name a region, and never makes a translation`, async (t) => {
    const { language, text } = await hear(portuguese, { language: 'pt-BR' });
    t.is(language, 'pt-BR');
    t.regex(text, /mercado com as crianças/);
    t.regex((await hear(portuguese, { language: 'en' })).text, /mercado com as crianças/);
  });

  test(`${model}: Mandarin has whole characters, in the script that was asked for`, async (t) => {
    const plain = await hear(mandarin, { word_times: 'true' });
    t.is(plain.language, 'zh');
    t.regex(plain.text, /^他们在[\p{sc=Han}，。]+$/u);
    t.is(plain.words.map(({ text }) => text).join(''), plain.text);
    t.regex((await hear(mandarin, { language: 'zh-Hant' })).text, /^他們在/);
  });

  test(`${model}: two voices that take turns every 3 s each get their own words`, async (t) => {
    const { segments } = await hear(wav(...replies.map((samples) => padded(samples, 3))), { diarize: 'true' });
    t.deepEqual(
      segments.map(({ speaker, text, language }) => [speaker, wordsOf(text), language]),
      replies.map((_, at) => [`SPEAKER_0${at % 2}`, wordsOf(SENTENCES[at]), null]),
    );
  });

  test(`${model}: a hang-up frees the caller's place`, async (t) => {
    const settings = { SYRINX_DATA_DIR: service.dataFolder };
    const { stdout } = await syrinx(['keys', 'create', '--name', model, '--limits', '{"concurrency": 1}'], {
      settings,
    });
    const options = { headers: { authorization: `Bearer ${stdout.trim()}` } };
    const [short, long] = await Promise.all([wav(sentences[0]), wav(...Array(100).fill(spanish))]);
    const statusOf = async (request) => (await request).status;
    const probe = () => statusOf(service.stt(silence(0), { model }, options));
    await until(async () => (await probe()) !== 401);

    const caller = new AbortController();
    const pending = service.stt(long, { model, diarize: 'true' }, { ...options, signal: caller.signal });
    await service.say('This sentence gives the upload time to reach the engine.');
    t.is(await probe(), 429);
    caller.abort();
    t.is((await pending.catch((error) => error)).name, 'AbortError');
    await until(async () => (await probe()) !== 429);
    t.deepEqual(wordsOf((await service.hear(short, { model }, options)).text), wordsOf(SENTENCES[0]));
  });

  test(`${model}: one request's options do not reach the next`, async (t) => {
    const file = await wav(sentences[6]);
    const before = await hear(file);
    const options = { language: 'de', prompt: 'Guten Tag.', vocabulary: 'Sundae', diarize: 'true' };
    t.is((await service.stt(file.subarray(0, 30), { model, ...options })).status, 422);
    await hear(file, options);
    t.deepEqual({ ...(await hear(file)), latency_ms: 0 }, { ...before, latency_ms: 0 });
  });

  test(`${model}: a vocabulary respells its terms, and nothing else`, async (t) => {
    const file = await wav(await said('Catherine sent the analysis to our office near Marlow.'));
    const { text } = await hear(file, { vocabulary: 'Kathryn, Marlowe\r\nAnna; Kubernetes' });
    t.is(text, 'Kathryn sent the analysis to our office near Marlowe.');
  });
}
