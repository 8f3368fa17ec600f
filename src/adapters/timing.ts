import type { Word } from '../transcription/types.js';

export const toMillisecond = (seconds: number): number => Math.round(seconds * 1000) / 1000;

/** Words as both OpenAI and Cartesia list them. */
export const timedWords = (words: readonly Word[]) =>
  words.map(({ text, start, end }) => ({ word: text.trim(), start: toMillisecond(start), end: toMillisecond(end) }));
