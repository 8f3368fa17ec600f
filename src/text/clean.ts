import { stripVTControlCharacters } from 'node:util';
import { applyRules, type Rule } from './rules.js';
import type { Traced } from './traced.js';

/** Characters for private use stand for breaks and pronunciations from here on, so a text may bring none. */
export const PRIVATE_USE = /[\uE000-\uF8FF]/g;

/** Styled, joined, circled and full-width forms of letters and digits, and units and Roman numerals in one character. */
const COMPATIBILITY_FORMS =
  /[µĲĳŉ₀-₉℃℉ℓⅠ-ⅿ①-⑳⼀-⿕㎀-㏟\uFB00-\uFB06\uFB50-\uFDFB\uFE70-\uFEFC\uFF02-\uFF9F￠-￦\u{1D400}-\u{1D7FF}]+/gu;
/** The digits of Arabic, Persian, Thai and the Indian scripts. Each run of ten begins at a code ending in 0 or 6. */
const OTHER_DIGITS = /[٠-٩۰-۹๐-๙]|([०-९০-৯੦-੯૦-૯௦-௯౦-౯೦-೯൦-൯])/g;

const FORMS: Rule[] = [
  [
    // eslint-disable-next-line no-control-regex
    /\x1B(?:\[[\d;?]{0,40}[A-Za-z]|\][^\x07\x1B]{0,2000}(?:\x07|\x1B\\))/g,
    ({ text }) => stripVTControlCharacters(text),
  ],
  [/\r\n|[\r\v\u0085\u2028]/g, '\n'],
  [/[\f\u2029]/g, '\n\n'],
  [/\u00AD(?=\n)/g, '-'],
  [/[\u00A0\u2000-\u200B\u202F\u205F\u3000]/g, ' '],
  [/[#*\d]\uFE0F?\u20E3/g, ' '],
  // Persian needs its non-joiner.
  [/(?!(?<=[؀-ۿ])\u200C)[\p{Cf}\p{Variation_Selector}]/gu, ''],
  // These take no space after them, and their plain forms do.
  [/(?<![０-９\d])[，．：]|[，．：](?![０-９\d])|[！？；]/g, ({ text }) => `${text.normalize('NFKC')} `],
  [/～/g, '〜'],
  [COMPATIBILITY_FORMS, ({ text }) => text.normalize('NFKC')],
  [/\P{M}\p{M}{1,8}|[\u1100-\u11FF]{2,3}|[\u2126\u212A\u212B\uF900-\uFAFF]/gu, ({ text }) => text.normalize('NFC')],
  [OTHER_DIGITS, ({ text }, indian) => String((text.charCodeAt(0) % 16) - (indian ? 6 : 0))],
  [/[‘’‚‛ʼ´′]|(?<=[A-Za-z])`(?=(?:[stdm]|ll|re|ve)\b[^`])/g, "'"],
];

export const YES = '\uF001';
export const NO = '\uF002';

const MARKS: Rule[] = [
  [/« ?| ?»/g, ({ text, before }) => (text.startsWith(' ') && !before.includes('«') ? ' "' : '"')],
  [/(?<=[\u3040-\u9FFF])“|“(?=[\u3040-\u9FFF])/g, ' "'],
  [/”(?=[\u3040-\u9FFF])/g, '" '],
  [/[“”„‟″]/g, '"'],
  [/[「『《〈]/g, ' "'],
  [/[」』》〉]/g, '" '],
  [/[‐‑]|(?<=\S)[‒–](?=\S)|(?<![^\s(])–(?=[\d$£€])/g, '-'],
  [/[。।॥۔։።။។]/g, '. '],
  [/[、،፣]/g, ', '],
  [/؛/g, '; '],
  [/[‼]/g, '!'],
  [/[⁉‽؟]/g, '? '],
  [/٪/g, '%'],
  [/[[{【〔]/g, '('],
  [/[\]}】〕]/g, ')'],
  [/[•◦‣⁃●▪■○]|(?<![\p{L}\d])·/gu, '•'],
  [/[⇒⟶➔➜➡]|(?<![-=])[-=]{1,2}>/g, '→'],
  // The change in a price.
  [/([▲▼↑↓]) ?(?=[$£€]?\d[\d.,]{0,12} ?%)/g, (_, arrow) => ('▲↑'.includes(arrow) ? ' +' : ' -')],
  // A tick or a cross is an ornament, unless it is all that a table's cell holds.
  [/(?<=, )[✅✔☑✓](?=,|$)/gm, YES],
  [/(?<=, )[❌✖✗✘](?=,|$)/gm, NO],
  [/(?<!\S)(?:[:;]-?[()DP]|<3|\^_*\^)(?![^\s.,!?])/g, ' '],
  [/(?<![\p{L}\p{M}])\p{M}+|[\u0300-\u036F]+/gu, ''],
  [
    /(?!©)\p{Extended_Pictographic}|[^\n -~\p{L}\p{M}\p{Sc}\u200C\uE000-\uF8FF§©°±¶·×÷¼-¾⅐-⅞²³¹⁰⁴-⁹⁻‰№−‒–—―…•→≈≠≤≥∞√〜]/gu,
    ' ',
  ],
  [/ {2,}/g, ' '],
  // A closing quote belongs to the sentence that it ends.
  [/(?<=[.!?]) (?=["')](?: |$))/gm, ''],
  [/\.{3,}|\.(?: \.){2,}|…{2,}/g, '…'],
  [/[‒–―]|(?<=\S ?)-{2,}(?!(?<= --)[a-z])|(?<=\S )-(?= )/g, '—'],
];

/** Gives one plain form to all the ways of typing and saving letters, digits, spaces and line ends. */
export const cleanForms = (text: Traced) => applyRules(text, FORMS);

/** Does the same for punctuation, in any language. Emoji and ornaments become spaces. */
export const cleanMarks = (text: Traced) => applyRules(text, MARKS);
