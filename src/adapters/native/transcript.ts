import { z } from 'zod';
import { TEXT_FORMATS } from '../../transcription/text-formats.js';
import type { Feature, Segment, Transcript, Word } from '../../transcription/types.js';

// A transcript as POST /v1/stt and `syrinx transcribe` give it.

const times = { start: z.number(), end: z.number(), text: z.string() };
const wordSchema = z.object({ ...times, confidence: z.number(), speaker: z.string().optional() });

export const transcriptSchema = z.object({
  text: z.string(),
  language: z.string(),
  duration_s: z.number(),
  confidence: z.number(),
  latency_ms: z.int(),
  segments: z.array(z.object({ ...times, speaker: z.string().nullable(), language: z.string().nullable() })).optional(),
  words: z.array(wordSchema).optional(),
  warnings: z.array(z.object({ code: z.string(), features: z.array(z.string()), message: z.string() })).optional(),
});

export type TranscriptFormat = 'json' | keyof typeof TEXT_FORMATS;
export const TRANSCRIPT_FORMATS = ['json', ...Object.keys(TEXT_FORMATS)] as TranscriptFormat[];

/** Terms as people list them: with commas, semicolons or line breaks between, or as a JSON array. */
export function splitTerms(list = ''): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(list.trim()));
  } catch {
    // Brackets and quotation marks round a term are not part of it.
    return list.split(/[,;\r\n，、；]/u).map((term) => /[^\s[\]"“”](?:.*[^\s[\]"“”])?/su.exec(term)?.[0] ?? '');
  }
}

export const describeSkipped = (features: Feature[]): string =>
  `The transcript was made without ${features.join(', ')}: a model that it needs is not installed, or failed.`;

const rounded = (probability: number) => Number(probability.toFixed(4));

export function describeTranscript(
  transcript: Transcript,
  latencyMs: number,
  withWords: boolean,
): z.infer<typeof transcriptSchema> {
  const { text, language, seconds, confidence, segments, ran, skipped } = transcript;
  const time = (value: number) => Math.min(Number(value.toFixed(3)), seconds);
  const timed = (part: Word | Segment) => ({ start: time(part.start), end: time(part.end), text: part.text.trim() });
  const describeSegment = (segment: Segment) => ({
    ...timed(segment),
    speaker: segment.speaker,
    language: segment.language,
  });
  const describeWords = ({ words, speaker }: Segment) =>
    words.map((word) => ({
      ...timed(word),
      confidence: rounded(word.confidence),
      ...(speaker !== null && { speaker }),
    }));
  return {
    text,
    language,
    duration_s: seconds,
    confidence: rounded(confidence),
    latency_ms: latencyMs,
    ...(ran.some((feature) => feature !== 'denoise') && { segments: segments.map(describeSegment) }),
    ...(withWords && { words: segments.flatMap(describeWords) }),
    ...(skipped.length > 0 && {
      warnings: [{ code: 'platform_features_unavailable', features: skipped, message: describeSkipped(skipped) }],
    }),
  };
}
