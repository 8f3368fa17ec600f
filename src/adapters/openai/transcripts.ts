// A transcript in each of OpenAI's shapes.
import type { Transcript } from '../../transcription/types.js';
import { timedWords, toMillisecond } from '../timing.js';

export const languagesOf = (language: string) => language !== 'und' && { languages: [{ code: language }] };

export const usageOf = (seconds: number) => ({ usage: { type: 'duration', seconds } });

export const plainTranscript = ({ text, language, seconds }: Transcript) => ({
  text,
  ...languagesOf(language),
  ...usageOf(seconds),
});

/** Segments come unless only words are asked for. Whisper's own measures of a segment are there for typed clients. */
export function verboseTranscript(transcript: Transcript, task: string, granularities: readonly string[]) {
  const { text, language, seconds, words } = transcript;
  const segments = transcript.segments.map((segment, id) => ({
    id,
    seek: 0,
    start: toMillisecond(segment.start),
    end: toMillisecond(segment.end),
    text: segment.text,
    tokens: [],
    temperature: 0,
    avg_logprob: Math.log(Math.max(segment.confidence, Number.EPSILON)),
    compression_ratio: 1,
    no_speech_prob: 0,
  }));
  return {
    task,
    language,
    duration: seconds,
    text,
    ...((granularities.length === 0 || granularities.includes('segment')) && { segments }),
    ...(granularities.includes('word') && { words: timedWords(words) }),
    ...usageOf(seconds),
  };
}

const speakerSegments = ({ segments }: Transcript) =>
  segments.map(({ start, end, speaker, text }, index) => ({
    type: 'transcript.text.segment',
    id: `seg_${index}`,
    start: toMillisecond(start),
    end: toMillisecond(end),
    speaker: speaker ?? 'unknown',
    text,
  }));

export function diarizedTranscript(transcript: Transcript) {
  const { text, seconds } = transcript;
  return { task: 'transcribe', duration: seconds, text, segments: speakerSegments(transcript), ...usageOf(seconds) };
}

export function transcriptEvents(transcript: Transcript, isDiarized: boolean): object[] {
  const { text, language } = transcript;
  return [
    { type: 'transcript.text.delta', delta: text },
    ...(isDiarized ? speakerSegments(transcript) : []),
    { type: 'transcript.text.done', text, ...languagesOf(language) },
  ];
}
