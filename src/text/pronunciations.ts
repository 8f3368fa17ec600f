import { quote } from '../errors.js';
import { cleanForms, PRIVATE_USE } from './clean.js';
import { InvalidTextError } from './errors.js';
import { anyOf } from './rules.js';
import { Traced } from './traced.js';

/** How to say a word or phrase: as other words, or in IPA. */
export interface Pronunciation {
  text: string;
  say?: string | undefined;
  ipa?: string | undefined;
}

const MAX_ENTRIES = 500;
const MAX_LENGTH = 100;
/** How many characters they may add to a text. */
const MAX_GROWTH = 20_000;

/** A word that is given in IPA is one character in the text: this one plus its place in the list. */
const FIRST_STAND_IN = 0xe000;
export const STAND_IN = '[\\uE000-\\uEFFF]';

/** Inside a word of a script that has spaces between its words. */
const LETTER = String.raw`[^\P{L}\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]|[\p{M}\d]`;
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

const plain = (text: string) =>
  cleanForms(Traced.of(text.replace(PRIVATE_USE, ' ')))
    .text.trim()
    .replace(/\s+/g, ' ');

function check({ text, say, ipa }: Pronunciation): void {
  if ([text, say, ipa].some((part = '') => part.length > MAX_LENGTH)) {
    throw new InvalidTextError(`The pronunciation of ${quote(text)} has a part of over ${MAX_LENGTH} characters.`);
  }
  if (plain(text) === '') throw new InvalidTextError('A pronunciation has blank text.');
  if ((say === undefined) === (ipa === undefined) || ipa?.trim() === '') {
    throw new InvalidTextError(`The pronunciation of ${quote(text)} needs either "say" or "ipa".`);
  }
}

/** A caller's list. An entry with a capital letter matches only as it is written, and any other in any case. */
export class Pronunciations {
  readonly #entries: readonly Pronunciation[];

  constructor(entries: readonly Pronunciation[] = []) {
    if (entries.length > MAX_ENTRIES) {
      throw new InvalidTextError(`A request may have ${MAX_ENTRIES} pronunciations, but has ${entries.length}.`);
    }
    entries.forEach(check);
    this.#entries = entries;
  }

  /** Replaces whole words and phrases, the longest first. Also gives the length of the IPA that now stands in it. */
  applyTo(text: Traced): { text: Traced; ipaLength: number } {
    const lowered = text.text.toLowerCase().replace(/\s+/g, ' ');
    // A list is often a whole glossary, and a pattern for all of it would be slow to compile.
    const indexes = new Map(
      this.#entries
        .map((entry, index) => [plain(entry.text), index] as const)
        .filter(([key]) => lowered.includes(key.toLowerCase())),
    );
    let [growth, ipaLength] = [0, 0];
    if (indexes.size === 0) return { text, ipaLength };
    const keys = anyOf(indexes.keys()).replaceAll(' ', String.raw`\s{1,8}`);
    const replaced = text.replace(new RegExp(`(?=${keys})${WORD_EDGE}${keys}${WORD_EDGE}`, 'giu'), ([match]) => {
      const written = match.replace(/\s+/g, ' ');
      const index = indexes.get(written) ?? indexes.get(written.toLowerCase());
      if (index === undefined) return undefined;
      const { say, ipa = '' } = this.#entries[index] ?? {};
      ipaLength += ipa.length;
      growth += (say ?? ipa).length - match.length;
      if (growth > MAX_GROWTH) {
        throw new InvalidTextError(`The pronunciations make the text over ${MAX_GROWTH} characters longer.`);
      }
      return say === undefined ? String.fromCharCode(FIRST_STAND_IN + index) : plain(say);
    });
    return { text: replaced, ipaLength };
  }

  /** The IPA that a character stands for, if it is one of ours. */
  ipaOf(character: string): string | undefined {
    return this.#entries[character.charCodeAt(0) - FIRST_STAND_IN]?.ipa;
  }

  /** Every entry that is given in IPA. */
  get transcribed(): { text: string; ipa: string }[] {
    return this.#entries.flatMap(({ text, ipa }) => (ipa === undefined ? [] : { text, ipa }));
  }
}
