import { LRUCache } from 'lru-cache';

// Names from the Unicode locale data that comes with Node.

const numberFormats = new LRUCache<string, Intl.NumberFormat, Intl.NumberFormatOptions>({
  max: 500,
  memoMethod: (key, _, { context }) =>
    new Intl.NumberFormat(key.split(' ')[0], { ...context, numberingSystem: 'latn' }),
});
const dateFormats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 100,
  memoMethod: (language) =>
    new Intl.DateTimeFormat(language, {
      dateStyle: 'long',
      timeZone: 'UTC',
      calendar: 'gregory',
      numberingSystem: 'latn',
    }),
});

const formatOf = (language: string, key: string, options: Intl.NumberFormatOptions) =>
  numberFormats.memo(`${language} ${key}`, { context: { ...options, useGrouping: false, minimumFractionDigits: 0 } });

/** The name takes the form and the place that the amount calls for, and `written` stands for the amount. */
function named(format: Intl.NumberFormat, amount: number, written: string, rename = (name: string) => name): string {
  const parts = format.formatToParts(amount).filter(({ type }) => type !== 'decimal' && type !== 'fraction');
  return parts
    .map(({ type, value }) => (type === 'integer' ? written : type === 'currency' ? rename(value) : value))
    .join('')
    .replace(/\s/g, ' ');
}

export const decimalMarkOf = (language: string) => (formatOf(language, '', {}).format(1.5).includes(',') ? ',' : '.');

export const withUnit = (language: string, unit: string, amount: number, written: string) =>
  named(formatOf(language, unit, { style: 'unit', unit, unitDisplay: 'long' }), amount, written);

export const withCurrency = (
  language: string,
  currency: string,
  amount: number,
  written: string,
  rename: (name: string) => string,
) =>
  named(
    formatOf(language, currency, { style: 'currency', currency, currencyDisplay: 'name' }),
    amount,
    written,
    rename,
  );

/** Nothing if there is no such day. */
export function longDate(language: string, year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) return undefined;
  // Russian and its neighbours end a date with a shortened "year".
  return dateFormats
    .memo(language)
    .format(date)
    .replace(/\s/g, ' ')
    .replace(/ \p{Ll}\.$/u, '');
}
