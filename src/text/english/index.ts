import { applyGroups, applyRules, type Group, type Rule } from '../rules.js';
import type { Traced } from '../traced.js';
import { ADDRESSES, STATE_NAMES } from './addresses.js';
import { ARTICLE_A, CAPITALS } from './capitals.js';
import { DATES } from './dates.js';
import { FIGURES, RANGES, SIGNED, TYPED } from './figures.js';
import { LINKS } from './links.js';
import { CURRENCY_SIGNS, MONEY } from './money.js';
import { PHONES } from './phones.js';
import { REFERENCES } from './references.js';
import { ROMAN_NUMERALS } from './roman.js';
import { SCORES } from './scores.js';
import { RARER_SHORTENINGS, SHORTENINGS } from './shortenings.js';
import { COMPARING, SIGN_RULES } from './signs.js';
import { ALGEBRA } from './sums.js';
import { RARER_TIMES, TIMES } from './times.js';
import { BARE_UNITS, UNIT_RULES } from './units.js';

const ALWAYS = /./;
const DIGIT = /\d/;

/** In order: the surer a pattern, the earlier it takes its digits. */
const GROUPS: Group[] = [
  [ALWAYS, [ARTICLE_A]],
  [/[^ -~]/, TYPED],
  [/[@#_/\\:]|\.\w|--|\(\)/, LINKS],
  [/[A-Z][a-z]{1,12}\.? \d{1,3}:\d|\d\([a-z]\)|\b(?:[bcdr]|fl|edn?|Eds?|eds|cent|pp?|sc)\.|th ed|\([Cc]\)/, REFERENCES],
  [/[=^<>≠≤≥]|\w\(|[a-z] \+| -[A-Za-z]|1\/[nxy]|\b(?:sin|cos|tan)\b/, ALGEBRA],
  [/\d[-/]\d|(?<!\w)\.\d|\d'/, SCORES],
  [/ [A-Z]/, ADDRESSES],
  [/[a-z], [A-Z](?:[A-Z]\b|[a-z]{1,4}\.|\.[A-Z]\.)|\([DRI]-/, STATE_NAMES],
  [
    /(?:[A-Za-z][a-z]{2}|[Nn]o|ft|Ph)\. |\best\.|%ile|\b(?:R[Ee]|re|No|Ph):|yo\b|-y-o| bc |\((?:TM|tm|R)\)/,
    RARER_SHORTENINGS,
  ],
  [ALWAYS, SHORTENINGS],
  [/\b[IVXLCDM]+\b|WW|\([iv]|^[iv]{1,4}x?[.)]/, ROMAN_NUMERALS],
  [/[<>≤≥≠=—]/, COMPARING],
  [/\d|\b(?:Ja|Fe|Ma|Ap|Ju|Au|Se|Oc|No|De|Mo|Tu|We|Th|Fr|Sa|Su)[a-z]{1,3}\b/, DATES],
  [/\d:\d\d\.\d|\b(?:[2-9]\d|0\d?):\d\d|\b1:1\b|\d{4} ?h|\dh\d|16:10|\d[ap]\b| 0\d{3}\b/, RARER_TIMES],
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
  return applyRules(applyGroups(sentence, GROUPS, language), SPACING).trim();
}
