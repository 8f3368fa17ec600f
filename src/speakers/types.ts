import type { Analyzer } from '../engine/types.js';

/** In seconds. */
export interface Span {
  start: number;
  end: number;
}

export interface Turn extends Span {
  /** From 0, in order of appearance. */
  speaker: number;
}

export interface SpeakerModels {
  segmenter: Analyzer;
  embedder: Analyzer;
}
