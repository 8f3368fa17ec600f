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
const OVERLONG_WORD = /\p{L}{31,}|\d{16,}/gu;
const WORD_PIECE = /.{15}(?=.)/gu;

export function phrasesOf(sentence: string): Phrase[] {
  const text = lowerShouting(sentence)
    .replace(/(?<=^|[ (—])"(?! |$)/g, '“')
    .replaceAll('"', '”');
  const phrases: Phrase[] = [];
  let start = 0;
  const add = (end: number, mark: string) => {
    const words = text.slice(start, end).replace(OVERLONG_WORD, (word) => word.replace(WORD_PIECE, '$& '));
    phrases.push({ words: words.trim(), mark });
    start = end + 1;
  };
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    if (mark !== '.' || !abbreviationEndsAt(text, index)) add(index, mark === '•' ? ',' : mark);
  }
  add(text.length, '');
  return phrases;
}

function lowerShouting(sentence: string): string {
  if (!/\p{Ll}/u.test(sentence) && sentence.includes(' ')) return sentence.toLowerCase();
  return sentence.replace(SHOUTING, (words) => words.toLowerCase());
}
