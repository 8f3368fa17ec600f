import { quote, ServiceError } from '../errors.js';
import type { Manifest } from '../models/manifest.js';

function parse(tag: string): Intl.Locale {
  try {
    return new Intl.Locale(tag.replaceAll('_', '-'));
  } catch {
    throw new ServiceError('validation_error', `language must be a BCP 47 tag such as "en-GB", but is ${quote(tag)}.`);
  }
}

/** The language that a caller asked for, in its canonical spelling, or nothing if the choice is left to us. */
export function requestedLanguage(model: Manifest, given = ''): string | undefined {
  const tag = given.trim();
  if (tag === '' || tag.toLowerCase() === 'auto') return undefined;
  const locale = parse(tag);
  if (model.languages.includes(locale.language)) return locale.baseName;
  throw new ServiceError(
    'validation_error',
    `The model ${model.id} lacks the language ${quote(tag)}. It has: ${model.languages.join(', ')}.`,
  );
}
