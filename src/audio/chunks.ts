import { RECOGNITION_RATE } from '../engine/types.js';
import type { DecodedAudio } from './decoder.js';

/** Offsets into the samples. */
export interface Chunk {
  start: number;
  end: number;
}

/** The most that every recogniser takes at once. */
export const LONGEST_CHUNK_SECONDS = 30;
export const FRAMES_PER_SECOND = 50;
const FRAME_SAMPLES = RECOGNITION_RATE / FRAMES_PER_SECOND;

// Lengths in frames.
const LONGEST = LONGEST_CHUNK_SECONDS * FRAMES_PER_SECOND;
const USUAL_SHORTEST = 15 * FRAMES_PER_SECOND;
const USUAL_SHORTEST_LAST = 5 * FRAMES_PER_SECOND;
const SHORTEST = FRAMES_PER_SECOND;

// Powers, as shares of the mean power around them.
const PAUSE = 0.01;
const SILENCE = 1e-5;
/** How much quieter a place must be to be worth a chunk of unusual length. */
const UNUSUAL_CUT_GAIN = 4;

/** Covers the audio with chunks of up to 30 s, cut in its best pauses. */
export function planChunks({
  samples,
  framePowers,
}: { samples: { length: number } } & Pick<DecodedAudio, 'framePowers'>): Chunk[] {
  const chunks: Chunk[] = [];
  let start = 0;
  while (framePowers.length - start > LONGEST) {
    const end = start + chooseCut(framePowers.subarray(start));
    chunks.push({ start: start * FRAME_SAMPLES, end: end * FRAME_SAMPLES });
    start = end;
  }
  chunks.push({ start: start * FRAME_SAMPLES, end: samples.length });
  return chunks;
}

/** The best pause in the middle third of some audio, as seconds from its start. */
export function middlePause(framePowers: Float32Array): number {
  const third = Math.round(framePowers.length / 3);
  return quietestPlace(runningSums(framePowers), third, 2 * third).frame / FRAMES_PER_SECOND;
}

function chooseCut(powers: Float32Array): number {
  const sums = runningSums(powers.subarray(0, LONGEST + SHORTEST));
  const usual = quietestPlace(sums, USUAL_SHORTEST, Math.min(LONGEST, powers.length - USUAL_SHORTEST_LAST));
  if (usual.power < PAUSE) return usual.frame;
  const any = quietestPlace(sums, SHORTEST, Math.min(LONGEST, powers.length - SHORTEST));
  return any.power * UNUSUAL_CUT_GAIN < usual.power ? any.frame : usual.frame;
}

function runningSums(powers: Float32Array): Float64Array {
  const sums = new Float64Array(powers.length + 1);
  for (let i = 0; i < powers.length; i++) sums[i + 1] = (sums[i] ?? 0) + (powers[i] ?? 0);
  return sums;
}

/**
 * Weighs the power over 40, 160 and 480 ms around each place. The hush inside a word lasts only for the first span,
 * a gap between words for the second, and the end of a sentence for the third. The later of equals wins.
 */
function quietestPlace(sums: Float64Array, first: number, last: number): { frame: number; power: number } {
  const mean = (sums.at(-1) ?? 0) / sums.length || 1;
  const around = (frame: number, reach: number) =>
    Math.max(SILENCE, ((sums[frame + reach] ?? 0) - (sums[frame - reach] ?? 0)) / (2 * reach * mean));
  let best = last;
  let lowest = Infinity;
  for (let frame = first; frame <= last; frame++) {
    const word = around(frame, 4);
    const sentence = around(frame, 12);
    const product = around(frame, 1) * word * word * word * sentence * sentence;
    if (product > lowest) continue;
    best = frame;
    lowest = product;
  }
  return { frame: best, power: lowest ** (1 / 6) };
}
