import { FRAMES_PER_SECOND, planChunks } from '../audio/chunks.js';
import { extentOf, runsOf, type Span, totalLength } from '../audio/spans.js';
import { RECOGNITION_RATE } from '../engine/types.js';

export interface ChunkPlan {
  seconds: number;
  /** The mean square of each 20 ms. */
  framePowers: Float32Array;
  /** In order. With speakers, a change from one to another is the best place for a cut. */
  speech: (Span & { speaker?: number })[];
  /** Whether each utterance is to be a chunk, so that it can have a language of its own. */
  byUtterance: boolean;
}

/** A longer silence is left out, apart from a margin for speech so soft that the segmenter missed it. */
const LONGEST_SILENCE = 4;
const MARGIN = 1;
/** An utterance ends at a pause like this, once it has enough speech to show its language. */
const UTTERANCE_PAUSE = 0.3;
const UTTERANCE_SPEECH = 2;
/** How much quieter than it is a pause counts, and again a change of speaker. */
const PAUSE_WEIGHT = 0.01;
const TURN_REACH = 0.2;

const frameAt = (seconds: number) => Math.max(Math.round(seconds * FRAMES_PER_SECOND), 0);

function weighPauses({ framePowers, speech }: ChunkPlan): Float32Array {
  const powers = framePowers.slice();
  const lower = (start: number, end: number) => {
    for (let frame = frameAt(start); frame < frameAt(end); frame++) powers[frame] = (powers[frame] ?? 0) * PAUSE_WEIGHT;
  };
  for (const [index, next] of speech.entries()) {
    const previous = speech[index - 1];
    if (!previous) continue;
    lower(previous.end, next.start);
    if (previous.speaker !== next.speaker) lower(previous.end - TURN_REACH, next.start + TURN_REACH);
  }
  return powers;
}

/** Stretches that are heard apart, whatever their length. */
function findStretches({ seconds, speech, byUtterance }: ChunkPlan): Span[] {
  const stretches = runsOf(speech, (previous, next, run) => {
    const pause = next.start - previous.end;
    const endsUtterance = pause >= UTTERANCE_PAUSE || previous.speaker !== next.speaker;
    return pause > LONGEST_SILENCE || (byUtterance && endsUtterance && totalLength(run) >= UTTERANCE_SPEECH);
  }).map(extentOf);
  return stretches.map(({ start, end }, index) => ({
    start: Math.max(start - MARGIN, (start + (stretches[index - 1]?.end ?? -start)) / 2),
    end: Math.min(end + MARGIN, (end + (stretches[index + 1]?.start ?? Infinity)) / 2, seconds),
  }));
}

/** Covers the speech with chunks of up to 30 s, in order. */
export function chunksOf(plan: ChunkPlan): Span[] {
  const powers = weighPauses(plan);
  return findStretches(plan).flatMap((stretch) => {
    const [first, last] = [frameAt(stretch.start), frameAt(stretch.end)];
    const offset = first / FRAMES_PER_SECOND;
    const length = Math.round((Math.min(last / FRAMES_PER_SECOND, plan.seconds) - offset) * RECOGNITION_RATE);
    return planChunks({ samples: { length }, framePowers: powers.subarray(first, last) }).map(({ start, end }) => ({
      start: offset + start / RECOGNITION_RATE,
      end: offset + end / RECOGNITION_RATE,
    }));
  });
}
