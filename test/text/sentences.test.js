import test from 'ava';
import fc from 'fast-check';
import { cleanForms, cleanMarks } from '../../dist/text/clean.js';
import { sentencesOf } from '../../dist/text/sentences.js';
import { Traced } from '../../dist/text/traced.js';
import { trials } from '../support/trials.js';

const sentencesIn = (text, language = 'en-US') => [
  ...sentencesOf(cleanMarks(cleanForms(Traced.source(text))), language),
];
const cut = (text, language) => sentencesIn(text, language).map((sentence) => sentence.text.text);

// Each is its sentences joined by "|", in place of one space.
for (const marked of [
  'Red.|Green!|Blue?|Done',
  'Dr. Patel met Mrs. Okafor on Mt. Kenya.|They talked.',
  'Bring fruit, e.g. Pears, figs, etc.|Then rest.',
  'Pens, ink, etc. are sold here.',
  'J. R. R. Tolkien wrote it.|So did I.|Nobody knew.',
  'We need plan B.|The first one failed.',
  'The U.S. Senate met at 9 a.m. on Monday in the U.S.|It rained.',
  'St. Mary lives on High St.|She likes it.',
  'See No. 5 and Fig. 2.|I said no.|Fine.',
  'It rose 3.5 percent at example.com in v1.2.|Good.',
  '"Why?" she asked.|"Because."|He left (at last.)|Good.',
  'Well… maybe not…|We shall see.',
  'ok.|see you there.|bye',
  "He can't.|Nor can Bob's.|Pity.",
  'It cost $5M.|Bob paid 2 oz. of gold for 10 min.|Ann left.',
  'Go to 12 Elm Dr.|The door is red.',
]) {
  test(`sentence ends: ${marked}`, (t) => t.deepEqual(cut(marked.replaceAll('|', ' ')), marked.split('|')));
}

for (const [language, text, sentences] of [
  ['es-ES', '¿Vino el Sr. Ruiz? ¡Sí! Vive en EE. UU. desde ayer.', 3],
  ['de-DE', 'Am 3. Oktober kamen z. B. zwei. Es waren 20. Dann mehr.', 3],
  ['fr-FR', '« Bonjour ! » dit M. Blanc. Ça va ?', 2],
  ['hi-IN', 'डॉ. राव आए। वे बैठे। क्यों?', 3],
  ['ja-JP', '雨です。「行こう！」と言った。本当？はい', 4],
  ['zh-CN', '下雨了。“真的吗？”他问！好', 4],
  ['ar-JO', 'كيف حالك؟ أنا بخير، شكرا.', 2],
]) {
  test(`sentence ends in ${language}`, (t) => t.is(cut(text, language).length, sentences));
}

test('list items and headings end at the end of their line', (t) => {
  t.deepEqual(cut('Shopping\n- eggs\n• brown bread\n1. Pay at the till\n2) Go home\nmilk\ntea'), [
    'Shopping',
    'eggs',
    'brown bread',
    '1. Pay at the till',
    '2) Go home',
    'milk',
    'tea',
  ]);
  t.deepEqual(cut('Doors open.\nGrab a seat 🎉\nLights down.'), ['Doors open.', 'Grab a seat', 'Lights down.']);
});

test('prose reads the same at any width of wrapping', (t) => {
  const prose =
    'The ferry to Stornoway left Ullapool at 10 in the morning, and Captain Morrison said that the crossing ' +
    'would be rough. I doubt that Margaret heard him, since she was asleep long before the Summer Isles went by.';
  for (let width = 45; width <= 100; width++) {
    const wrapped = prose.replace(new RegExp(`(.{1,${width}})(?: |$)`, 'g'), '$1\r\n');
    t.deepEqual(cut(wrapped), cut(prose), `at ${width} columns`);
  }
});

test('a hyphen at the end of a line ends no sentence', (t) => {
  t.deepEqual(cut('A fine exam-\r\nple of ty\u00AD\npography.'), ['A fine example of typography.']);
  t.deepEqual(cut('Both pre-\nand post-war, Anglo-\nSaxon'), ['Both pre- and post-war, Anglo- Saxon']);
});

test('a blank line ends a paragraph', (t) => {
  const ends = (text) => sentencesIn(text).map(({ endsParagraph }) => endsParagraph);
  t.deepEqual(ends('One. Two\r\n \t\r\n\r\nthree'), [false, true, false]);
  t.deepEqual(ends('One. Two.\n\n'), [false, true]);
});

test('cutting keeps every letter and digit, in order', (t) => {
  const part = fc.constantFrom('Dr', 'e.g', 'I', 'The', 'cat', '3', '.', '. ', '?', '"', ' ', '\n', '\n\n', '- ', '…');
  const lettersOf = (text) => text.replace(/[^a-z\d]/gi, '');
  const property = fc.property(fc.string({ unit: part, maxLength: 60, size: 'max' }), (text) => {
    return lettersOf(cut(text).join('')) === lettersOf(text);
  });
  t.notThrows(() => fc.assert(property, trials(1000)));
});
