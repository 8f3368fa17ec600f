// Values as the reader's browser words them. Nothing here decides an amount.

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const languages = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });

export const formatMoment = (time: string) => moment.format(new Date(time));

export const formatDay = (date: string) => day.format(new Date(date));

export const formatNumber = (value: number, maximumFractionDigits = 1) =>
  value.toLocaleString(undefined, { maximumFractionDigits });

const decimalSeparator = formatNumber(0.5).includes(',') ? ',' : '.';

/** For a number's field, which would otherwise take both marks for a decimal point, and so 1,000 for 1. */
export const DECIMAL_MARK = { decimalSeparator, allowedDecimalSeparators: [decimalSeparator] };

export const formatCount = (count: number, noun: string) => `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The currency is the operator's own word, which need not be an ISO code. */
export function formatMoney(amount: string | number, currency: string): string {
  const figure = Number(amount).toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 6 });
  return `${figure} ${currency}`.trim();
}

export function formatDuration(seconds: number): string {
  if (seconds < 60) return `${formatNumber(seconds)} s`;
  return seconds < 6000 ? `${formatNumber(seconds / 60)} min` : `${formatNumber(seconds / 3600)} h`;
}

export const formatLatency = (ms: number) => (ms < 10_000 ? `${formatNumber(ms, 0)} ms` : formatDuration(ms / 1000));

export const formatClock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** In powers of two, as the service's settings count. */
export function formatBytes(bytes: number): string {
  if (bytes < 2 ** 20) return `${formatNumber(bytes / 2 ** 10, 0)} kB`;
  return bytes < 2 ** 30 ? `${formatNumber(bytes / 2 ** 20)} MB` : `${formatNumber(bytes / 2 ** 30)} GB`;
}

export function formatLanguage(tag: string): string {
  try {
    return tag === 'und' ? 'Unknown' : (languages.of(tag) ?? tag);
  } catch {
    // A voice's files may state a tag that is not well formed.
    return tag;
  }
}

export const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
