// Usage is counted in UTC days.

const DAY_MS = 86_400_000;

const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);

const lastDays = (count: number) => (now: Date) => ({
  from: dateOf(now.getTime() - (count - 1) * DAY_MS),
  to: dateOf(now.getTime()),
});

const month = (monthsAgo: number) => (now: Date) => {
  const start = (offset: number) => Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - monthsAgo + offset);
  return { from: dateOf(start(0)), to: dateOf(start(1) - DAY_MS) };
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
  return Array.from({ length: (Date.parse(to) - first) / DAY_MS + 1 }, (_, index) => dateOf(first + index * DAY_MS));
}
