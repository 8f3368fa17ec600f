import test from 'ava';
import fc from 'fast-check';
import { InvalidTextError, UnspeakableTextError } from '../../dist/text/script.js';
import { SentenceBuffer } from '../../dist/text/sentence-buffer.js';
import { linesOf, phonemesOf } from '../support/reading.js';
import { casesIn } from '../support/spoken-forms.js';
import { trials } from '../support/trials.js';

const said = async (text, pronunciations) => (await phonemesOf(text, { pronunciations })).join(' ');
const wordsIn = async (text, options) =>
  (await linesOf(text, options)).flatMap(({ phonemes, words }) =>
    words.map((word) => ({ ...word, sound: phonemes.slice(word.first, word.last) })),
  );

test('a break is a line of its own, and a sentence goes on past it', async (t) => {
  const lines = await linesOf(
    `Wait<break time='.5s'>now.<BREAK strength="strong"/><break time="20 ms"></break>Go<break/>`,
  );
  t.deepEqual(
    lines.map(({ phonemes, pauseSeconds }) => phonemes || pauseSeconds),
    ['wˈAt,', 0.5, 'nˈW.', 0.7, 0.02, 'ɡˈO.', 0.4],
  );
});

test('a break that is malformed or too long is refused', async (t) => {
  for (const text of [
    '<break time="5"/>',
    '<break time="-1s"/>',
    '<break time="11s"/>',
    '<break strength="huge"/>',
    '<break time="10s"/>'.repeat(61),
  ]) {
    await t.throwsAsync(linesOf(text), { instanceOf: InvalidTextError });
  }
});

test('what is marked to be spelled is spelled', async (t) => {
  t.is(await said('Use <spell>ab-12</spell> now'), await said('Use A, B, one, two now'));
  t.is(await said('<say-as interpret-as="characters">nasa</say-as>'), await said('N, A, S, A'));
});

test('a pronunciation replaces whole words, the longest first, before any other rule', async (t) => {
  const list = [
    { text: 'new', say: 'fresh' },
    { text: 'New York', say: 'the big apple' },
    { text: 'US', say: 'America' },
    { text: 'C++', say: 'see more' },
    { text: '東京', say: 'Tokyo' },
    { text: 'café’s', say: '2 bars' },
  ];
  t.is(
    await said("NEW news from New\nYork: tell us of the US, C++, 東京 and cafe\u0301's", list),
    await said('fresh news from the big apple: tell us of the America, see more, Tokyo and two bars'),
  );
});

test("IPA is taken as dictionaries write it, and takes a word's ending", async (t) => {
  const list = [{ text: 'Oisin', ipa: '/ɔɪ.ˈʃiːn/' }];
  t.is(await said("the Oisin's", list), 'ðɪ Yʃˈinz.');
});

test('a list that cannot be used is refused', async (t) => {
  for (const list of [
    [{ text: ' ', say: 'x' }],
    [{ text: 'a', say: 'b', ipa: 'b' }],
    [{ text: 'a', ipa: 'ʘ' }],
    [{ text: 'a', ipa: '//' }],
    [{ text: 'a', say: 'b'.repeat(101) }],
    [{ text: 'a', say: 'b'.repeat(100) }],
    Array(501).fill({ text: 'a', say: 'b' }),
  ]) {
    await t.throwsAsync(said('a '.repeat(1000), list), { instanceOf: InvalidTextError });
  }
});

test('each written word has its own phonemes, however it is rewritten', async (t) => {
  const words = await wordsIn('🎉 One of the "best" [links](http://a.b) cost $5 &amp; 2 kg, I am told.');
  t.deepEqual(
    words.map(({ text, sound }) => `${text}=${sound.replace(/[ˈˌ]/g, '')}`).join('|'),
    'One=wʌn|of=ʌv|the=ðə|"best"=bɛst|links=lɪŋks|cost=kɔst|$5=fIv dɑləɹz|&=ænd|2=tu|kg,=kɪləɡɹæmz|I=I|am=ɐm|told.=tOld',
  );
});

