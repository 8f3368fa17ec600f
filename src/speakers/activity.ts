import { pMapIterable } from 'p-map';
import { gapBetween, runsOf, type Span } from '../audio/spans.js';
import { type Analyzer, type JobOptions, RECOGNITION_RATE } from '../engine/types.js';
import { addTo, dot } from './vectors.js';

/** Speech that the segmenter hears as one voice. */
export interface Run extends Span {
  /** The same for one voice within a few seconds. Further apart it means nothing. */
  track: number;
  /** Whether someone else speaks as well. */
  overlapped: boolean;
  /** The highest probability of speech among its frames. */
  peak: number;
}

/** Enough to keep a large machine busy. Each job holds a copy of its samples. */
export const JOBS_AT_ONCE = 16;

// The segmenter's frames, in samples, and its classes: nobody, A, B, C, AB, AC, BC.
const FRAME_STEP = 270;
const FRAME_LENGTH = 991;
const CLASSES = 7;
const TRACKS = 3;
const CLASSES_OF_TRACK = [
  [1, 4, 5],
  [2, 4, 6],
  [3, 5, 6],
];
const ORDERS = ['012', '021', '102', '120', '201', '210'].map((order) => Array.from(order, Number));

/** On music and noise the segmenter wavers about even odds. Sounds count as speech only near one that it is sure of. */
const SURE = 0.8;
const NEAR_SECONDS = 1;
/** Live work is repeated several times a second, so it is given half a window. */
const LIVE_SECONDS = 5;

const framesIn = (sampleCount: number) => Math.max(0, Math.floor((sampleCount - FRAME_LENGTH) / FRAME_STEP) + 1);

/** What overlapping windows say of each frame. A window counts for more the further the frame is from its ends. */
class Votes {
  readonly #weight: Float32Array;
  readonly #silence: Float32Array;
  readonly #overlap: Float32Array;
  readonly #tracks: Float32Array[];

  constructor(readonly frames: number) {
    this.#weight = new Float32Array(frames);
    this.#silence = new Float32Array(frames);
    this.#overlap = new Float32Array(frames);
    this.#tracks = CLASSES_OF_TRACK.map(() => new Float32Array(frames));
  }

