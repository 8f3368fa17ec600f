import test from 'ava';
import fc from 'fast-check';
import { toKokoroSymbols } from '../../dist/text/sounds/kokoro.js';
import { readAloud, UnspeakableTextError } from '../../dist/text/script.js';
import { linesOf, phonemesOf, phonemizer } from '../support/reading.js';
import { trials } from '../support/trials.js';

/** The part of Kokoro's vocabulary that it learned English with. */
const SHARED = ' ;:,.!?—…()“”ˈˌAIWYbdfhijklmnpstuvwzðŋɐɑɔəɛɜɡɪɹʃʊʌʒʤʧθᵊ';
const SYMBOLS = { 'en-US': `${SHARED}OTæᵻ`, 'en-GB': `${SHARED}Qaɒː` };

const said = async (text, options) => (await phonemesOf(text, options)).join(' ');
const count = (text, part) => text.split(part).length - 1;

for (const [word, american, british] of [
  ['choice', 'ʧˈYs', 'ʧˈYs'],
  ['nutshell', 'nˈʌtʃɛl', 'nˈʌtʃɛl'],
  ['judge', 'ʤˈʌʤ', 'ʤˈʌʤ'],
  ['goat', 'ɡˈOt', 'ɡˈQt'],
  ['daylight', 'dˈAlIt', 'dˈAlIt'],
  ['water', 'wˈɔTəɹ', 'wˈɔːtə'],
  ['nurse', 'nˈɜɹs', 'nˈɜːs'],
  ['hurry', 'hˈɜɹi', 'hˈʌɹi'],
  ['square', 'skwˈɛɹ', 'skwˈɛː'],
  ['near', 'nˈɪɹ', 'nˈɪə'],
  ['force', 'fˈɔɹs', 'fˈɔːs'],
  ['bath', 'bˈæθ', 'bˈɑːθ'],
  ['bottle', 'bˈɑTᵊl', 'bˈɒtᵊl'],
  ['about', 'əbˈWt', 'əbˈWt'],
  ['loch', 'lˈɑk', 'lˈɒk'],
]) {
  test(`"${word}" in both accents`, async (t) => {
    t.deepEqual(await Promise.all([said(word), said(word, { language: 'en-GB' })]), [`${american}.`, `${british}.`]);
  });
}

test('a sound with no symbol is an error', (t) => {
  t.throws(() => toKokoroSymbols('ʘa', 'en-us'), { message: /no sound like "ʘ"/ });
});

test('punctuation stays in place', async (t) => {
  const phonemes = await said('Wait, she said: "stop (now)" - or else... go; right?');
  t.is(phonemes.replace(/\p{L}+/gu, 'x'), 'x, x x: “x (x)”— x x… x; x?');
});

test('marks inside numbers and words are not punctuation', async (t) => {
  t.is(await said('3.5'), 'θɹˈi pˈYnt fˈIv.');
  t.regex(await said('2,618'), /^tˈu θˈWzənd [^,]+$/);
  t.is(await said('10:30'), 'tˈɛn θˈɜɹTi.');
  t.is(await said("don't"), 'dˈOnt.');
  t.is(await said('Dr. Who'), 'dˈɑktəɹ hˈu.');
});

test('words are said in their context', async (t) => {
  t.regex(await said('the apple and the pear'), /^ðɪ .* ðə /);
  t.regex(await said('It is a "pear"'), / ɐ “/);
});

test('capitals are read as words, and initials as letters', async (t) => {
  t.is(await said('I THINK IT TOOK US A DAY'), await said('I think it took us a day'));
  t.is(await said('She said GIVE IT TO US now'), await said('She said give it to us now'));
  t.regex(await said('She works in IT'), /ˌItˈi/);
});

test('words that only look like those are left alone', async (t) => {
  t.regex(await said('Gen Z'), /^ʤˈɛn /);
  t.regex(await said('the Holy Roman Empire'), / ɹˈOmən /);
  t.regex(await said('Gone With A Smile'), / ɐ /);
});

test('"I am" is two words', async (t) => {
  for (const language of Object.keys(SYMBOLS)) {
    t.regex(await said('I am a nurse', { language }), /^ˌI ɐm ɐ /);
    t.regex(await said('Here I am', { language }), / ˌI ˈ[æa]m\.$/);
  }
});

test('letters are letters in a list of initials and in "plan A"', async (t) => {
  t.regex(await said('Made for the US, UK, EU and Japan'), / jˌuˈɛs, /);
  t.regex(await said('He needs an IV drip'), /Ivˈi /);
  t.regex(await said('Plan A is good'), / ˈA /);
});

test('text reads the same however it was typed or saved', async (t) => {
  const heard = async (text) => (await linesOf(text)).map(({ phonemes, pauseSeconds }) => [phonemes, pauseSeconds]);
  const clean = await heard('"It\'s a fine café," he said - twice...\n\nYes.');
  for (const text of [
    '\uFEFF“It’s a fine café,” he said – twice…\r\n\r\nYes.\r\n',
    '"It\'s\u00A0a\t ﬁne cafe\u0301," he said\u2014twice. . .\u2029Ｙｅｓ．',
    '\x1B[1;32m"It\'s a fine café,"\x1B[0m he said - twice...\n\nYes.',
    '\0"It\'s a fi\u00ADne\u0001 café," 👩🏽‍🚀 he said -- twice...\r\rYes. 🇳🇴 1️⃣',
  ]) {
    t.deepEqual(await heard(text), clean);
  }
});

