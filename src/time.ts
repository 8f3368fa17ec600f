/** Milliseconds since 1970. */
export type Clock = () => number;

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

export const timestamp = (timeMs = Date.now()): string => new Date(timeMs).toISOString();
export const dayOf = (timeMs: number): string => timestamp(timeMs).slice(0, 10);
export const monthOf = (timeMs: number): string => timestamp(timeMs).slice(0, 7);

export const nextDayMs = (timeMs: number): number => (Math.floor(timeMs / DAY_MS) + 1) * DAY_MS;

export function nextMonthMs(timeMs: number): number {
  const date = new Date(timeMs);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}

export const secondsUntil = (timeMs: number, nowMs: number): number => Math.ceil((timeMs - nowMs) / 1000);
