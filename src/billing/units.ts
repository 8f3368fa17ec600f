/** One sample at any usual rate, from 8 to 192 kHz and in the 44.1 kHz family too, is a whole number of ticks. */
export const TICKS_PER_SECOND = 28_224_000;
export const TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND;

export const secondsToTicks = (seconds: number): number => Math.round(seconds * TICKS_PER_SECOND);
export const minutesToTicks = (minutes: number): number => Math.round(minutes * TICKS_PER_MINUTE);

/** Money is counted in micros: millionths of the operator's currency. */
const DECIMALS = 6;
export const MICROS_PER_UNIT = 10 ** DECIMALS;

export const MONEY_PATTERN = /^-?\d{1,9}(\.\d{1,6})?$/;

/** Reads text that matches MONEY_PATTERN, with no floating point on the way. */
export function parseMoney(text: string): number {
  const [whole = '', fraction = ''] = text.split('.');
  return Number(BigInt(whole + fraction.padEnd(DECIMALS, '0')));
}

export function formatMoney(micros: number): string {
  const digits = String(Math.abs(micros)).padStart(DECIMALS + 1, '0');
  return `${micros < 0 ? '-' : ''}${digits.slice(0, -DECIMALS)}.${digits.slice(-DECIMALS)}`;
}
