import { RECOGNITION_RATE } from '../engine/types.js';

/** In seconds. */
export interface Span {
  start: number;
  end: number;
}

export const lengthOf = ({ start, end }: Span): number => end - start;

export const gapBetween = (a: Span, b: Span): number => Math.max(-overlapOf(a, b), 0);

export const samplesOf = (samples: Float32Array, { start, end }: Span): Float32Array =>
  samples.subarray(Math.round(start * RECOGNITION_RATE), Math.round(end * RECOGNITION_RATE));

/** The fewest equal parts that are no longer than `seconds`. */
export function divide<T extends Span>(span: T, seconds: number): T[] {
  const count = Math.ceil(lengthOf(span) / seconds);
  const edge = (index: number) => (index === count ? span.end : span.start + (lengthOf(span) * index) / count);
  return Array.from({ length: count }, (_, index) => ({ ...span, start: edge(index), end: edge(index + 1) }));
}

/** Joins each span to the one before it, if they are alike and at most `seconds` apart. */
export function bridge<T extends Span>(spans: T[], seconds: number, alike?: (a: T, b: T) => boolean): T[] {
  const joined: T[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last && span.start - last.end <= seconds && (alike?.(last, span) ?? true)) last.end = span.end;
    else joined.push({ ...span });
  }
  return joined;
}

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
