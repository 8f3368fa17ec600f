// Usage is counted in UTC days.
import { DAY_MS, dayOf } from '#server/time.js';

const lastDays = (count: number) => (now: Date) => ({
  from: dayOf(now.getTime() - (count - 1) * DAY_MS),
  to: dayOf(now.getTime()),
});

const month = (monthsAgo: number) => (now: Date) => {
  const start = (offset: number) => Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - monthsAgo + offset);
  return { from: dayOf(start(0)), to: dayOf(start(1) - DAY_MS) };
};

export const PERIODS = {
  'Last 7 days': lastDays(7),
  'Last 30 days': lastDays(30),
  'Last 90 days': lastDays(90),
  'This month': month(0),
  'Last month': month(1),
};
export type Period = keyof typeof PERIODS;

export function daysOf({ from, to }: { from: string; to: string }): string[] {
  const first = Date.parse(from);
  return Array.from({ length: (Date.parse(to) - first) / DAY_MS + 1 }, (_, index) => dayOf(first + index * DAY_MS));
}
