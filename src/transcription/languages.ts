import { totalLength } from '../audio/spans.js';
import { lackOfLanguage, parseLanguageTag } from '../models/language-tag.js';
import type { Manifest } from '../models/manifest.js';
import type { Passage } from './types.js';

export interface LanguageHint {
  /** As the caller gave it, in its canonical spelling. */
  tag: string;
  /** As the models name it. */
  language: string;
}

/** What a model that lacks a language calls it instead. */
const STAND_INS = new Map(Object.entries({ nb: 'no', fil: 'tl', yue: 'zh' }));

/** Languages so close that Whisper takes one for another. Among these, a hint always stands. */
const KINDRED = [
  'bs hr sr sl mk',
  'ca es gl oc',
  'gl pt',
  'da no nn sv',
  'cs sk',
  'be ru uk',
  'hi ur',
  'id ms jv su',
  'af nl',
  'de lb yi',
  'as bn',
  'az tk tr',
  'lo th',
  'fa tg',
  'yue zh',
].map((group) => group.split(' '));

/**
 * Whisper translates when it is told the wrong language, so a hint only raises a language's odds, and is overruled by
 * speech that is plainly in another.
 */
const HINT_ODDS = 100;
/** For the language of the rest of the recording. */
const EXPECTED_ODDS = 20;
/** So little speech is never plainly in another language, and those odds count twice over. */
const ONE_WORD_SECONDS = 1.2;
/**
 * A few words say little about their language, and in noise Whisper finds a rare one in them as readily as a common
 * one. So they are English, or the language that they were first written in, unless they plainly are not.
 */
const BRIEF_SECONDS = 3;
const BRIEF_ODDS = { likeliest: 100, common: 25 };
/** A strong accent, too, can pass for a rare language. */
const USUAL_ODDS = { likeliest: 5, common: 2 };

export const isBrief = (speechSeconds: number): boolean => speechSeconds < BRIEF_SECONDS;

export const scriptOf = (language: string): string | undefined => new Intl.Locale(language).maximize().script;

/** Nothing if the choice is left to us. `helpers` hear what the model cannot. */
export function parseHint(given: string | undefined, model: Manifest, helpers: Manifest[]): LanguageHint | undefined {
  const locale = parseLanguageTag(given);
  if (!locale) return undefined;
  const known = new Set([model, ...helpers].flatMap(({ languages }) => languages));
  const language = [locale.language, STAND_INS.get(locale.language)].find((code) => code && known.has(code));
  if (language) return { tag: locale.baseName, language };
  throw lackOfLanguage(model, locale, [...known].sort());
}

export const agreesWith = ({ language }: LanguageHint, heard: string): boolean =>
  heard === language || heard === STAND_INS.get(language);

export interface Suspects {
  common?: readonly string[];
  written?: string | undefined;
}

interface Expectation extends Suspects {
  hinted?: string | undefined;
  expected?: string | undefined;
  speechSeconds: number;
}

/** What is known of the language before Whisper listens, as factors on the odds of each. */
export function oddsOf({
  hinted,
  expected,
  speechSeconds,
  common = [],
  written = 'en',
}: Expectation): Record<string, number> {
  const all = (languages: readonly string[], odds: number) =>
    Object.fromEntries(languages.map((language) => [language, odds]));
  const favoured = hinted ?? expected;
  if (favoured === undefined) {
    const odds = isBrief(speechSeconds) ? BRIEF_ODDS : USUAL_ODDS;
    return { ...all(common, odds.common), ...all(['en', written], odds.likeliest) };
  }
  const odds = hinted === undefined ? EXPECTED_ODDS : HINT_ODDS;
  const kindred = hinted === undefined ? [] : KINDRED.filter((group) => group.includes(hinted)).flat();
  // A model without the language is left with its stand-in.
  const standIn = STAND_INS.get(favoured);
  return {
    ...all(kindred, 0),
    ...(standIn && { [standIn]: 1 }),
    // A model that lacks Cantonese calls it Chinese, which is no reason for a better one to do so.
    ...all(
      hinted === undefined && favoured === 'zh' ? ['zh', 'yue'] : [favoured],
      speechSeconds < ONE_WORD_SECONDS ? odds * odds : odds,
    ),
  };
}

/** The one that is spoken for longest. */
export function mainLanguage(passages: Passage[]): string | undefined {
  const seconds = new Map<string, number>();
  for (const { language, words } of passages) {
    if (language && words.length > 0) seconds.set(language, (seconds.get(language) ?? 0) + totalLength(words));
  }
  return [...seconds].sort(([, a], [, b]) => b - a)[0]?.[0];
}
