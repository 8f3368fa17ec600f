import pMap from 'p-map';
import { divide, samplesOf } from '../audio/spans.js';
import { type Analyzer, type JobOptions, RECOGNITION_RATE } from '../engine/types.js';
import { JOBS_AT_ONCE } from './activity.js';
import { addTo, toUnitLength } from './vectors.js';

/**
 * Sums up the voice in audio of any length, as a vector of unit length, or of zeros for silence. The dot product of two
 * says how alike they are.
 */
export async function embedSpeaker(embedder: Analyzer, samples: Float32Array, job: JobOptions): Promise<Float32Array> {
  if (samples.length <= embedder.maxSeconds * RECOGNITION_RATE) return embedder.analyze(samples, job);
  // A second is left spare, since rounding may lengthen a part.
  const parts = divide({ start: 0, end: samples.length / RECOGNITION_RATE }, embedder.maxSeconds - 1);
  const embed = (part: (typeof parts)[number]) => embedder.analyze(samplesOf(samples, part), job);
  const vectors = await pMap(parts, embed, { concurrency: JOBS_AT_ONCE });
  return toUnitLength(vectors.reduce((sum, vector) => addTo(sum, vector)));
}
