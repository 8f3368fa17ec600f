import { stripVTControlCharacters } from 'node:util';

/** The text is in a script that the voice cannot speak. */
export class UnspeakableTextError extends Error {
  override readonly name = 'UnspeakableTextError';
}

/** Styled, joined and full-width forms of plain letters and digits, and units and Roman numerals in one character. */
const COMPATIBILITY_FORMS = /[Ĳĳŉ℃℉Ⅰ-ⅿ㎀-㏟\uFB00-\uFB06\uFF01-\uFF5E\u{1D400}-\u{1D7FF}]+/gu;
/** A Greek letter by itself is a symbol, which English reads by its name. */
const FOREIGN_LETTERS = /[^\P{L}\p{sc=Latin}\p{sc=Greek}\p{sc=Common}]+|\p{sc=Greek}{2,}/gu;
/** espeak-ng names the accents of rare letters, and of any that stands alone. */
const NAMED_ACCENTS = /[ƀ-ɏḀ-ỿ]|(?<!\p{L})[À-ſ](?!\p{L})/gu;

/** In order. Between them they leave only characters that espeak-ng reads as English, rather than names. */
const REWRITES: [RegExp, string][] = [
  [/\r\n|[\r\v\u0085\u2028]/g, '\n'],
  [/[\f\u2029]/g, '\n\n'],
  [/\u00AD(?=\n)/g, '-'],
  [/\u200B/g, ' '],
  [/[#*\d]\uFE0F?\u20E3/g, ' '],
  [/[\p{Cf}\p{M}]/gu, ''],
  [/[‘’‚‛ʼ`´]/g, "'"],
  [/[“”„‟«»「」]/g, '"'],
  [/(?<=\d ?)−(?= ?\d)/g, ' minus '],
  [/[‐‑−]|(?<=\S)[‒–](?=\S)/g, '-'],
  [/№/g, ' number '],
  [/。/g, '. '],
  [/、/g, ', '],
  [/‼/g, '!'],
  [/[⁉‽]/g, '?'],
  [/[[{]/g, '('],
  [/[\]}]/g, ')'],
  [/[•◦‣⁃●▪·]/g, '•'],
  [FOREIGN_LETTERS, ' '],
  [/[\p{Extended_Pictographic}¡¿]|[^\n -~¢-ſΑ-ΡΣ-Ωα-ω€₹₽₩‰‒–—―…•⅓-⅞≈≠≤≥∞√]/gu, ' '],
  [/ {2,}/g, ' '],
  [/\.{3,}|\.(?: \.){2,}/g, '…'],
  [/[‒–―]|(?<=\S ?)-{2,}|(?<=\S )-(?= )/g, '—'],
];

/** Gives one plain form to all the ways of typing and saving a text. Emoji and stray foreign words become spaces. */
export function cleanText(raw: string): string {
  const text = stripVTControlCharacters(raw)
    .replace(COMPATIBILITY_FORMS, (form) => form.normalize('NFKC'))
    .normalize('NFC');
  if (count(text, FOREIGN_LETTERS) > count(text, /\p{sc=Latin}+/gu)) {
    throw new UnspeakableTextError('Most of the text is in a script that this voice cannot speak. It reads English.');
  }
  const folded = text.replace(NAMED_ACCENTS, (letter) => letter.normalize('NFD'));
  return REWRITES.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), folded);
}

function count(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, '').length;
}
