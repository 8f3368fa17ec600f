import * as british from 'n2words/en-GB';
import * as american from 'n2words/en-US';
import type { Place } from '../rules.js';

/** A number as it is written: with commas in threes or in the Indian way, and with decimals. */
export const NUMBER = String.raw`(?:(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,2}(?:,\d\d){1,3},\d{3}|\d{1,21})(?:\.\d{1,30})?|\.\d{1,30})(?!\d)`;
/** Not inside a word or a longer number. */
export const START = String.raw`(?=[\d.])(?<![\wÀ-ſ]|\d[.,])`;

/** Outside North America a day comes before its month, and "and" before the tens. */
export const isAmerican = (language: string) => !/-(?:GB|IE|AU|NZ|IN|ZA)\b/.test(language);

const spaced = (words: string) => words.replaceAll('-', ' ');
const DIGITS = Array.from({ length: 10 }, (_, digit) => american.toCardinal(digit));

/** One by one. Anything else in the text is left out. */
export const digits = (text: string) => Array.from(text.replace(/\D/g, ''), (digit) => DIGITS[Number(digit)]).join(' ');

export function cardinal(number: string, language = 'en-US'): string {
  const [whole = '', decimals] = number.replaceAll(',', '').split('.');
  const words = whole && spaced((isAmerican(language) ? american : british).toCardinal(BigInt(whole)));
  return decimals === undefined ? words : `${words} point ${digits(decimals)}`.trim();
}

export function ordinal(number: string, language = 'en-US'): string {
  const value = BigInt(number.replaceAll(',', ''));
  return value === 0n ? 'zeroth' : spaced((isAmerican(language) ? american : british).toOrdinal(value));
}

/** The last two digits of a year, a time or a room: "oh five", "forty two". */
export const pair = (two: string) => (two.startsWith('0') ? `oh ${digits(two.slice(1))}` : cardinal(two));

/** As years, rooms and model numbers are said: "nineteen oh five", "seven forty seven". */
export function inPairs(number: string, language = 'en-US'): string {
  if (number.startsWith('0') || number.length > 4) return digits(number);
  if (number.length <= 2 || /^\d00\d?$/.test(number)) return cardinal(number, language);
  return `${cardinal(number.slice(0, -2))} ${number.endsWith('00') ? 'hundred' : pair(number.slice(-2))}`;
}

export const plural = (words: string) => words.replace(/(?<![aeo])y$/, 'ie').replace(/(?:x|ch|s|z)$/, '$&e') + 's';

/** Words after which a quantity is complete, and describes no noun. */
const NOT_A_NOUN =
  /^ (?:of|in|on|at|to|for|from|by|per|a|an|the|and|or|but|is|was|are|were|will|would|has|had|I|you|we|they|he|she|it|that|which|each|off|more|less|ago|away|with|as|if)\b/;

/** Whether a quantity describes the noun after it, and so is singular: "a five dollar bill". */
export function describesNoun({ before, after }: Place): boolean {
  const hasArticle =
    /\b(?:an?|the|this|each|every|its|their|our|your|my|his|her|\w+'s) (?:(?:new|[a-z]+(?:ed|ive|al|ly)) )?$/i;
  const isPronoun =
    /\b(?:it|that|there|he|she|what|here)'s $|\b(?:an? (?:extra|additional|estimated|further|total)) $/i;
  return (
    hasArticle.test(before) &&
    !isPronoun.test(before) &&
    /^[ -](?:[A-Za-z]|\d+[A-Z])/.test(after) &&
    !NOT_A_NOUN.test(after)
  );
}

/** Whether the next word is a plural noun, as far as its spelling tells. */
export function isBeforePlural(after: string): boolean {
  const word = /^\+? (?:(?:new|more|active|total|other|daily|monthly) )?([a-z]+)\b/.exec(after)?.[1] ?? '';
  if (/^(?:people|children|men|women|feet|staff|percent|square)$/.test(word)) return true;
  return (
    /[^su]s$/.test(word) && !/^(?:was|is|has|as|his|its|this|does|vs|onwards|marks|sees|brings|looks|seems)$/.test(word)
  );
}
