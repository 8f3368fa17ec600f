import { labelSpeakers, segmentsOf } from '#server/transcription/segments.js';
import type { Segment, Transcript, Word } from '#server/transcription/types.js';
import type { TranscriptReply } from '../../api/types.js';

/** Takes from `words` those that make up `text`, each with the space that the reply trimmed from it. */
function takeWords(text: string, words: Iterator<Word, undefined>): Word[] {
  const taken: Word[] = [];
  for (let reached = 0; reached < text.length;) {
    const word = words.next().value;
    if (!word) break;
    const space = text[reached] === ' ' ? ' ' : '';
    taken.push({ ...word, text: space + word.text });
    reached = Math.max(text.indexOf(word.text, reached), reached) + word.text.length;
  }
  return taken;
}

/** A reply in the shape from which the service writes its other formats, so that exports need no second request. */
export function restoreTranscript(reply: TranscriptReply): Pick<Transcript, 'text' | 'seconds' | 'segments' | 'ran'> {
  const { text, confidence, duration_s: seconds } = reply;
  const words = (reply.words ?? []).values();
  const segments: Segment[] =
    reply.segments?.map((segment) => ({ ...segment, confidence, words: takeWords(segment.text, words) })) ??
    labelSpeakers(segmentsOf([{ words: takeWords(text, words), language: undefined }], undefined, false));
  return { text, seconds, segments, ran: segments.some(({ speaker }) => speaker) ? ['diarize'] : [] };
}
