import { SYNTHESIS_RATE } from '../../../dist/engine/index.js';

const WINDOW = 600;
const HOP = 150;
const BANDS = 24;
const BINS = 200;
const FLOOR_DECIBELS = -50;

const hann = Float32Array.from({ length: WINDOW }, (_, at) => Math.sin((Math.PI * at) / WINDOW) ** 2);
const melOf = (bin) => Math.log1p((bin * SYNTHESIS_RATE) / WINDOW / 700);

/** Goertzel's recurrence. */
function powerAt(frame, bin) {
  const factor = 2 * Math.cos((2 * Math.PI * bin) / WINDOW);
  let last = 0;
  let before = 0;
  for (let at = 0; at < WINDOW; at++) {
    const next = frame[at] + factor * last - before;
    before = last;
    last = next;
  }
  return (last ** 2 + before ** 2 - factor * last * before) / (WINDOW / 4) ** 2;
}

/** For each frame, the level in dB of each mel band up to 8 kHz. */
function spectrogram(samples) {
  const frames = [];
  for (let start = 0; start + WINDOW <= samples.length; start += HOP) {
    const frame = hann.map((weight, at) => weight * samples[start + at]);
    const bands = new Array(BANDS).fill(10 ** (FLOOR_DECIBELS / 10));
    for (let bin = 1; bin < BINS; bin++) bands[Math.floor((BANDS * melOf(bin)) / melOf(BINS))] += powerAt(frame, bin);
    frames.push(bands.map((power) => 10 * Math.log10(power)));
  }
  return frames;
}

/**
 * The mean difference in dB between `part` and the stretch of `whole` that is most like it. Time may bend, since
 * rounding can make a phoneme a frame longer.
 */
export function spectralDistance(part, whole) {
  const [frames, others] = [spectrogram(part), spectrogram(whole)];
  const gap = (a, b) => a.reduce((sum, level, band) => sum + Math.abs(level - b[band]), 0) / BANDS;
  let costs = others.map(() => 0);
  for (const frame of frames) {
    const reaching = (at) => Math.min(...costs.slice(Math.max(0, at - 2), at + 1));
    costs = others.map((other, at) => reaching(at) + gap(frame, other));
  }
  return Math.min(...costs) / frames.length;
}
