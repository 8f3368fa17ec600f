import { randomUUID } from 'node:crypto';
import type { ServiceError } from '../../errors.js';
import { type Heard, spacedTextOf, type UtteranceEvents } from '../../live/utterances.js';
import type { Word } from '../../transcription/types.js';
import { textOf } from '../../transcription/words.js';
import { timedWords, toMillisecond } from '../timing.js';
import { describeError } from './dialect.js';
import { languagesOf, usageOf } from './transcripts.js';

const TRANSCRIPTION = 'conversation.item.input_audio_transcription';

const uniqueId = (kind: string) => `${kind}_${randomUUID().replaceAll('-', '')}`;

export const realtimeEvent = (type: string, fields?: object) => ({ type, event_id: uniqueId('event'), ...fields });

/** Words a session's utterances as Realtime items. */
export class RealtimeItems implements UtteranceEvents {
  /** Whether the client is told where speech starts and stops. */
  reportsSpeech = true;
  /** How many items have been committed. */
  count = 0;
  private id = uniqueId('item');
  private previousId: string | undefined;
  private lastPartial: readonly Word[] = [];
  private wordsSent = 0;

  constructor(private readonly post: (event: object) => void) {}

  started(at: number): void {
    if (this.reportsSpeech) this.send('input_audio_buffer.speech_started', { audio_start_ms: Math.round(at * 1000) });
  }

  /** A delta cannot be taken back, so a word is sent only once two results in a row agree on it. */
  partial(words: Word[]): void {
    const firstDoubt = words.findIndex(
      ({ text }, index) => index >= this.wordsSent && text !== this.lastPartial[index]?.text,
    );
    this.lastPartial = words;
    this.sendDelta(words.slice(0, firstDoubt < 0 ? -1 : firstDoubt));
  }

  stopped(at: number): void {
    if (this.reportsSpeech) this.send('input_audio_buffer.speech_stopped', { audio_end_ms: Math.round(at * 1000) });
    this.commit();
  }

  heard({ words, language, start, end }: Heard): void {
    this.sendDelta(words);
    const result = { transcript: textOf(words), words: timedWords(words), ...languagesOf(language) };
    this.conclude('completed', { ...result, ...usageOf(toMillisecond(end - start)) });
  }

  failed(error: ServiceError): void {
    const { type, code, message } = describeError(error);
    this.conclude('failed', { error: { type, code, message } });
  }

  /** For a commit of no speech. Its sender waits for a transcript, and the plugins drop the socket on an error. */
  empty(): void {
    this.commit();
    this.heard({ words: [], language: 'und', start: 0, end: 0 });
  }

  /** Gives what follows an item of its own. */
  startOver(): void {
    this.id = uniqueId('item');
    this.lastPartial = [];
    this.wordsSent = 0;
  }

  private commit(): void {
    this.send('input_audio_buffer.committed', { previous_item_id: this.previousId });
    this.previousId = this.id;
    this.count++;
  }

  private sendDelta(words: readonly Word[]): void {
    if (words.length <= this.wordsSent) return;
    const text = spacedTextOf(words.slice(this.wordsSent));
    this.send(`${TRANSCRIPTION}.delta`, { content_index: 0, delta: this.wordsSent === 0 ? text.trimStart() : text });
    this.wordsSent = words.length;
  }

  private conclude(outcome: string, fields: object): void {
    this.send(`${TRANSCRIPTION}.${outcome}`, { content_index: 0, ...fields });
    this.startOver();
  }

  private send(type: string, fields: object): void {
    this.post(realtimeEvent(type, { item_id: this.id, ...fields }));
  }
}
