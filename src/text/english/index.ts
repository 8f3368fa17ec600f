import { applyRules, type Rule } from '../rules.js';
import type { Traced } from '../traced.js';
import { ADDRESSES } from './addresses.js';
import { ARTICLE_A, CAPITALS } from './capitals.js';
import { DATES, TIMES } from './dates.js';
import { FIGURES, RANGES, SIGNED, TYPED } from './figures.js';
import { LINKS } from './links.js';
import { CURRENCY_SIGNS, MONEY } from './money.js';
import { PHONES } from './phones.js';
import { ROMAN_NUMERALS } from './roman.js';
import { SHORTENINGS } from './shortenings.js';
import { COMPARING, SIGN_RULES } from './signs.js';
import { BARE_UNITS, UNIT_RULES } from './units.js';

const ALWAYS = /./;
const DIGIT = /\d/;

/** In order: the surer a pattern, the earlier it takes its digits. A group runs if the sentence has what it needs. */
const GROUPS: [needs: RegExp, rules: Rule[]][] = [
  [ALWAYS, [ARTICLE_A]],
  [/[^ -~]/, TYPED],
  [/[@#_/\\:]|\.\w|--|\(\)/, LINKS],
  [/ [A-Z]/, ADDRESSES],
  [ALWAYS, SHORTENINGS],
  [/\b[IVXLCDM]+\b|WW|\([iv]/, ROMAN_NUMERALS],
  [/[<>≤≥≠=—]/, COMPARING],
  [/\d|\b(?:Ja|Fe|Ma|Ap|Ju|Au|Se|Oc|No|De|Mo|Tu|We|Th|Fr|Sa|Su)[a-z]{1,3}\b/, DATES],
  [DIGIT, [...PHONES, ...TIMES, ...SIGNED, ...MONEY, ...RANGES]],
  [/[\d/]|per /, UNIT_RULES],
  [/[\d^]/, FIGURES],
  [ALWAYS, [...BARE_UNITS, CURRENCY_SIGNS, ...SIGN_RULES, ...CAPITALS]],
];

const SPACING: Rule[] = [
  [/(?<![A-Za-zÀ-ſ])-|-(?![A-Za-zÀ-ſ])/g, ' '],
  [/ {2,}/g, ' '],
  [/ (?=[.,;:!?)]|'s\b|"(?:[ .,;:!?)]|$))|(?<=(?:^|[ (])"|\() /g, ''],
];

/** Writes a sentence's figures, signs and shortened words as a person would say them. Capitals are left to be spelled. */
export function spellOutEnglish(sentence: Traced, language: string): Traced {
  const spelledOut = GROUPS.reduce(
    (text, [needs, rules]) => (needs.test(text.text) ? applyRules(text, rules, language) : text),
    sentence,
  );
  return applyRules(spelledOut, SPACING).trim();
}
