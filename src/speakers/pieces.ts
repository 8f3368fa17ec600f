import pMap from 'p-map';
import { bridge, divide, gapBetween, lengthOf, type Span } from '../audio/spans.js';
import { JOBS_AT_ONCE, type Run } from './activity.js';
import { SHORTEST_SECONDS } from './speech.js';

/** A stretch of speech so short that it seldom hides a change of speaker. */
export interface Piece extends Run {
  /** Absent where the piece is too short or too mixed to tell a voice by. */
  embedding?: Float32Array;
  /** The other pieces that the segmenter heard along with it, and so compared it to. */
  neighbours: Piece[];
}

export type Embed = (span: Span) => Promise<Float32Array>;

/** A shorter piece says too little to found a voice. */
export const TRUSTED_SECONDS = 1;
/** So a run that is divided leaves pieces that are trusted. */
const PIECE_SECONDS = 2 * TRUSTED_SECONDS;
/** A longer pause ends a turn. */
export const PAUSE_SECONDS = 0.5;
const SHORTEST_EMBEDDED = 0.3;
/** Half a window, which is what two windows share. */
export const REACH_SECONDS = 5;

/** A speaker may change unnoticed in a pause, so one is crossed only for the sake of a run too short to stand alone. */
function belongTogether(a: Run, b: Run): boolean {
  if (a.track !== b.track || a.overlapped !== b.overlapped) return false;
  const needsCompany = Math.min(lengthOf(a), lengthOf(b)) < TRUSTED_SECONDS && b.end - a.start <= PIECE_SECONDS;
  return needsCompany || gapBetween(a, b) <= SHORTEST_SECONDS;
}

export async function cutIntoPieces(runs: Run[], embed: Embed): Promise<Piece[]> {
  const parts = bridge(runs, PAUSE_SECONDS, belongTogether).flatMap((run) => divide(run, PIECE_SECONDS));
  let recent: Piece[] = [];
  const toPiece = async (part: Run): Promise<Piece> => {
    const piece: Piece = { ...part, neighbours: recent.filter((other) => gapBetween(other, part) < REACH_SECONDS) };
    for (const other of piece.neighbours) other.neighbours.push(piece);
    recent = [...piece.neighbours, piece];
    if (!part.overlapped && lengthOf(part) >= SHORTEST_EMBEDDED) piece.embedding = await embed(part);
    return piece;
  };
  return pMap(parts, toPiece, { concurrency: JOBS_AT_ONCE });
}
