import type { Span } from '../audio/spans.js';

export const FEATURES = ['denoise', 'diarize', 'language_tags'] as const;
export type Feature = (typeof FEATURES)[number];

export interface Word extends Span {
  /** With its punctuation, and with the space before it if there is one. */
  text: string;
  /** The probability that the model gave to all of its letters. */
  confidence: number;
}

/** Words in one language. */
export interface Passage {
  words: Word[];
  /** An ISO 639 code, or nothing where it could not be told. */
  language: string | undefined;
}

export interface Segment extends Span {
  text: string;
  /** Null unless `diarize` ran. */
  speaker: string | null;
  /** Null unless `language_tags` ran and could tell. */
  language: string | null;
  confidence: number;
  words: Word[];
}

export interface Transcript {
  text: string;
  /** A BCP 47 tag, or `und`. */
  language: string;
  /** The mean confidence of the words; 0 when nothing was said. */
  confidence: number;
  seconds: number;
  /** Audio that damage to the file made unreadable. */
  lostSeconds: number;
  /** Timed from the start of the file, like the segments. */
  words: Word[];
  /** Speakers' turns if `diarize` ran, and otherwise sentences. */
  segments: Segment[];
  /** The features that were asked for, by whether their models could run. */
  ran: Feature[];
  skipped: Feature[];
}

/** What a caller may say about a recording. */
export interface Hints {
  /** A BCP 47 tag. */
  language?: string | undefined;
  /** Text that came before the recording. Only Whisper reads it. */
  prompt?: string | undefined;
  /** Names and terms to favour. */
  vocabulary?: readonly string[] | undefined;
}
