import type { Span } from '../audio/spans.js';
import type { Analyzer } from '../engine/types.js';

export interface Turn extends Span {
  /** From 0, in order of appearance. */
  speaker: number;
}

export interface SpeakerModels {
  segmenter: Analyzer;
  embedder: Analyzer;
}
