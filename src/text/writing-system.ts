import { LRUCache } from 'lru-cache';
import { quote } from '../errors.js';
import { UnspeakableTextError } from './errors.js';
import { applyRules, type Rule } from './rules.js';
import type { Traced } from './traced.js';

/** The codes that stand for several scripts, or for a form of one. */
const SCRIPTS_OF: Record<string, string[]> = {
  Jpan: ['Han', 'Hiragana', 'Katakana'],
  Hrkt: ['Hiragana', 'Katakana'],
  Hans: ['Han'],
  Hant: ['Han'],
  Kore: ['Hangul'],
};

/** espeak-ng names the accents of rare letters, except in the languages that have them. */
const RARE_LETTERS: Rule = [/[ƀ-ɏḀ-ỿ]/g, ({ text }) => withoutAccents(text)];
const WITH_RARE_LETTERS = /^(?:vi|ro|az)\b/;
/** It knows no others, such as those of the phonetic alphabet, and would spell out their codes. */
const UNKNOWN_LATIN = /(?![A-Za-zªºÀ-ſ])[\p{sc=Latin}\p{sc=Common}](?<=\p{L})(?<![ー〆])/gu;

export const withoutAccents = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '');

/** Every voice can say Latin letters, and a Greek letter by itself is a symbol, which is read by its name. */
const foreignWords = new LRUCache<string, RegExp>({
  max: 100,
  memoMethod: (language) => {
    const { script = 'Latn' } = new Intl.Locale(language).maximize();
    const known = [...(SCRIPTS_OF[script] ?? [script]), 'Latin', 'Common'].map((name) => `\\p{sc=${name}}`).join('');
    const symbol = String.raw`(?<!\p{sc=Greek})[Α-Ωα-ω](?!\p{sc=Greek})`;
    return new RegExp(String.raw`(?:(?!${symbol})[^\P{L}${known}]\p{M}*)+`, 'gu');
  },
});

/**
 * Refuses a text with a word in a script that the language does not use. Such a word is left out only where it is an
 * aside in brackets, as in "Tokyo (東京)", in a text that is mostly readable.
 */
export function requireSpeakable(text: Traced, language: string, hasDictionary: boolean): Traced {
  if (/^\p{ASCII}*$/u.test(text.text)) return text;
  // espeak-ng reads kana, but calls each kanji "Chinese letter".
  const foreign = foreignWords.memo(
    language.startsWith('ja') && !hasDictionary ? 'ja-Hrkt' : (language.split('-')[0] ?? ''),
  );
  const lettersIn = (part: string) => part.replace(/\P{L}+/gu, '').length;
  let isMostlyReadable: boolean | undefined;
  const leaveOut: Rule = [
    foreign,
    ({ text: word, before }) => {
      isMostlyReadable ??= 2 * lettersIn(text.text.replace(foreign, '')) > lettersIn(text.text);
      if (isMostlyReadable && before.lastIndexOf('(') > before.lastIndexOf(')')) return '';
      const name = new Intl.DisplayNames('en', { type: 'language' }).of(language) ?? language;
      throw new UnspeakableTextError(
        `${quote(word)} is in a script that cannot be read as ${name}. ` +
          'Choose a voice or language that has it, or give a pronunciation for it.',
      );
    },
  ];
  const latin: Rule[] = [RARE_LETTERS, [UNKNOWN_LATIN, ({ text: letter }) => plainLetter(letter)]];
  return applyRules(text, [leaveOut, ...(WITH_RARE_LETTERS.test(language) ? [] : latin)]);
}

function plainLetter(letter: string): string {
  return letter === 'ə' || letter === 'Ə' ? 'e' : letter.normalize('NFKD').replace(/[^A-Za-z]/g, '');
}
