import { DictionaryThread } from '../children/dictionary-thread.js';
import type { ScriptJob } from './chinese-thread.js';
import { scriptOf } from './languages.js';
import type { Passage, Word } from './types.js';

const converter = new DictionaryThread<ScriptJob, string[]>(new URL('chinese-thread.js', import.meta.url));

const WIDE_FORM_OFFSET = 0xfee0;
const withWideMarks = (text: string) =>
  text.replace(/(?<=\p{sc=Han})[,?!:;]/gu, (mark) => String.fromCharCode(mark.charCodeAt(0) + WIDE_FORM_OFFSET));

/** The script that the tag names or implies, or else the usual one: simplified for Mandarin, traditional for Cantonese. */
export async function inOneChineseScript(words: Word[], language: string, tag?: string): Promise<Passage> {
  const scripts = [tag ?? language, language].map(scriptOf);
  const traditional = scripts.find((script) => script?.startsWith('Han')) === 'Hant';
  const texts = await converter.run({ words: words.map(({ text }) => text), traditional });
  return { language, words: words.map((word, index) => ({ ...word, text: withWideMarks(texts[index] ?? word.text) })) };
}
