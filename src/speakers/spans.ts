import { RECOGNITION_RATE } from '../engine/types.js';
import type { Span } from './types.js';

export const lengthOf = ({ start, end }: Span): number => end - start;

export const gapBetween = (a: Span, b: Span): number => Math.max(a.start - b.end, b.start - a.end, 0);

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
