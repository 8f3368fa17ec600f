import { inOneChineseScript } from './chinese.js';
import { toSerbianCyrillic, toSerbianLatin } from './serbian.js';
import type { Passage } from './types.js';

const SERBIAN_BY_SCRIPT = new Map(Object.entries({ Latn: toSerbianLatin, Cyrl: toSerbianCyrillic }));

/** Whisper writes a language that has two scripts in either, as it pleases. This gives the one that `tag` asks for. */
export async function inOneScript(passage: Passage, tag?: string): Promise<Passage> {
  const { words, language } = passage;
  if (language === 'zh' || language === 'yue') return inOneChineseScript(words, language, tag);
  const convert = language === 'sr' && tag && SERBIAN_BY_SCRIPT.get(new Intl.Locale(tag).script ?? '');
  return convert ? { language, words: words.map((word) => ({ ...word, text: convert(word.text) })) } : passage;
}