test("espeak-ng's own syntax is only text", async (t) => {
  t.notRegex(await said("[[h@l'oU]]"), /həlˈO/);
});

test('text with nothing to say gives no lines', async (t) => {
  for (const text of ['', ' \n', '...', '?! — ()', '🎉🎉', '\0\u200B', '---'])
    t.deepEqual(await linesOf(text), [], text);
});

test('another script is refused, unless it is an aside in brackets', async (t) => {
  for (const text of [
    '明日は雨です。',
    'OK. Привет, как дела?',
    'Καλημέρα',
    'مرحبا',
    'नमस्ते',
    'The word for cat is кошка.',
    '(Привет)',
  ]) {
    const lines = readAloud(text, { phonemizer, language: 'en-US', maxPhonemes: 510 });
    await t.throwsAsync(lines.next(), { instanceOf: UnspeakableTextError });
  }
  t.is(await said('We flew to Tokyo (東京).'), await said('We flew to Tokyo.'));
  t.is(await said('Take π'), await said('Take pie'));
});

test('pauses grow from clause to sentence to paragraph', async (t) => {
  const clause = 'the tide came in over the sand and the boats began to lift, ';
  const pauses = (await linesOf(`${clause.repeat(6)}at last. Good.\n\nNext.`)).map((line) => line.pauseSeconds);
  t.is(pauses.length, 4);
  t.true(pauses[0] > 0 && pauses[0] < pauses[1] && pauses[1] < pauses[2]);
});

test('a long sentence is cut at its commas, into even pieces', async (t) => {
  const pieces = await phonemesOf(`${'when the wind drops and the harbour is still, '.repeat(20)}we sail.`);
  t.true(pieces.slice(0, -1).every((piece) => piece.endsWith(',')));
  t.true(pieces.every(({ length }) => length > 180 && length <= 300));
});

test('300 words with no punctuation are all said, in order', async (t) => {
  const pieces = await phonemesOf(`${'red boats sail past '.repeat(75)}lighthouse`);
  t.is(pieces.join(' '), `${'ɹˈɛd bˈOts sˈAl pˈæst '.repeat(75)}lˈIthWs.`);
  t.true(pieces.every(({ length }) => length > 200 && length <= 300));
});

test('nothing is lost from an enormous word, number or spelling', async (t) => {
  t.is(count(await said('kaboo'.repeat(400)), 'b'), 400);
  t.is(count(await said('7'.repeat(1000)), 'ɛvən'), 1000);
  t.is(count(await said('777 '.repeat(500)), 'ɛvən'), 1500);
  t.is(count(await said('w'.repeat(600)), 'ʌb'), 600);
  t.is(count(await said('b.'.repeat(300)), 'b'), 300);
  t.is(count(await said('B. '.repeat(300)), 'b'), 300);
});

test('runs that would crash espeak-ng are read', async (t) => {
  for (const unit of ["s'", "s'.", 's_.', '9_.0']) t.true((await said(unit.repeat(95))).length > 95, unit);
});

test('a sentence is worked out only when it is asked for, and not after an abort', async (t) => {
  const asked = [];
  const watched = {
    transcribe: (phrases, ...rest) => (asked.push(...phrases), phonemizer.transcribe(phrases, ...rest)),
  };
  const caller = new AbortController();
  const lines = readAloud('One. Two.', {
    phonemizer: watched,
    language: 'en-US',
    maxPhonemes: 510,
    signal: caller.signal,
  });
  await lines.next();
  t.is(asked.join(''), 'One');
  caller.abort(new Error('hung up'));
  await t.throwsAsync(lines.next(), { message: 'hung up' });
});

test('requests at once, in two accents, get their own words', async (t) => {
  const jobs = Array.from({ length: 16 }, (_, i) => [`Ask for ${i} tomatoes`, { language: i % 2 ? 'en-GB' : 'en-US' }]);
  const alone = [];
  for (const job of jobs) alone.push(await said(...job));
  t.deepEqual(await Promise.all(jobs.map((job) => said(...job))), alone);
  t.is(new Set(alone).size, 16);
});

test('any text gives lines that fit, in symbols that Kokoro knows', async (t) => {
  const latin = fc.integer({ min: 0, max: 0x24f }).map((code) => String.fromCodePoint(code));
  const word = fc.oneof(
    fc.string(),
    fc.stringMatching(/^[a-z]{1,12}$/),
    fc.string({ unit: latin }),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const text = fc.array(word, { maxLength: 30, size: 'max' }).map((words) => words.join(' '));
  const options = fc.record({
    language: fc.constantFrom('en-US', 'en-GB'),
    maxPhonemes: fc.integer({ min: 20, max: 510 }),
  });
  const property = fc.asyncProperty(text, options, async (text, options) => {
    const lines = await phonemesOf(text, options).catch((error) => {
      fc.pre(!(error instanceof UnspeakableTextError));
      throw error;
    });
    const known = (line) => [...line].every((symbol) => SYMBOLS[options.language].includes(symbol));
    return lines.every((line) => known(line) && line.length <= options.maxPhonemes && /\p{L}/u.test(line));
  });
  await t.notThrowsAsync(fc.assert(property, trials(500)));
});
