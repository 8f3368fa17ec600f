import type { Traced } from './traced.js';

/** Where a rule's pattern matched. */
export interface Place {
  text: string;
  /** A few words on either side. */
  before: string;
  after: string;
  /** The BCP 47 tag of the language being read. */
  language: string;
}

/**
 * A global pattern, and what to put in its place: a string, in which `$1` is a group, or a function that is given the
 * groups (empty where they took no part) and may decline. A pattern must fail in bounded time wherever it is tried, or
 * be tried only once in each run of like characters, so that reading takes time in proportion to the text.
 */
export type Rule = readonly [RegExp, string | ((place: Place, ...groups: string[]) => string | undefined)];

const CONTEXT = 48;

export function applyRules(text: Traced, rules: readonly Rule[], language = ''): Traced {
  return rules.reduce(
    (result, [pattern, replacement]) =>
      result.replace(pattern, (match) => {
        if (typeof replacement === 'string') {
          if (!replacement.includes('$')) return replacement;
          return replacement.replace(/\$(\d)/g, (_, group: string) => match[Number(group)] ?? '');
        }
        const groups = match.slice(1).map((group: string | undefined) => group ?? '');
        return replacement(placeOf(match.input, match.index, match.index + match[0].length, language), ...groups);
      }),
    text,
  );
}

/** Rules that run only if the text has what they need, which saves compiling and trying them. */
export type Group = readonly [needs: RegExp, rules: readonly Rule[]];

export const applyGroups = (text: Traced, groups: readonly Group[], language = '') =>
  groups.reduce(
    (result, [needs, rules]) => (needs.test(result.text) ? applyRules(result, rules, language) : result),
    text,
  );

export function placeOf(text: string, start: number, end: number, language: string): Place {
  return {
    text: text.slice(start, end),
    before: text.slice(Math.max(0, start - CONTEXT), start),
    after: text.slice(end, end + CONTEXT),
    language,
  };
}

/** Latin and Cyrillic. Plain ranges compile many times faster than Unicode properties. */
const WORD_CHARACTER = '[A-Za-z0-9À-ÖØ-öø-ɏЀ-ӿ]';

const compile =
  (flags: string) =>
  (strings: TemplateStringsArray, ...parts: string[]) =>
    new RegExp(
      String.raw(strings, ...parts)
        .replaceAll('\\<', `(?<!${WORD_CHARACTER})`)
        .replaceAll('\\>', `(?!${WORD_CHARACTER})`),
      flags,
    );

/** Makes a rule's pattern from parts. `\<` and `\>` are the edges of a word, which may have accents. */
export const pattern = compile('g');
export const anyCase = compile('gi');

/** A pattern that matches any of the strings, the longest first. */
export function anyOf(strings: Iterable<string>): string {
  const longestFirst = [...strings].sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.map((string) => string.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|')})`;
}

export const wordSet = (words: string) => new Set(words.trim().split(/\s+/));

/** Reads `key=value` entries that commas or line ends separate. Keys that share a value are joined by `|`. */
export function table(entries: string): Map<string, string> {
  return new Map(
    entries
      .trim()
      .split(/,?\n\s*|, /)
      .flatMap((entry) => {
        const [keys = '', value = ''] = entry.split('=');
        return keys.split('|').map((key) => [key, value] as const);
      }),
  );
}

/** A rule that replaces whole words by a table, where they stand between the two patterns. */
export function lookUp(words: Map<string, string>, { before = '', after = '' } = {}): Rule {
  // The word is looked for first, since that fails sooner.
  const behind = before && `(?=${anyOf(words.keys())})(?<=${before})`;
  const ahead = after && `(?=${after})`;
  return [pattern`\<${behind}${anyOf(words.keys())}\>${ahead}`, ({ text }) => words.get(text)];
}
