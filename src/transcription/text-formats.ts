import { toSrt, toVtt } from './subtitles.js';
import type { Transcript } from './types.js';

/** With speakers, a line for each turn. */
export function toText({ text, segments, ran }: Pick<Transcript, 'text' | 'segments' | 'ran'>): string {
  if (!ran.includes('diarize')) return `${text}\n`;
  return segments.map((segment) => `${segment.speaker ?? ''}: ${segment.text}\n`).join('');
}

/** The formats besides JSON. */
export const TEXT_FORMATS = {
  text: { type: 'text/plain', write: toText },
  srt: { type: 'application/x-subrip', write: toSrt },
  vtt: { type: 'text/vtt', write: toVtt },
} as const;
