import { quote, ServiceError } from '../errors.js';
import type { Manifest } from './manifest.js';

/** Nothing if the choice is left to us. */
export function parseLanguageTag(given = ''): Intl.Locale | undefined {
  const tag = given.trim();
  // `und` is what a transcript without words reports, and a client may send that back.
  if (['', 'auto', 'und'].includes(tag.toLowerCase())) return undefined;
  try {
    return new Intl.Locale(tag.replaceAll('_', '-'));
  } catch {
    throw new ServiceError('validation_error', `language must be a BCP 47 tag such as "en-GB", but is ${quote(tag)}.`);
  }
}

/** The language that a caller asked for, in its canonical spelling, or nothing if the choice is left to us. */
export function requestedLanguage(model: Manifest, given?: string): string | undefined {
  const locale = parseLanguageTag(given);
  if (!locale) return undefined;
  if (model.languages.includes(locale.language)) return locale.baseName;
  throw new ServiceError(
    'validation_error',
    `The model ${model.id} lacks the language ${quote(locale.baseName)}. It has: ${model.languages.join(', ')}.`,
  );
}
