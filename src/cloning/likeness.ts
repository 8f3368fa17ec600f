import pMap from 'p-map';
import type { Blend } from '../engine/types.js';
import type { Voice } from '../models/manifest.js';
import { meanOf } from '../numbers.js';
import { addTo, dot } from '../speakers/vectors.js';
import { audition, type Impression, type Studio } from './audition.js';
import { regress } from './regression.js';
import { clamp, retune, type Tuning, UNTUNED } from './tuning.js';

export interface Fitting {
  studio: Studio;
  /** The library voices, from which the likeness is blended. */
  voices: Voice[];
  language: string;
  speaker: Impression;
  /** Auditions that may run side by side. */
  concurrency: number;
  onProgress?: ((fraction: number) => void) | undefined;
}

interface Sketch {
  /** The voices whose average it starts from, and whose way of speaking it keeps. */
  base: Voice[];
  /** For each library voice, how far the timbre has moved towards it. They add up to 0. */
  moves: number[];
  formants: number;
  tuning: Tuning;
}

const FORMANTS = [0.88, 0.92, 0.96, 1, 1.04, 1.08, 1.12];
const [LOWEST_FORMANTS, HIGHEST_FORMANTS] = [0.86, 1.16];
/** The changes by which slopes are measured. */
const [NUDGE, FORMANT_NUDGE] = [0.4, 0.03];
/** The change of formants that is held back as much as a whole move towards one voice. */
const FORMANT_UNIT = 0.15;
const RIDGE = 0.15;
/** Further from the voices that it knows, Kokoro turns hoarse. */
const FURTHEST_MOVE = 1.3;
const [STEPS, STEPS_WITHOUT_EMBEDDING] = [8, 2];
/** The share of the work that is done when the slopes are known. */
const SLOPES_END = 0.8;

function blendOf({ base, moves, formants, tuning }: Sketch, voices: Voice[]): Blend {
  const shares = voices.map((voice, index) => {
    const manner = base.includes(voice) ? 1 / base.length : 0;
    return { voice: voice.id, timbre: manner + (moves[index] ?? 0), manner };
  });
  return { shares, formants, ...tuning };
}

const hear = ({ studio, voices }: Fitting, sketch: Sketch, first: number, count: number) =>
  audition(studio, blendOf(sketch, voices), first, count);

const likeness = (a: Impression, b: Impression) => (a.embedding && b.embedding ? dot(a.embedding, b.embedding) : 0);

function centred(values: number[]): number[] {
  const mean = meanOf(values);
  return values.map((value) => value - mean);
}

/** The average woman or man among the voices of the language, tuned to the speaker: whichever then sounds nearer. */
async function chooseBase(fitting: Fitting): Promise<Sketch> {
  const { voices, language, speaker } = fitting;
  const groups = ['female', 'male'].map((gender) => {
    const alike = voices.filter((voice) => voice.gender === gender);
    const natives = alike.filter((voice) => voice.language === language);
    return natives.length > 0 ? natives : alike;
  });
  const tried = await Promise.all(
    groups.map(async (base) => {
      const plain = { base, moves: voices.map(() => 0), formants: 1, tuning: UNTUNED };
      const sketch = { ...plain, tuning: retune(UNTUNED, await hear(fitting, plain, 0, 2), speaker, 1) };
      // A voice that is taken half an octave from its own pitch must be clearly the nearer one.
      const strain = Math.log2(sketch.tuning.pitchLevel) ** 2;
      return { sketch, score: likeness(await hear(fitting, sketch, 2, 1), speaker) - strain };
    }),
  );
  return tried.reduce((best, one) => (one.score > best.score ? one : best)).sketch;
}

async function chooseFormants(fitting: Fitting, base: Sketch): Promise<Sketch> {
  const { speaker, concurrency } = fitting;
  const score = async (formants: number) => likeness(await hear(fitting, { ...base, formants }, 1, 1), speaker);
  const scores = await pMap(FORMANTS, score, { concurrency });
  const smoothed = scores.map((own, index) => 2 * own + (scores[index - 1] ?? own) + (scores[index + 1] ?? own));
  const sketch = { ...base, formants: FORMANTS[smoothed.indexOf(Math.max(...smoothed))] ?? 1 };
  return { ...sketch, tuning: retune(sketch.tuning, await hear(fitting, sketch, 2, 2), speaker, 1) };
}

