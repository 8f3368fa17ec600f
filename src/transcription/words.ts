import { extentOf, overlapOf, runsOf, type Span } from '../audio/spans.js';
import type { Token } from '../engine/types.js';
import { meanOf } from '../numbers.js';
import type { Passage, Word } from './types.js';

const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー。、，！？]/u;
const SPOKEN = /[\p{L}\p{N}]/u;
const WORD_BREAKS = new Intl.Segmenter('und', { granularity: 'word' });

/** No word takes longer than this, and then so much more for each of its characters. */
const SLOWEST = { seconds: 0.6, secondsPerCharacter: 0.25 };
/** Both the words' times and the edges of speech may be out by this much. */
const TIMING_SLACK = 0.4;
const EARLIEST_SECONDS = 0.5;
const SHORTEST_WORD_SECONDS = 0.08;
/** A word outside all speech is kept only if the model is this sure of it. */
const SURE_WORD = 0.9;

/** A word that begins so near the end of the audio, and is no surer than this, was not heard in full. */
const GUESSES = [
  { seconds: 0.3, confidence: 0.6 },
  { seconds: 0.55, confidence: 0.15 },
];

export const textOf = (pieces: readonly { text: string }[]): string =>
  pieces
    .map(({ text }) => text)
    .join('')
    .trim();

export const wordsIn = (passages: Passage[]): Word[] => passages.flatMap(({ words }) => words);

export const surenessOf = (tokens: Token[]): number => meanOf(tokens.map(({ probability }) => probability));

export const confidenceOf = (words: Word[]): number => meanOf(words.map(({ confidence }) => confidence));

/** The tokens that begin a word in a script without spaces, which takes a dictionary to know. */
function unspacedOpeners(tokens: Token[]): Set<Token> {
  const text = tokens.map((token) => token.text).join('');
  if (!UNSPACED.test(text)) return new Set();
  const starts = new Set([...WORD_BREAKS.segment(text)].filter((part) => part.isWordLike).map(({ index }) => index));
  let next = 0;
  return new Set(
    tokens.filter((token) => {
      const index = next;
      next += token.text.length;
      return starts.has(index) && UNSPACED.test(text.slice(Math.max(index - 1, 0), index + 1));
    }),
  );
}

/** Punctuation belongs to a word's text, but has no part in its time or confidence. */
export function wordsOf(tokens: Token[]): Word[] {
  const openers = unspacedOpeners(tokens);
  const isSpoken = ({ text }: Token) => SPOKEN.test(text);
  const groups = runsOf(tokens, (_, next) => next.text.startsWith(' ') || openers.has(next));
  // French sets some marks apart, and they stay with the word before.
  const runs = runsOf(groups, (_, next, run) => next.some(isSpoken) && run.flat().some(isSpoken));
  return runs.flatMap((run, index) => {
    const spoken = run.flat().filter(isSpoken);
    if (spoken.length === 0) return [];
    const text = run
      .flat()
      .map((token) => token.text)
      .join('');
    // Audio is cut between words, so its first word is a new one.
    const needsSpace = index === 0 && !text.startsWith(' ') && !UNSPACED.test(text);
    const confidence = spoken.reduce((product, { probability }) => product * probability, 1);
    return [{ text: needsSpace ? ` ${text}` : text, ...extentOf(spoken), confidence }];
  });
}

/** A passage in a script without spaces has none before it, and needs one after a passage in another script. */
export function spacedApart(passages: Passage[]): Passage[] {
  const spoken = passages.filter(({ words }) => words.length > 0);
  return spoken.map(({ language, words }, index) => {
    const before = spoken[index - 1]?.words.at(-1);
    if (!before || UNSPACED.test(before.text)) return { language, words };
    return { language, words: words.map((word, at) => (at === 0 ? { ...word, text: ` ${word.text.trim()}` } : word)) };
  });
}

/** After a pause, Parakeet writes a word up to half a second before it is said. This moves such words to the speech. */
export function notBeforeSpeech(words: Word[], speech: Span[]): Word[] {
  let reached = 0;
  return words.map((word) => {
    const onset = speech.find(({ end }) => end > word.start)?.start ?? 0;
    const start = Math.max(word.start, reached, onset - word.start <= EARLIEST_SECONDS ? onset : 0);
    const isMoved = start > word.start;
    const end = isMoved ? Math.max(word.end, Math.min(start + SHORTEST_WORD_SECONDS, extentOf(speech).end)) : word.end;
    reached = isMoved ? end : 0;
    return { ...word, start, end: Math.max(start, end) };
  });
}

/** Takes the pause before a word out of its time, where Whisper leaves it, and drops words made of no speech. */
export function fitToSpeech(words: Word[], speech: Span[]): Word[] {
  return words.flatMap((word) => {
    const longest = SLOWEST.seconds + SLOWEST.secondsPerCharacter * word.text.length;
    const [home] = speech.toSorted((a, b) => overlapOf(b, word) - overlapOf(a, word));
    const overlap = home ? overlapOf(home, word) : -Infinity;
    if (overlap < -TIMING_SLACK && word.confidence < SURE_WORD) return [];
    const { start, end } =
      home && overlap > 0 ? { start: Math.max(word.start, home.start), end: Math.min(word.end, home.end) } : word;
    return [{ ...word, start: Math.max(start, end - longest), end }];
  });
}

/** Drops what a model adds to finish a sentence that the audio breaks off. */
export function withoutGuessedEnd(words: Word[], seconds: number): Word[] {
  const first = words.findIndex((word) =>
    GUESSES.some((guess) => seconds - word.start < guess.seconds && word.confidence < guess.confidence),
  );
  return first > 0 ? words.slice(0, first) : words;
}

/** Without case or punctuation, and with a space on both sides of each word. */
export const spellingOf = (words: Word[]): string =>
  ` ${words.map(({ text }) => `${text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '')} `).join('')}`;

/** Whether three words or more come twice in a row. */
export const repeatsItself = (words: Word[]): boolean => /((?: \S+){3,}?)\1 /.test(spellingOf(words));