  /** Windows must come in order. */
  add(first: number, probabilities: Float32Array): void {
    const count = probabilities.length / CLASSES;
    const weights = Float32Array.from({ length: count }, (_, frame) => Math.min(frame + 1, count - frame));
    const weighted = (classes: number[]) =>
      weights.map((weight, frame) => {
        let sum = 0;
        for (const index of classes) sum += probabilities[frame * CLASSES + index] ?? 0;
        return weight * sum;
      });
    addTo(this.#weight.subarray(first), weights);
    addTo(this.#silence.subarray(first), weighted([0]));
    addTo(this.#overlap.subarray(first), weighted([4, 5, 6]));
    const voices = this.#inTrackOrder(first, CLASSES_OF_TRACK.map(weighted));
    this.#tracks.forEach((track, index) => addTo(track.subarray(first), voices[index] ?? new Float32Array()));
  }

  speechAt(frame: number): number {
    return 1 - (this.#silence[frame] ?? 0) / (this.#weight[frame] ?? 0);
  }

  /** -1 where nobody speaks; else the likeliest track, plus TRACKS where it is overlapped. */
  stateOf(frame: number): number {
    if (this.speechAt(frame) <= 0.5) return -1;
    const at = (track: number) => this.#tracks[track]?.[frame] ?? 0;
    const firstTwo = at(1) > at(0) ? 1 : 0;
    const overlapped = 2 * (this.#overlap[frame] ?? 0) > (this.#weight[frame] ?? 0);
    return (at(2) > at(firstTwo) ? 2 : firstTwo) + (overlapped ? TRACKS : 0);
  }

  /** Each window names its voices afresh. This finds the order that agrees best with the windows before. */
  #inTrackOrder(first: number, voices: Float32Array[]): (Float32Array | undefined)[] {
    const agreement = this.#tracks.map((track) => voices.map((voice) => dot(voice, track.subarray(first))));
    const score = (order: number[]) => order.reduce((sum, voice, track) => sum + (agreement[track]?.[voice] ?? 0), 0);
    return ORDERS.reduce((best, order) => (score(order) > score(best) ? order : best)).map((voice) => voices[voice]);
  }
}

/** Evenly spread, with the last one reaching the end. */
function windowStarts(frames: number, windowFrames: number, mostHop: number): number[] {
  const hops = Math.ceil(Math.max(0, frames - windowFrames) / mostHop);
  return Array.from({ length: hops + 1 }, (_, hop) => hop && Math.round((hop * (frames - windowFrames)) / hops));
}

/**
 * The segmenter was trained on whole windows, and takes most sounds in a short one for speech. So a short input is set
 * in the middle of mirror images of itself.
 */
async function segmentWindow(segmenter: Analyzer, samples: Float32Array, job: JobOptions): Promise<Float32Array> {
  const length = (job.urgency === 'live' ? LIVE_SECONDS : segmenter.maxSeconds) * RECOGNITION_RATE;
  const skipped = Math.floor((length - samples.length) / 2 / FRAME_STEP);
  if (skipped <= 0) return segmenter.analyze(samples, job);
  const images = [samples, samples.toReversed()];
  const before = Math.ceil((skipped * FRAME_STEP) / samples.length);
  const count = before + Math.ceil(length / samples.length);
  const tiled = new Float32Array(count * samples.length);
  for (let index = 0; index < count; index++) tiled.set(images[(index + before) % 2] ?? [], index * samples.length);
  const window = tiled.subarray(before * samples.length - skipped * FRAME_STEP).subarray(0, length);
  const probabilities = await segmenter.analyze(window, job);
  return probabilities.subarray(skipped * CLASSES, (skipped + framesIn(samples.length)) * CLASSES);
}

function verdictOf(votes: Votes, sampleCount: number): Run[] {
  const edgeBefore = (frame: number) => {
    const sample = frame === votes.frames ? sampleCount : frame * FRAME_STEP + (FRAME_LENGTH - FRAME_STEP) / 2;
    return frame === 0 ? 0 : sample / RECOGNITION_RATE;
  };
  const runs: Run[] = [];
  for (let frame = 0; frame < votes.frames;) {
    const state = votes.stateOf(frame);
    const start = edgeBefore(frame);
    let peak = 0;
    while (frame < votes.frames && votes.stateOf(frame) === state) peak = Math.max(peak, votes.speechAt(frame++));
    if (state >= 0)
      runs.push({ start, end: edgeBefore(frame), track: state % TRACKS, overlapped: state >= TRACKS, peak });
  }
  return runs;
}

const withoutDoubtful = (runs: Run[]): Run[] =>
  runsOf(runs, (previous, next) => gapBetween(previous, next) > NEAR_SECONDS)
    .filter((group) => group.some(({ peak }) => peak >= SURE))
    .flat();

/** Runs the segmenter over windows that share at least `overlap` of their length, and gives its verdict in order. */
export async function findRuns(
  segmenter: Analyzer,
  samples: Float32Array,
  overlap: number,
  job: JobOptions,
): Promise<Run[]> {
  const votes = new Votes(framesIn(samples.length));
  if (votes.frames === 0) return [];
  const windowSamples = segmenter.maxSeconds * RECOGNITION_RATE;
  const windowFrames = framesIn(windowSamples);
  const analyze = async (first: number) => {
    const window = samples.subarray(first * FRAME_STEP, first * FRAME_STEP + windowSamples);
    return { first, probabilities: await segmentWindow(segmenter, window, job) };
  };
  const starts = windowStarts(votes.frames, windowFrames, Math.ceil(windowFrames * (1 - overlap)));
  for await (const { first, probabilities } of pMapIterable(starts, analyze, { concurrency: JOBS_AT_ONCE })) {
    votes.add(first, probabilities);
  }
  return withoutDoubtful(verdictOf(votes, samples.length));
}
