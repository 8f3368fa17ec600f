import type { Passage } from './types.js';

type Convert = (text: string) => string;

let simplifier: Promise<Convert> | undefined;
let traditionalizer: Promise<Convert> | undefined;

const simplify = () =>
  (simplifier ??= import('opencc-js/t2cn').then(({ Converter }) => Converter({ from: 'tw', to: 'cn' })));
const traditionalize = () =>
  (traditionalizer ??= import('opencc-js/cn2t').then(({ Converter }) => Converter({ from: 'cn', to: 'tw' })));

const WIDE_FORM_OFFSET = 0xfee0;
const withWideMarks = (text: string) =>
  text.replace(/(?<=\p{sc=Han})[,?!:;]/gu, (mark) => String.fromCharCode(mark.charCodeAt(0) + WIDE_FORM_OFFSET));

/**
 * Whisper writes Chinese in either script as it pleases. This gives the one that the tag names or implies, and
 * otherwise the usual one: simplified for Mandarin, traditional for Cantonese.
 */
export async function inOneScript(passage: Passage, tag?: string): Promise<Passage> {
  const { words, language } = passage;
  if (language !== 'zh' && language !== 'yue') return passage;
  const scripts = [tag ?? language, language].map((each) => new Intl.Locale(each).maximize().script);
  const convert = await (scripts.find((script) => script?.startsWith('Han')) === 'Hant' ? traditionalize : simplify)();
  return { language, words: words.map((word) => ({ ...word, text: withWideMarks(convert(word.text)) })) };
}
