import { NO, YES } from '../clean.js';
import { anyOf, pattern, type Rule, table } from '../rules.js';
import { withoutAccents } from '../writing-system.js';
import { ASKS_SUM, isInSum } from './sums.js';

const SIGNS = table(`
  &|&&=and, +=plus, ±|+/-=plus or minus, ×=times, ÷=divided by, ≈=approximately, √=the square root of, ∞=infinity
  %=percent, @=at, §=section, §§=sections, ¶=paragraph, ©=copyright, °=degrees, →=to, ${YES}=yes, ${NO}=no, ^=to the power of`);
const COMPARISONS = new Map(
  Object.entries({
    '<': 'less than',
    '>': 'greater than',
    '≤': 'less than or equal to',
    '<=': 'less than or equal to',
    '≥': 'greater than or equal to',
    '>=': 'greater than or equal to',
    '≠': 'not equal to',
    '!=': 'not equal to',
  }),
);

/** These look at the digits beside them, so they come before the figures are read. */
export const COMPARING: Rule[] = [
  [/(?<=\b[A-Z][a-z]{1,20}) > (?=[A-Z][a-z])/g, ', '],
  [/<\/?([A-Za-z][\w -]{0,40})>/g, ' $1 '],
  [
    pattern`${anyOf(COMPARISONS.keys())}(?= ?[-\w$£€.(α-ω√])`,
    ({ text, before }) => ` ${/(?:[\dα-ω]|\b[A-Za-z]) ?$/.test(before) ? 'is ' : ''}${COMPARISONS.get(text) ?? ''} `,
  ],
  [/(?<=\b[a-z]) — (?=[a-z\d]\b)|(?<=\d[a-z]) — (?=\d)/g, ' minus '],
  [
    /(?<=[\d)]|\b[a-z]) \/ (?=[\d(]|[a-z]\b)|(?<=\))\/(?=[\d(])/g,
    (place) => (isInSum(place) ? ' divided by ' : undefined),
  ],
  [
    /(?<=\d) — (?=\d)/g,
    ({ before, after }) => (ASKS_SUM.test(before) || /^[\d.]+ (?:is|equals) \d/.test(after) ? ' minus ' : undefined),
  ],
];

export const SIGN_RULES: Rule[] = [
  [/(?<=[Cc]opyright) ©|©(?= [Cc]opyright)/g, ''],
  [/(?<=(?<![A-Za-z])(?:[A-DO]|AB))-(?![\w-]| (?:and|or|to) [A-Z]-)/g, ' minus'],
  [/(?<![\w])#(?= of\b)/g, 'number'],
  [/(?<!=)={1,3}(?!=)/g, ' equals '],
  [pattern`${anyOf(SIGNS.keys())}`, ({ text }) => ` ${SIGNS.get(text) ?? ''} `],
  [/(?<=\b(?:he|his|him|yes|true|pass|sir|Mister))\/(?=(?:she|her|no|false|fail|madam)\b)/gi, ' or '],
  [/(?<=\bY)\/(?=N\b)/g, ' or '],
  [/\|\|/g, ' or '],
  [/[#*/<=>\\_|~·〜‰⁻]+/g, ' '],
  // espeak-ng names the accent of a letter that stands alone.
  [/(?<![A-Za-zÀ-ſ])[ªºÀ-ſ](?![A-Za-zÀ-ſ])/g, ({ text }) => withoutAccents(text.normalize('NFKC'))],
];
