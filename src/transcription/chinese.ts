import { Tinypool } from 'tinypool';
import type { ScriptJob } from './chinese-thread.js';
import { scriptOf } from './languages.js';
import type { Passage, Word } from './types.js';

const DICTIONARIES_IDLE_MS = 10 * 60_000;

/** Its thread keeps the process alive only while it works. */
let converter: Tinypool | undefined;

function convert(job: ScriptJob): Promise<string[]> {
  converter ??= new Tinypool({
    filename: new URL('chinese-thread.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: DICTIONARIES_IDLE_MS,
    execArgv: [],
  });
  return converter.run(job) as Promise<string[]>;
}

const WIDE_FORM_OFFSET = 0xfee0;
const withWideMarks = (text: string) =>
  text.replace(/(?<=\p{sc=Han})[,?!:;]/gu, (mark) => String.fromCharCode(mark.charCodeAt(0) + WIDE_FORM_OFFSET));

/** The script that the tag names or implies, or else the usual one: simplified for Mandarin, traditional for Cantonese. */
export async function inOneChineseScript(words: Word[], language: string, tag?: string): Promise<Passage> {
  const scripts = [tag ?? language, language].map(scriptOf);
  const traditional = scripts.find((script) => script?.startsWith('Han')) === 'Hant';
  const texts = await convert({ words: words.map(({ text }) => text), traditional });
  return { language, words: words.map((word, index) => ({ ...word, text: withWideMarks(texts[index] ?? word.text) })) };
}
