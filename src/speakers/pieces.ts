import pMap from 'p-map';
import { JOBS_AT_ONCE, type Run } from './activity.js';
import { bridge, divide, gapBetween, lengthOf } from './spans.js';
import { SHORTEST_SECONDS } from './speech.js';
import type { Span } from './types.js';

/** A stretch of speech so short that it seldom hides a change of speaker. */
export interface Piece extends Run {
  /** Absent where the piece is too short or too mixed to tell a voice by. */
  embedding?: Float32Array;
  /** The other pieces that the segmenter heard along with it, and so compared it to. */
  neighbours: Piece[];
}

export type Embed = (span: Span) => Promise<Float32Array>;

/** So a run that is divided leaves pieces of 1 to 2 s. */
const PIECE_SECONDS = 2;
const SHORTEST_EMBEDDED = 0.3;
/** Half a window, which is what two windows share. */
export const REACH_SECONDS = 5;

export async function cutIntoPieces(runs: Run[], embed: Embed): Promise<Piece[]> {
  const alike = (a: Run, b: Run) => a.track === b.track && a.overlapped === b.overlapped;
  const parts = bridge(runs, SHORTEST_SECONDS, alike).flatMap((run) => divide(run, PIECE_SECONDS));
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
