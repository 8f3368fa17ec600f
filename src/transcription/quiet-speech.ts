import pMap from 'p-map';
import { gapsBetween, lengthOf, samplesOf, shifted, type Span } from '../audio/spans.js';
import { type Analyzer, type JobOptions, RECOGNITION_RATE } from '../engine/types.js';
import { JOBS_AT_ONCE } from '../speakers/activity.js';
import { findSpeech } from '../speakers/speech.js';

const SHORTEST_GAP_SECONDS = 2;
/** The fading of the loud speech, which would hide the quiet again. */
const EDGE_SECONDS = 0.2;
/** On its own, a breath or a rustle may pass for a moment of speech. */
const SHORTEST_QUIET_SECONDS = 0.5;

/** The segmenter misses speech that is much quieter than its neighbours, so each long gap is searched by itself. */
export async function addQuietSpeech(
  segmenter: Analyzer,
  samples: Float32Array,
  loud: Span[],
  job: JobOptions,
): Promise<Span[]> {
  if (loud.length === 0) return loud;
  const search = async ({ start, end }: Span) => {
    const gap = { start: start + EDGE_SECONDS, end: end - EDGE_SECONDS };
    const found = await findSpeech(segmenter, samplesOf(samples, gap), job);
    return found.filter((span) => lengthOf(span) >= SHORTEST_QUIET_SECONDS).map((span) => shifted(span, gap.start));
  };
  const gaps = gapsBetween(loud, samples.length / RECOGNITION_RATE).filter(
    (gap) => lengthOf(gap) >= SHORTEST_GAP_SECONDS,
  );
  const quiet = await pMap(gaps, search, { concurrency: JOBS_AT_ONCE });
  return [...loud, ...quiet.flat()].sort((a, b) => a.start - b.start);
}
