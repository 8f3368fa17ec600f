import type { Analyzer, JobOptions } from '../engine/types.js';

/** Takes the noise out of a chunk of up to 30 s. The result has the same length and level, and no delay. */
export function denoise(denoiser: Analyzer, samples: Float32Array, job: JobOptions): Promise<Float32Array> {
  return denoiser.analyze(samples, job);
}