/** How the embedding changes with a move towards each library voice, and last with the formants. */
async function measureSlopes(fitting: Fitting, sketch: Sketch): Promise<Float32Array[]> {
  const { voices, concurrency, onProgress } = fitting;
  let done = 0;
  const embed = async (changes: Partial<Sketch>) => {
    const { embedding = new Float32Array() } = await hear(fitting, { ...sketch, ...changes }, 0, 1);
    onProgress?.((SLOPES_END * ++done) / (voices.length + 2));
    return embedding;
  };
  const towards = (voice: Voice) => centred(voices.map((other) => (other === voice ? NUDGE : 0)));
  const moved = await pMap(voices, (voice) => embed({ moves: towards(voice) }), { concurrency });
  const scaled = (vector: Float32Array, by: number) => vector.map((value) => value * by);
  const mean = scaled(
    moved.reduce((sum, one) => addTo(sum, one), new Float32Array(moved[0]?.length ?? 0)),
    1 / moved.length,
  );
  const [higher, lower] = await Promise.all([
    embed({ formants: sketch.formants + FORMANT_NUDGE }),
    embed({ formants: sketch.formants - FORMANT_NUDGE }),
  ]);
  return [
    ...moved.map((one) => scaled(addTo(one, mean, -1), 1 / NUDGE)),
    scaled(addTo(higher, lower, -1), FORMANT_UNIT / (2 * FORMANT_NUDGE)),
  ];
}

/** A Gauss-Newton step towards the speaker's embedding, held back by the distance from where the search began. */
function step(
  sketch: Sketch,
  start: Sketch,
  slopes: Float32Array[],
  heard: Float32Array,
  wanted: Float32Array,
  trust: number,
) {
  const position = [...sketch.moves, (sketch.formants - start.formants) / FORMANT_UNIT];
  // Embeddings have unit length, so only a change across the present one counts.
  const across = (vector: Float32Array) => addTo(vector.slice(), heard, -dot(vector, heard));
  const columns = slopes.map(across);
  const target = columns.reduce((sum, column, index) => addTo(sum, column, position[index]), across(wanted));
  const best = regress(columns, target, RIDGE);
  const next = position.map((now, index) => now + trust * ((best[index] ?? 0) - now));
  const formants = clamp(start.formants + (next.pop() ?? 0) * FORMANT_UNIT, LOWEST_FORMANTS, HIGHEST_FORMANTS);
  const moves = centred(next);
  const shrink = Math.min(1, FURTHEST_MOVE / Math.hypot(...moves));
  return { moves: moves.map((move) => move * shrink), formants };
}

/** The voice, of those that Kokoro can blend, that sounds most like the speaker. It takes about 90 short lines. */
export async function fitLikeness(fitting: Fitting): Promise<Blend> {
  const { speaker, voices, onProgress } = fitting;
  const base = await chooseBase(fitting);
  const wanted = speaker.embedding;
  const start = wanted ? await chooseFormants(fitting, base) : base;
  const slopes = wanted ? await measureSlopes(fitting, start) : [];
  const steps = wanted ? STEPS : STEPS_WITHOUT_EMBEDDING;
  let sketch = start;
  for (let index = 0; index < steps; index++) {
    // Each step hears other lines, and later ones count for less, so that the result owes little to any line's words.
    const heard = await hear(fitting, sketch, 2 * index, 2);
    const trust = Math.min(0.6, 2 / (index + 1));
    const moved = wanted && heard.embedding && step(sketch, start, slopes, heard.embedding, wanted, trust);
    sketch = { ...sketch, ...moved, tuning: retune(sketch.tuning, heard, speaker, trust) };
    onProgress?.(SLOPES_END + ((1 - SLOPES_END) * (index + 1)) / steps);
  }
  return blendOf(sketch, voices);
}
