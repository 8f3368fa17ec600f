import { sumOf } from '../../numbers.js';

/** How far the two spellings may drift apart, beyond the difference in their lengths. */
const BAND = 16;

/**
 * Divides the phonemes of a phrase among its words, given how each word sounds alone. espeak-ng tells no positions, and
 * both joins words ("of the") and splits them (numbers). The shares, joined, hold every phoneme of the phrase.
 */
export function divideAmong(phrase: string, alone: string[]): string[] {
  const said = phrase.split(' ').filter(Boolean);
  const counts = alone.map((word) => word.split(' ').filter(Boolean).length);
  if (sumOf(counts) === said.length) {
    return counts.map((count, index) => said.splice(0, count).join(' ') + (index < counts.length - 1 ? ' ' : ''));
  }
  const spaced = `${said.join(' ')} `;
  const places = align(alone.map((word) => word && `${word} `).join(''), spaced);
  let [read, start] = [0, 0];
  return alone.map((word, index) => {
    if (word) read += word.length + 1;
    const end = index === alone.length - 1 ? spaced.length : (places[read] ?? spaced.length);
    const share = spaced.slice(start, end);
    start = end;
    return share;
  });
}

/** For each place in `a`, the place in `b` that matches it by the fewest edits. A space never turns into a sound. */
function align(a: string, b: string): Int32Array {
  const width = b.length + 1;
  const reach = BAND + Math.abs(a.length - b.length);
  const costs = new Uint16Array((a.length + 1) * width).fill(0x7fff);
  const cost = (i: number, j: number) => (i < 0 || j < 0 ? 0x7fff : (costs[i * width + j] ?? 0));
  const change = (i: number, j: number) => (a[i - 1] === b[j - 1] ? 0 : a[i - 1] === ' ' || b[j - 1] === ' ' ? 3 : 1);
  costs[0] = 0;
  for (let i = 0; i <= a.length; i++) {
    for (let j = Math.max(i ? 0 : 1, i - reach); j <= Math.min(b.length, i + reach); j++) {
      costs[i * width + j] = Math.min(cost(i - 1, j - 1) + change(i, j), cost(i - 1, j) + 1, cost(i, j - 1) + 1);
    }
  }
  const places = new Int32Array(a.length + 1);
  for (let [i, j] = [a.length, b.length]; i > 0;) {
    places[i] = j;
    if (cost(i, j) === cost(i - 1, j - 1) + change(i, j)) [i, j] = [i - 1, j - 1];
    else if (cost(i, j) === cost(i - 1, j) + 1) i--;
    else j--;
  }
  return places;
}
