import type { Rule } from '../rules.js';
import { HINDI, JAPANESE, MANDARIN } from './asian.js';
import { FRENCH, GERMAN, ITALIAN, PORTUGUESE, SPANISH } from './european.js';

/** What a language does its own way. The names of units, currencies and months come from the Unicode locale data. */
export interface Customs {
  /** Shortened words that a name follows. */
  titles: Map<string, string>;
  abbreviations: Map<string, string>;
  /** A time on the hour and one past it, in which $1 and $2 are the hours and the minutes. */
  clock: [string, string];
  /** The word between an amount of money and its cents, if they are said apart. */
  cents?: string;
  /** The word between "million" and what it counts. */
  of?: string;
  /** Names for currency signs that the locale data gives too formally. */
  currencies?: Map<string, string>;
  minus?: string;
  /** The word for a dash between two numbers. */
  to?: string;
  /** Rules that come before and after those that all languages share. */
  first?: Rule[];
  last?: Rule[];
}

const NONE = new Map<string, string>();
const PLAIN: Customs = { titles: NONE, abbreviations: NONE, clock: ['$1', '$1 $2'] };

const CUSTOMS = new Map(
  Object.entries({
    es: SPANISH,
    fr: FRENCH,
    it: ITALIAN,
    pt: PORTUGUESE,
    de: GERMAN,
    hi: HINDI,
    zh: MANDARIN,
    ja: JAPANESE,
  }).map(([language, own]) => [language, { ...PLAIN, ...own }]),
);

export const LANGUAGES_WITH_CUSTOMS = [...CUSTOMS.keys()];

export const customsOf = (language: string) => CUSTOMS.get(language.split('-')[0] ?? '') ?? PLAIN;

/** Whether "3." is how the language writes "third". */
export const hasOrdinalDots = (language: string) =>
  /^(?:de|lb|da|nb|no|is|fi|et|lv|cs|sk|pl|sl|hr|sr|hu|tr)\b/.test(language);
