import { HINDI, JAPANESE, MANDARIN } from './asian.js';
import { FRENCH, GERMAN, ITALIAN, PORTUGUESE, SPANISH } from './european.js';
import type { Customs } from './types.js';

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
