import { readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { Catalogue } from '../../dist/models/catalogue.js';
import { ModelLibrary } from '../../dist/models/library.js';
import { readSettings } from '../../dist/settings/index.js';
import { cleanForms, cleanMarks } from '../../dist/text/clean.js';
import { UnspeakableTextError } from '../../dist/text/script.js';
import { Traced } from '../../dist/text/traced.js';
import { spellOut } from '../../dist/text/world/index.js';
import { linesOf, phonemesOf, phonemizer } from '../support/reading.js';
import { casesIn } from '../support/spoken-forms.js';
import { trials } from '../support/trials.js';

test.after.always(() => phonemizer.close());

const catalogue = new Catalogue();
const library = new ModelLibrary(readSettings(process.env));
const fileOf = (id, name) => JSON.parse(readFileSync(`${library.directoryOf(catalogue.find(id))}/${name}`, 'utf8'));
const KOKORO_SYMBOLS = new Set(Object.keys(fileOf('kokoro-82m-v1', 'tokenizer.json').model.vocab));
const PIPER_SYMBOLS = new Set(Object.keys(fileOf('piper-v1', 'en_US-ljspeech-medium.onnx.json').phoneme_id_map));

const said = async (text, language, options) => (await phonemesOf(text, { language, ...options })).join(' ');
const asPiper = (espeakVoice) => ({ family: 'piper', espeakVoice, symbols: PIPER_SYMBOLS });

for (const { text, spoken, language } of casesIn('world')) {
  test(`${language}: ${text}`, (t) => {
    const spelledOut = spellOut(cleanMarks(cleanForms(Traced.source(text))), language).text;
    t.is(spelledOut.toLowerCase().replaceAll('. ', ' '), spoken);
  });
}

for (const [language, text, phonemes] of [
  ['es-ES', '¿Hay 6 chicos?', 'ˈI sˈAs ʧˈikos?'],
  ['es-MX', 'cinco', 'sˈinko.'],
  ['fr-FR', 'Les amis, un week-end', 'lez amˈi, œ̃ wˈiːkˈɛnd.'],
  ['it-IT', 'cassa, pizza', 'kˈaSa, pˈiʦːa.'],
  ['zh-CN', '你好，世界！', 'ni↓xau↓, ʂɨ↘ʨje↘!'],
  ['zh-CN', '银行，行走', 'i↗nxa↗ŋ, ɕi↗ŋʦou↓.'],
  ['zh-CN', '女，去，月，用，中', 'ny↓, ʨʰy↘, ɥe↘, jʊ↘ŋ, ꭧʊ→ŋ.'],
  ['ja-JP', '明日は雨です。', 'aɕita βa ame desɨ.'],
  ['ja-JP', '東京へ行きましょう', 'toːkʲoː e ikʲimaɕoː.'],
  ['ja-JP', '3本、1本、2人、20日、10分、300円、4時', 'samboɴ, iʔpoɴ, ɸɯtaɾʲi, haʦɨka, ʥɨʔpɯɴ, sambʲakɯeɴ, joʥi.'],
  ['ja-JP', 'ｺﾝﾋﾟｭｰﾀｰとTV', 'kompʲɨːtaː to tˌivˈi.'],
]) {
  test(`${language} in Kokoro's symbols: ${text}`, async (t) => t.is(await said(text, language), phonemes));
}

test('400 Japanese characters are read to the end, a sentence at a time', async (t) => {
  const text = `${'今日は朝から雨が降っていて、道がとても混んでいます。'.repeat(16)}最後は灯台です。`;
  const lines = await linesOf(text, { language: 'ja-JP' });
  t.is(lines.length, 17);
  t.is(lines.at(-1).phonemes, 'saiɡo βa toːdai desɨ.');
  t.is(lines.flatMap(({ words }) => words.map((word) => word.text)).join(''), text);
});

test('a character with no known reading is refused, unless it is given one', async (t) => {
  await t.throwsAsync(said('鱻です', 'ja-JP'), {
    instanceOf: UnspeakableTextError,
    message: /No reading is known for "鱻"/,
  });
  t.is(await said('鱻です', 'ja-JP', { pronunciations: [{ text: '鱻', say: 'セン' }] }), 'seɴ desɨ.');
});

test('nearly every common Chinese character has a sound', async (t) => {
  const common = new TextDecoder('gbk').decode(
    Uint8Array.from(Array.from({ length: 3755 }, (_, i) => [0xb0 + Math.floor(i / 94), 0xa1 + (i % 94)]).flat()),
  );
  const [words] = await phonemizer.readCharacters({ language: 'zh', phrases: [common] });
  t.deepEqual(
    words.filter(({ phonemes }) => !phonemes),
    [],
  );
  t.deepEqual(
    [...words.map(({ phonemes }) => phonemes).join('')].filter((symbol) => !KOKORO_SYMBOLS.has(symbol)),
    [],
  );
});

test('each language refuses the scripts that are not its own', async (t) => {
  for (const [language, text] of [
    ['es-ES', 'Привет'],
    ['hi-IN', 'مرحبا'],
    ['zh-CN', 'こんにちは'],
    ['ja-JP', '안녕하세요'],
    ['ru-RU', '你好'],
  ]) {
    await t.throwsAsync(said(text, language), { instanceOf: UnspeakableTextError });
  }
});

test('any text in a language of Kokoro gives only symbols that it knows', async (t) => {
  const within = (min, max) => fc.string({ unit: fc.integer({ min, max }).map((code) => String.fromCodePoint(code)) });
  const letters = {
    es: [0xc0, 0x17f],
    fr: [0xc0, 0x17f],
    it: [0xc0, 0x17f],
    pt: [0xc0, 0x17f],
    hi: [0x900, 0x97f],
    ja: [0x3041, 0x3094],
    zh: [0x4e00, 0x4e20],
  };
  for (const [language, range] of Object.entries(letters)) {
    const text = fc.array(fc.oneof(fc.string(), within(...range), fc.nat().map(String)), { maxLength: 6 });
    const property = fc.asyncProperty(text, async (words) =>
      [...(await said(words.join(' '), language))].every((symbol) => KOKORO_SYMBOLS.has(symbol)),
    );
    await t.notThrowsAsync(fc.assert(property, trials(60)), language);
  }
});

test("Piper gets espeak-ng's own IPA, with only the marks that it learned", async (t) => {
  t.is(await said('Hello, "world" (again)…', 'en-GB', asPiper('en')), 'həlˈəʊ, wˈɜːld, ɐɡˈɛn.');
  t.is(await said('Ich habe 2 Teams!', 'de-DE', asPiper('de')), 'ɪc\u0327 hɑːbə tsvˈaɪ tˈiːmz!');
  const letters = { family: 'piper', espeakVoice: null, symbols: new Set(' .,абвгдеийклмнопрстуі\u0306') };
  t.is(await said('Добрий, привіт', 'uk-UA', letters), 'добрии\u0306, привіт.');
});

test('what espeak-ng would name, or pass over in silence, is refused', async (t) => {
  await t.throwsAsync(said('明日です', 'ja-JP', asPiper('ja')), { message: /"明日" is in a script/ });
  const silent = {
    transcribe: async (phrases) =>
      phrases.map((phrase) => phrase.replace(/\d|[^ ]+/g, (word) => (word === '5' ? '' : 'a'))),
  };
  await t.throwsAsync(said('tengo 5', 'es-ES', { phonemizer: silent }), { message: /No reading is known for "5"/ });
});

const ESPEAK_NAMES = { zh: 'cmn', no: 'nb' };
/** Those of the published voices. espeak-ng reads no kanji, and no numbers in Hebrew. */
const PIPER_LANGUAGES = new Set(
  Object.values(fileOf('piper-v1', 'voices.json')).map(({ language }) => language.family),
);
for (const language of ['ja', 'he']) PIPER_LANGUAGES.delete(language);

test("each of Piper's languages reads its own script, with numbers and dates", async (t) => {
  t.true(PIPER_LANGUAGES.size > 40);
  for (const language of PIPER_LANGUAGES) {
    const name = new Intl.DisplayNames(language, { type: 'language' }).of(language);
    const voice = asPiper(ESPEAK_NAMES[language] ?? language);
    const [alone, whole] = [
      await said(name, language, voice),
      await said(`${name}, 25 km, 2024-03-15!`, language, voice),
    ];
    t.true(alone.length > 3 && whole.length > alone.length + 25, `${language}: ${whole}`);
    t.true(
      [...whole].every((symbol) => PIPER_SYMBOLS.has(symbol)),
      language,
    );
  }
});
