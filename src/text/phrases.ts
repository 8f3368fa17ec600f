import { respell } from './respell.js';
import { abbreviationEndsAt } from './sentences.js';

/** Words that espeak-ng reads in one breath, and the punctuation mark after them, which it would drop. */
export interface Phrase {
  words: string;
  mark: string;
}

/** Commas, colons and dots inside numbers and names are left to espeak-ng. */
const MARK = /[;!?—…"“”()•]|(?<!\d)[,:]|[,:](?!\d)|\.(?![\p{L}\d])/gu;
/** Three or more words in capitals are emphasis. Fewer may be initials, such as US and IT. */
const SHOUTING = /(?<![\p{L}'])\p{Lu}[\p{Lu}']*(?:[ ,-]+\p{Lu}[\p{Lu}']*){2,}(?![\p{L}'])/gu;
/** espeak-ng silently cuts a word short at 200 phonemes, which a spelled-out one reaches soon. */
const OVERLONG_WORD = /[\p{L}']{31,}|\d{16,}/gu;
/** It skips letters of "a. b. c.", but not of "a.b.c.". */
const SPACE_IN_INITIALS = /(?<=(?<![\p{L}\d'])\p{L}\.) (?=\p{L}(?:\.|$))/gu;
/** It gathers dotted initials into one word, and crashes when that grows too long. */
const MANY_INITIALS = /((?:[^.]{1,4}(?<!\d)\.){7}[^.]{1,4})(?<!\d)\./g;
const WORD_PIECE = /.{15}(?=.)/gu;

export function phrasesOf(sentence: string): Phrase[] {
  const text = lowerShouting(sentence)
    .replace(/(?<![\p{L}\d.,!?…)])"(?=[^ .,;:!?)])/gu, '“')
    .replaceAll('"', '”');
  const phrases: Phrase[] = [];
  let start = 0;
  const add = (end: number, mark: string) => {
    phrases.push({ words: avoidEspeakFaults(respell(text.slice(start, end))).trim(), mark });
    start = end + 1;
  };
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    if (mark !== '.' || !abbreviationEndsAt(text, index)) add(index, mark === '•' ? ',' : mark);
  }
  add(text.length, '');
  return phrases;
}

function avoidEspeakFaults(words: string): string {
  return words
    .replace(OVERLONG_WORD, (word) => word.replace(WORD_PIECE, '$& '))
    .replace(SPACE_IN_INITIALS, '')
    .replace(MANY_INITIALS, '$1, ');
}

function lowerShouting(sentence: string): string {
  if (!/\p{Ll}/u.test(sentence) && sentence.includes(' ')) return lower(sentence);
  // Capitals with only commas between them are a list of initials.
  return sentence.replace(SHOUTING, (words) => (/[^,] /.test(words) ? lower(words) : words));
}

/** espeak-ng reads a small "i" as the letter. */
function lower(words: string): string {
  return words.toLowerCase().replace(/\bi\b/g, 'I');
}