test('the words of plain text are those between its spaces', async (t) => {
  const plain = casesIn('unseen').filter(({ text }) => /^[A-Za-z\d][A-Za-z\d ,.'$%-]+$/.test(text));
  t.true(plain.length > 50);
  for (const { text } of plain)
    t.deepEqual(
      (await wordsIn(text)).map((word) => word.text),
      text.split(' '),
    );
});

test('words come in order, and are found at their offsets, in any text', async (t) => {
  const pieces = casesIn('unseen').flatMap(({ text }) => text.split(' '));
  const text = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(' ', ' ', '', '\r\n', '<break/>')), {
    maxLength: 20,
    size: 'max',
  });
  const property = fc.asyncProperty(text, async (parts) => {
    const source = parts.flat().join('');
    const words = await wordsIn(source).catch((error) => {
      fc.pre(!(error instanceof UnspeakableTextError));
      throw error;
    });
    const characters = [...source];
    return words.every(
      ({ text, offset, first, last }, index) =>
        characters.slice(offset).join('').startsWith(text) && first < last && offset >= (words[index - 1]?.offset ?? 0),
    );
  });
  await t.notThrowsAsync(fc.assert(property, trials(300)));
});

function buffered(fragments) {
  const buffer = new SentenceBuffer();
  return [...fragments.flatMap((fragment) => buffer.push(fragment)), buffer.flush()];
}

async function assertReadsAsWhole(t, fragments) {
  const heard = async (text) => (await linesOf(text)).map(({ phonemes, pauseSeconds }) => [phonemes, pauseSeconds]);
  t.deepEqual((await Promise.all(buffered(fragments).map(heard))).flat(), await heard(fragments.join('')));
}

for (const marked of [
  'Red. |Green! |Blue? |Done',
  'Dr. Patel paid $3.50 at 9 a.m. on Monday. |It was 20. |Fine by me',
  'Bring fruit, e.g. pears, etc. |Then rest. |',
  '"Why?" she asked. |Well... maybe. |See [this. Or that](a.b) too',
  '## Plan\n|1. Pack the tent\n|- Go\n|A line that was\nwrapped goes on',
  'El Sr. Ruiz vino. |Am 3. Oktober auch. |雨です。|はい',
]) {
  test(`a buffer gives whole sentences, a character at a time: ${JSON.stringify(marked)}`, (t) => {
    t.deepEqual(buffered([...marked.replaceAll('|', '')]), marked.split('|'));
  });
}

test('text that is read as its sentences arrive has the pauses of the whole', async (t) => {
  await assertReadsAsWhole(t, ['One.', ' Two', '.\r\n\r\n', 'Three', '! ', 'Four', '\n\n', 'Five.']);
});

test('a tag that opens a sentence is not read, though it closes in a later one', async (t) => {
  for (const text of [
    '<speak>One. Two.</speak>',
    'One. <answer><b>Two. Three.</b></answer>',
    '<answer>\n- One\n</answer>',
  ]) {
    const parts = await Promise.all(buffered([...text]).map((part) => phonemesOf(part)));
    t.deepEqual(parts.flat(), await phonemesOf(text));
  }
  t.is(await said('<div> is a tag'), await said('div is a tag'));
});

test('a buffer loses nothing and gives no blank sentence, however the text is cut', (t) => {
  const fragment = fc.string({
    unit: fc.constantFrom('Dr', 'The', 'cat', '3', '.', '. ', '?', '"', ' ', '\n', '- ', '。'),
  });
  const property = fc.property(fc.array(fragment), (fragments) => {
    const given = buffered(fragments);
    return given.join('') === fragments.join('') && given.slice(0, -1).every((sentence) => sentence.trim() !== '');
  });
  t.notThrows(() => fc.assert(property, trials(500)));
});
