import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { lengthOf } from '../audio/spans.js';
import { type Piece, TRUSTED_SECONDS } from './pieces.js';
import { addTo, dot, toUnitLength } from './vectors.js';

/** Speech that is taken to be of one voice. */
interface Cluster {
  pieces: Set<Piece>;
  /** The sum of their embeddings, each times its length. */
  sum: Float32Array;
  seconds: number;
  /** The sum of their squared lengths. */
  squares: number;
}

/** The embedder's published threshold, above which two recordings are of one voice. */
const SAME_VOICE = 0.33;
/** So far above that, that neither later pieces nor the segmenter would change the verdict. */
const SURELY_SAME = 0.5;
/** That threshold suits voices whose own pieces score about 0.55. Clearer ones must match in the same proportion. */
const SHARE_OF_COHERENCE = 0.6;
/**
 * A voice that says little may be a cough, a laugh or an aside of someone else's, and the longer people talk, the more
 * of those there are. So it needs both these seconds and this share of the speech, or one of them and to be this unlike
 * every other voice.
 */
const LEAST_SECONDS = 3;
const LEAST_SHARE = 0.01;
const SURELY_OTHER = 0.2;
/** Pieces are added this many at a time, so the work grows with their number and not with its square. */
const BATCH = 32;

/** The mean similarity of a piece of one to a piece of the other. */
const linkage = (a: Cluster, b: Cluster) => dot(a.sum, b.sum) / (a.seconds * b.seconds);

/** The mean similarity of its pieces to each other. */
const coherence = ({ pieces, sum, seconds, squares }: Cluster) =>
  pieces.size > 1 ? (dot(sum, sum) - squares) / (seconds ** 2 - squares) : 0;

/** Whether the segmenter, where it heard the two side by side, mostly heard different voices. */
function heardApart(a: Cluster, b: Cluster): boolean {
  if (a.pieces.size > b.pieces.size) return heardApart(b, a);
  let balance = 0;
  for (const piece of a.pieces) {
    for (const other of piece.neighbours) if (b.pieces.has(other)) balance += other.track === piece.track ? -1 : 1;
  }
  return balance > 0;
}

/** Voices that share a telephone line or a room sound alike to the embedder, so in doubt the segmenter has a veto. */
function mayMerge(a: Cluster, b: Cluster, similarity: number): boolean {
  if (similarity > SURELY_SAME) return true;
  return similarity > SHARE_OF_COHERENCE * Math.min(coherence(a), coherence(b)) && !heardApart(a, b);
}

function nearest(cluster: Cluster, others: Iterable<Cluster>, threshold: number) {
  let best: { other: Cluster; similarity: number } | undefined;
  for (const other of others) {
    const similarity = linkage(cluster, other);
    if (other === cluster || similarity <= (best?.similarity ?? threshold)) continue;
    if (mayMerge(cluster, other, similarity)) best = { other, similarity };
  }
  return best;
}

/** Average-linkage clustering. It follows nearest neighbours until two are each other's, and merges those. */
async function agglomerate(clusters: Cluster[], threshold: number): Promise<Cluster[]> {
  const open = new Set(clusters);
  const closed: Cluster[] = [];
  for (let [cluster] = open; cluster; [cluster] = open) {
    await yieldToEvents();
    let partner = nearest(cluster, open, threshold);
    for (let next; partner && (next = nearest(partner.other, open, partner.similarity)); partner = next) {
      cluster = partner.other;
    }
    open.delete(cluster);
    if (!partner) closed.push(cluster);
    else absorb(partner.other, cluster);
  }
  return closed;
}

function absorb(into: Cluster, { pieces, sum, seconds, squares }: Cluster): void {
  for (const piece of pieces) into.pieces.add(piece);
  addTo(into.sum, sum);
  into.seconds += seconds;
  into.squares += squares;
}

/** The voices among some pieces of speech, as vectors of unit length. */
export async function findVoices(pieces: Piece[]): Promise<Float32Array[]> {
  const seeds = pieces.flatMap((piece) => {
    const seconds = lengthOf(piece);
    const sum = piece.embedding?.map((value) => value * seconds);
    return sum && seconds >= TRUSTED_SECONDS ? [{ pieces: new Set([piece]), sum, seconds, squares: seconds ** 2 }] : [];
  });
  const minimums = [LEAST_SECONDS, LEAST_SHARE * seeds.reduce((sum, { seconds }) => sum + seconds, 0)];
  let clusters: Cluster[] = [];
  for (let first = 0; first < seeds.length; first += BATCH) {
    clusters = await agglomerate([...clusters, ...seeds.slice(first, first + BATCH)], SURELY_SAME);
  }
  clusters = await agglomerate(clusters, SAME_VOICE);

  const voices: Cluster[] = [];
  for (const cluster of clusters.sort((a, b) => b.seconds - a.seconds)) {
    const standsOut = voices.every((voice) => linkage(cluster, voice) < SURELY_OTHER);
    if (cluster.seconds >= (standsOut ? Math.min(...minimums) : Math.max(...minimums))) voices.push(cluster);
  }
  return voices.map(({ sum }) => toUnitLength(sum));
}
