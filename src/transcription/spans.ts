import { lengthOf } from '../speakers/spans.js';
import type { Span } from '../speakers/types.js';

export const totalLength = (spans: Span[]): number => spans.reduce((sum, span) => sum + lengthOf(span), 0);

export const shifted = <T extends Span>(span: T, seconds: number): T => ({
  ...span,
  start: span.start + seconds,
  end: span.end + seconds,
});

/** Negative for spans that lie apart, by the gap between them. */
export const overlapOf = (a: Span, b: Span): number => Math.min(a.end, b.end) - Math.max(a.start, b.start);

/** The parts of the spans that lie within the limits. */
export function within(spans: Span[], limits: Span): Span[] {
  return spans
    .filter((span) => overlapOf(span, limits) > 0)
    .map(({ start, end }) => ({ start: Math.max(start, limits.start), end: Math.min(end, limits.end) }));
}

/** Groups neighbours, beginning a new group wherever `parts` says so. */
export function runsOf<T>(items: readonly T[], parts: (previous: T, next: T, run: T[]) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  let previous: T | undefined;
  for (const item of items) {
    const run = runs.at(-1);
    if (run && previous !== undefined && !parts(previous, item, run)) run.push(item);
    else runs.push([item]);
    previous = item;
  }
  return runs;
}

/** From the start of the first to the end of the last. */
export const extentOf = (spans: Span[]): Span => ({ start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 });

/** What the spans leave of the first `seconds`. Where two touch, the gap is empty. */
export const gapsBetween = (spans: Span[], seconds: number): Span[] =>
  [...spans, { start: seconds }].map(({ start }, index) => ({ start: spans[index - 1]?.end ?? 0, end: start }));
