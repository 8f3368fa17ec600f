import { quote, ServiceError } from '../errors.js';
import type { Manifest } from './manifest.js';

/** The older way to name a language within a larger one, as in `zh-yue`. It means the same as `yue`, which Intl takes. */
const MACROLANGUAGE = /^(?:ar|kok|lv|ms|sw|uz|zh)-(?=[a-z]{3}(?:-|$))/i;

/** Nothing if the choice is left to us. */
export function parseLanguageTag(given = ''): Intl.Locale | undefined {
  const tag = given.trim();
  // `und` is what a transcript without words reports, and a client may send that back.
  if (['', 'auto', 'und'].includes(tag.toLowerCase())) return undefined;
  try {
    return new Intl.Locale(tag.replaceAll('_', '-').replace(MACROLANGUAGE, ''));
  } catch {
    throw new ServiceError('validation_error', `language must be a BCP 47 tag such as "en-GB", but is ${quote(tag)}.`);
  }
}

export const lackOfLanguage = (model: Manifest, { baseName }: Intl.Locale, known = model.languages) =>
  new ServiceError(
    'validation_error',
    `The model ${model.id} lacks the language ${quote(baseName)}. It has: ${known.join(', ')}.`,
  );

/** The language that a caller asked for, in its canonical spelling, or nothing if the choice is left to us. */
export function requestedLanguage(model: Manifest, given?: string): string | undefined {
  const locale = parseLanguageTag(given);
  if (!locale) return undefined;
  if (model.languages.includes(locale.language)) return locale.baseName;
  throw lackOfLanguage(model, locale);
}
