import type { Analyzer, JobOptions } from '../engine/types.js';

/** What can be measured of a speaker without a model. See native/models/acoustics/traits.h. */
export interface Acoustics {
  /** Without pauses. */
  speechSeconds: number;
  voicedSeconds: number;
  /** The median, in hertz. */
  pitch: number;
  /** Between the quartiles, in octaves. */
  pitchSpread: number;
  syllablesPerSecond: number;
  /** In decibels, like the spectrum, against no particular reference. */
  level: number;
  /** From 0 to 8 kHz. */
  spectrum: number[];
}

export async function measureAcoustics(meter: Analyzer, samples: Float32Array, job: JobOptions): Promise<Acoustics> {
  const [
    speechSeconds = 0,
    voicedSeconds = 0,
    pitch = 0,
    pitchSpread = 0,
    syllablesPerSecond = 0,
    level = 0,
    ...spectrum
  ] = await meter.analyze(samples, job);
  return { speechSeconds, voicedSeconds, pitch, pitchSpread, syllablesPerSecond, level, spectrum };
}
