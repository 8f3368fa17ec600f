import { setImmediate as yieldToEvents } from 'node:timers/promises';
import pMap from 'p-map';
import { bridge, divide, gapBetween, lengthOf, samplesOf } from '../audio/spans.js';
import type { JobOptions } from '../engine/types.js';
import { findRuns, JOBS_AT_ONCE, type Run } from './activity.js';
import { findVoices } from './clusters.js';
import { cutIntoPieces, type Embed, PAUSE_SECONDS, type Piece, REACH_SECONDS } from './pieces.js';
import type { SpeakerModels, Turn } from './types.js';
import { addTo, dot } from './vectors.js';

interface Labelled extends Run {
  voice: number;
}

/** Two windows hear each moment, which is what lets a track carry on from one to the next. */
const WINDOW_OVERLAP = 0.5;
/** All of a piece's neighbours together count for this much of its own speech. */
const CONTEXT_SECONDS = 1;
/** Two rounds of halving place a change of speaker to within about a word. */
const HALVINGS = 2;
const SHORTEST_HALVED = 0.9;
const PIECES_PER_YIELD = 64;

/** The piece's own embedding, helped by those nearby that the segmenter hears as the same voice. */
function evidenceFor(piece: Piece): Float32Array | undefined {
  const helpers = piece.neighbours.flatMap(({ embedding, ...other }) => {
    const weight = lengthOf(other) * (1 - gapBetween(piece, other) / REACH_SECONDS);
    return embedding && other.track === piece.track ? [{ embedding, weight }] : [];
  });
  const total = helpers.reduce((sum, { weight }) => sum + weight, 0);
  let evidence: Float32Array | undefined = piece.embedding?.map((value) => value * lengthOf(piece));
  for (const { embedding, weight } of helpers) {
    evidence = addTo(
      evidence ?? new Float32Array(embedding.length),
      embedding,
      weight * Math.min(1, CONTEXT_SECONDS / total),
    );
  }
  return evidence;
}

function likeliest(voices: Float32Array[], evidence: Float32Array, among = [...voices.keys()]): number {
  const scores = among.map((voice) => dot(voices[voice] ?? new Float32Array(), evidence));
  return among[scores.indexOf(Math.max(...scores))] ?? 0;
}

async function label(pieces: Piece[], voices: Float32Array[]): Promise<Labelled[]> {
  const labelled: Labelled[] = [];
  for (const piece of pieces) {
    const evidence = evidenceFor(piece);
    const voice = evidence ? likeliest(voices, evidence) : (labelled.at(-1)?.voice ?? 0);
    if (labelled.push({ ...piece, voice }) % PIECES_PER_YIELD === 0) await yieldToEvents();
  }
  return labelled;
}

/** Where the voice changes but the track does not, the segmenter missed the change, and it may lie within a piece. */
async function halveAtChanges(pieces: Labelled[], voices: Float32Array[], embed: Embed): Promise<Labelled[]> {
  const halve = async (piece: Labelled, index: number): Promise<Labelled[]> => {
    const rivals = [pieces[index - 1], pieces[index + 1]].flatMap((other) =>
      other?.track === piece.track && other.voice !== piece.voice && gapBetween(piece, other) < PAUSE_SECONDS
        ? [other.voice]
        : [],
    );
    if (rivals.length === 0 || piece.overlapped || lengthOf(piece) < SHORTEST_HALVED) return [piece];
    const relabel = async (half: Labelled) => ({
      ...half,
      voice: likeliest(voices, await embed(half), [piece.voice, ...rivals]),
    });
    return Promise.all(divide(piece, lengthOf(piece) / 2).map(relabel));
  };
  return (await pMap(pieces, halve, { concurrency: JOBS_AT_ONCE })).flat();
}

/** Who speaks when, in order and without overlap. The number of speakers is found. */
export async function findTurns(
  { segmenter, embedder }: SpeakerModels,
  samples: Float32Array,
  job: JobOptions,
): Promise<Turn[]> {
  const embed: Embed = (span) => embedder.analyze(samplesOf(samples, span), job);
  const pieces = await cutIntoPieces(await findRuns(segmenter, samples, WINDOW_OVERLAP, job), embed);
  const voices = await findVoices(pieces);
  let labelled = await label(pieces, voices);
  for (let round = 0; round < HALVINGS; round++) labelled = await halveAtChanges(labelled, voices, embed);
  const order = [...new Set(labelled.map(({ voice }) => voice))];
  const turns = labelled.map(({ start, end, voice }) => ({ start, end, speaker: order.indexOf(voice) }));
  return bridge(turns, PAUSE_SECONDS, (a, b) => a.speaker === b.speaker);
}
