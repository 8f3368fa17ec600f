import type { Blend } from '../engine/types.js';
import { meanOf } from '../numbers.js';
import type { Acoustics } from './acoustics.js';

/** The controls of a blend that can be set straight from a measurement. */
export type Tuning = Required<Pick<Blend, 'pitchLevel' | 'pitchRange' | 'pace' | 'gains'>>;

/** The spectrum's bins are 62.5 Hz apart, and the gains go on at that spacing to 12 kHz. */
const GAINS = 193;
/** From 125 Hz to 7.25 kHz. Outside that, a spectrum tells of rumble and of the resampler. */
const [FIRST_BIN, LAST_BIN] = [2, 116];
/** From 250 Hz to 3 kHz, which even a telephone carries. */
const SPEECH_BAND = [4, 48];
/** So that a clone takes its colour from the recording, but not a bad microphone's whole character. */
const MOST_DECIBELS = 10;
/** That of the library voices. */
const LEVEL = 17.5;

export const UNTUNED: Tuning = { pitchLevel: 1, pitchRange: 1, pace: 1, gains: Array<number>(GAINS).fill(0) };

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** Over a width that grows with frequency, as the ear's does. Narrower detail belongs to the words that were said. */
function smoothed(decibels: number[], bin: number): number {
  const centre = clamp(bin, FIRST_BIN, LAST_BIN);
  let [sum, total] = [0, 0];
  for (let other = FIRST_BIN; other <= LAST_BIN; other++) {
    const weight = Math.exp(-(((other - centre) / (1.5 + 0.07 * centre)) ** 2) / 2);
    sum += weight * (decibels[other] ?? 0);
    total += weight;
  }
  return sum / total;
}

function matchSpectrum(gains: number[], heard: Acoustics, wanted: Acoustics, trust: number): number[] {
  const changes = wanted.spectrum.map((level, bin) => level - (heard.spectrum[bin] ?? 0));
  const middle = meanOf(changes.slice(...SPEECH_BAND));
  const limited = changes.map((change) => clamp(change - middle, -MOST_DECIBELS, MOST_DECIBELS));
  const moved = gains.map((gain, bin) => gain + trust * (smoothed(limited, bin) + LEVEL - heard.level));
  const centre = clamp(meanOf(moved.slice(...SPEECH_BAND)), -2 * MOST_DECIBELS, 2 * MOST_DECIBELS);
  return moved.map((gain) => clamp(gain, centre - MOST_DECIBELS, centre + MOST_DECIBELS));
}

/** Corrects a tuning, given how it was heard. A `trust` below 1 goes part of the way, which averages over auditions. */
export function retune(tuning: Tuning, heard: Acoustics, wanted: Acoustics, trust: number): Tuning {
  const ratio = (trait: 'pitch' | 'pitchSpread' | 'syllablesPerSecond') =>
    heard[trait] > 0 && wanted[trait] > 0 ? wanted[trait] / heard[trait] : 1;
  // These two are rough measures, so each settles part of the way between the voice's own and what they say.
  const partly = (now: number, change: number, share: number) => now * ((now * change) ** share / now) ** trust;
  return {
    pitchLevel: clamp(tuning.pitchLevel * ratio('pitch') ** trust, 0.5, 2),
    pitchRange: clamp(partly(tuning.pitchRange, ratio('pitchSpread'), 0.75), 0.6, 1.6),
    pace: clamp(partly(tuning.pace, ratio('syllablesPerSecond'), 0.6), 0.8, 1.15),
    gains: matchSpectrum(tuning.gains, heard, wanted, trust),
  };
}
