import { applyRules, type Rule } from './rules.js';
import type { Traced } from './traced.js';

/** Words that are read in one breath, and the punctuation mark after them, which espeak-ng would drop. */
export interface Phrase {
  words: Traced;
  mark: string;
}

/** Commas, colons and dots inside numbers and names are not punctuation. */
const MARK = /[;!?—…“”()]|(?<!\d)[,:]|[,:](?!\d)|\.(?![\p{L}\d])/gu;

const BEFORE_CUTTING: Rule[] = [
  [/(?<![^ (—])"(?=[^ .,;:!?)])/g, '“'],
  [/"/g, '”'],
  [/ ?•/g, ','],
  // A dot that ended no sentence belongs to a shortened word.
  [/\.(?= [^ ]|[,;:!?])/g, ''],
  // espeak-ng silently cuts a word short at 200 phonemes, which a spelled-out one reaches soon.
  [/[A-Za-zÀ-ӿ']{41,}|\d{16,}/g, ({ text }) => text.replace(/.{15}(?=.)/g, '$& ')],
  // It gathers dotted initials into one word, and crashes when that grows too long.
  [/((?:[^.]{1,4}(?<!\d)\.){7}[^.]{1,4})(?<!\d)\./g, '$1, '],
];

export function phrasesOf(sentence: Traced): Phrase[] {
  const text = applyRules(sentence, BEFORE_CUTTING);
  const marks = text.text.match(MARK) ?? [];
  return [...text.split(MARK)].map((words, index) => ({ words: words.trim(), mark: marks[index] ?? '' }));
}
