import { existsSync, readFileSync } from 'node:fs';
import { joined, RATE, samplesOf, silence } from '../../support/audio.js';

export const CORPUS = new URL('../../../../shared/corpus/', import.meta.url);
export const hasCorpus = existsSync(CORPUS);

/** The clips of a corpus folder whose names begin with `prefix`. */
export function clipsOf(folder, prefix = '') {
  const [, ...rows] = readFileSync(new URL(`${folder}/manifest.tsv`, CORPUS), 'utf8')
    .trim()
    .split('\n');
  const clips = rows.map((row) => {
    const [name, seconds, , speaker, reference] = row.split('\t');
    const url = new URL(`${folder}/${name}`, CORPUS);
    let decoded;
    return {
      name,
      url,
      seconds: Number(seconds),
      speaker,
      reference,
      samples: () => (decoded ??= samplesOf(readFileSync(url))),
    };
  });
  return clips.filter(({ name }) => name.startsWith(prefix));
}

/** Lays `{ speaker, samples }` end to end, with a pause after each. */
export function conversationOf(parts, pause = 0.3) {
  let next = 0;
  const turns = parts.map(({ speaker, samples }) => {
    const start = next;
    next += samples.length / RATE + pause;
    return { speaker, start, end: next - pause };
  });
  return { samples: joined(...parts.flatMap(({ samples }) => [samples, silence(pause)])), turns };
}

function shuffled(items, seed) {
  const keyed = items.map((item) => ({ item, key: (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

let librispeech;

/**
 * LibriSpeech readers who take turns for at least `seconds`: with whole utterances, or else cut off after each
 * `turnSeconds` with no pause. A reader who has nothing left to say begins again.
 */
export async function readersInTurn({ readers, seconds, turnSeconds, seed }) {
  librispeech ??= clipsOf('english', 'librispeech');
  const clipsBy = (speaker) => librispeech.filter((clip) => clip.speaker === speaker);
  // Enough speech that nobody says the same thing all along.
  const leastSeconds = Math.min(seconds / 10 + 3, 60);
  const speakers = [...new Set(librispeech.map(({ speaker }) => speaker))].filter(
    (speaker) => clipsBy(speaker).reduce((sum, clip) => sum + clip.seconds, 0) >= leastSeconds,
  );
  const cut = (samples) => {
    const length = turnSeconds * RATE;
    return Array.from({ length: Math.floor(samples.length / length) }, (_, at) =>
      samples.subarray(at * length, (at + 1) * length),
    );
  };
  const scripts = [];
  for (const speaker of shuffled(speakers, seed).slice(0, readers)) {
    const utterances = await Promise.all(shuffled(clipsBy(speaker), seed).map((clip) => clip.samples()));
    scripts.push((turnSeconds ? utterances.flatMap(cut) : utterances).map((samples) => ({ speaker, samples })));
  }
  const parts = [];
  for (let length = 0; length < seconds * RATE || parts.length < readers; length += parts.at(-1).samples.length) {
    const script = scripts[parts.length % readers];
    parts.push(script[Math.floor(parts.length / readers) % script.length]);
  }
  return conversationOf(parts, turnSeconds ? 0 : 0.3);
}
