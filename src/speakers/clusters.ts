import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { addTo, dot, toUnitLength } from './vectors.js';

/** Speech that is taken to be of one voice. */
export interface Cluster {
  /** The sum of its pieces' embeddings, each times its length. */
  sum: Float32Array;
  seconds: number;
}

export const P = { same: 0.33, sure: 0.5, minor: 0.2, few: 2, share: 0.02, enough: 6 };

/** Pieces are added this many at a time, so the work grows with their number and not with its square. */
const BATCH = 32;

/** The mean similarity of a piece of one to a piece of the other. */
const linkage = (a: Cluster, b: Cluster) => dot(a.sum, b.sum) / (a.seconds * b.seconds);

const merged = (a: Cluster, b: Cluster): Cluster => ({
  sum: addTo(a.sum.slice(), b.sum),
  seconds: a.seconds + b.seconds,
});

function nearest(cluster: Cluster, others: Iterable<Cluster>): Cluster | undefined {
  let best;
  let highest = -Infinity;
  for (const other of others) {
    const similarity = other === cluster ? -Infinity : linkage(cluster, other);
    if (similarity > highest) [best, highest] = [other, similarity];
  }
  return best;
}

/** Average-linkage clustering, by following nearest neighbours until two are each other's. */
async function agglomerate(clusters: Cluster[], threshold: number): Promise<Cluster[]> {
  const open = new Set(clusters);
  const closed: Cluster[] = [];
  const chain: Cluster[] = [];
  for (let step = 1, last; (last = chain.pop() ?? open.values().next().value); step++) {
    if (step % BATCH === 0) await yieldToEvents();
    const next = nearest(last, open);
    const previous = chain.at(-1);
    if (!next || linkage(last, next) < threshold) {
      open.delete(last);
      closed.push(last);
    } else if (previous && linkage(last, previous) >= linkage(last, next)) {
      chain.pop();
      open.delete(last);
      open.delete(previous);
      open.add(merged(last, previous));
    } else {
      chain.push(last, next);
    }
  }
  return closed;
}

export async function findClusters(pieces: Cluster[]): Promise<Cluster[]> {
  let clusters: Cluster[] = [];
  for (let first = 0; first < pieces.length; first += BATCH) {
    clusters = await agglomerate([...clusters, ...pieces.slice(first, first + BATCH)], P.sure);
  }
  return agglomerate(clusters, P.same);
}

/** The voices among some pieces of speech, as vectors of unit length. */
export async function findVoices(pieces: Cluster[]): Promise<Float32Array[]> {
  const clusters = (await findClusters(pieces)).sort((a, b) => b.seconds - a.seconds);
  const voices: Cluster[] = [];
  for (const cluster of clusters) {
    const closest = nearest(cluster, voices);
    const distinct =
      !closest || cluster.seconds >= P.enough || (cluster.seconds >= P.few && linkage(cluster, closest) < P.minor);
    if (distinct) voices.push(cluster);
  }
  return voices.map(({ sum }) => toUnitLength(sum));
}
