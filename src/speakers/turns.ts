import { setImmediate as yieldToEvents } from 'node:timers/promises';
import pMap from 'p-map';
import type { JobOptions } from '../engine/types.js';
import { findRuns, JOBS_AT_ONCE, type Run } from './activity.js';
import { findVoices } from './clusters.js';
import { bridge, divide, lengthOf, samplesOf } from './spans.js';
import { SHORTEST_SECONDS } from './speech.js';
import type { SpeakerModels, Turn } from './types.js';
import { addTo, dot } from './vectors.js';

export const Q = { overlap: 0.5, piece: 2.5, embed: 0.3, trusted: 1, reach: 5, context: 1, pause: 0.5 };

interface Piece extends Run {
  /** Absent where the piece is too short or too mixed to tell a voice by. */
  embedding?: Float32Array;
}

export async function findPieces({ segmenter, embedder }: SpeakerModels, samples: Float32Array, job: JobOptions) {
  const runs = await findRuns(segmenter, samples, Q.overlap, job);
  const alike = (a: Run, b: Run) => a.track === b.track && a.overlapped === b.overlapped;
  const pieces = bridge(runs, SHORTEST_SECONDS, alike).flatMap((run) => divide(run, Q.piece));
  const embed = async (piece: Run): Promise<Piece> =>
    piece.overlapped || lengthOf(piece) < Q.embed
      ? piece
      : { ...piece, embedding: await embedder.analyze(samplesOf(samples, piece), job) };
  return pMap(pieces, embed, { concurrency: JOBS_AT_ONCE });
}

/** The piece's own embedding, helped by those nearby that the segmenter hears as the same voice. */
function evidenceFor(piece: Piece, neighbours: Piece[], size: number): Float32Array | undefined {
  const context = new Float32Array(size);
  let total = 0;
  for (const other of neighbours) {
    if (other === piece || other.track !== piece.track || !other.embedding) continue;
    const gap = Math.max(other.start - piece.end, piece.start - other.end);
    const weight = lengthOf(other) * Math.max(0, 1 - gap / Q.reach);
    addTo(context, other.embedding, weight);
    total += weight;
  }
  if (!piece.embedding) return total > 0 ? context : undefined;
  return addTo(
    addTo(new Float32Array(size), piece.embedding, lengthOf(piece)),
    context,
    Q.context / Math.max(total, Q.context),
  );
}

/** Who speaks when, in order and without overlap. The number of speakers is found. */
export async function findTurns(models: SpeakerModels, samples: Float32Array, job: JobOptions): Promise<Turn[]> {
  const pieces = await findPieces(models, samples, job);
  const voices = await findVoices(
    pieces.flatMap(({ embedding, ...piece }) => {
      const seconds = lengthOf(piece);
      return embedding && seconds >= Q.trusted ? [{ sum: embedding.map((value) => value * seconds), seconds }] : [];
    }),
  );
  const numbers = new Map<number, number>();
  const turns: Turn[] = [];
  let voice = 0;
  for (const [index, piece] of pieces.entries()) {
    if (index % 64 === 63) await yieldToEvents();
    const evidence = evidenceFor(piece, pieces.slice(Math.max(0, index - 20), index + 21), voices[0]?.length ?? 0);
    if (evidence && voices.length > 0) {
      const scores = voices.map((candidate) => dot(candidate, evidence));
      voice = scores.indexOf(Math.max(...scores));
    }
    const speaker = numbers.get(voice) ?? numbers.size;
    numbers.set(voice, speaker);
    turns.push({ start: piece.start, end: piece.end, speaker });
  }
  return bridge(turns, Q.pause, (a, b) => a.speaker === b.speaker);
}
