import { bridge, lengthOf, type Span } from '../audio/spans.js';
import type { Analyzer, JobOptions } from '../engine/types.js';
import { findRuns } from './activity.js';

/** Enough that every frame has a second of context on each side. */
const WINDOW_OVERLAP = 0.2;
/** A shorter gap is a stop consonant, and a shorter sound is no syllable. */
export const SHORTEST_SECONDS = 0.1;

/** Where anyone speaks, in order and without padding. The audio may have any length. */
export async function findSpeech(segmenter: Analyzer, samples: Float32Array, job: JobOptions): Promise<Span[]> {
  const runs = await findRuns(segmenter, samples, WINDOW_OVERLAP, job);
  const spans = runs.map(({ start, end }) => ({ start, end }));
  return bridge(spans, SHORTEST_SECONDS).filter((span) => lengthOf(span) >= SHORTEST_SECONDS);
}
