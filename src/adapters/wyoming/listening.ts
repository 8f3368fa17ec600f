import { z } from 'zod';
import type { ServiceError } from '../../errors.js';
import { listeningOptions, UNTIL_COMMIT } from '../../live/listening.js';
import { LiveTranscription } from '../../live/live-transcription.js';
import type { Heard } from '../../live/utterances.js';
import type { Connection } from '../../server/connection.js';
import { LONGEST_TERM, MOST_TERMS } from '../../transcription/listener.js';
import { textOf } from '../../transcription/words.js';
import { oneOf, optional, parseFields } from '../fields.js';
import { errorEvent, type WyomingEvent } from './events.js';

/** A home may have more names than a recogniser takes. They are only hints, so the rest are left out. */
const terms = optional(z.custom<unknown[]>(Array.isArray, 'Expected a list.')).transform((items = []) =>
  items.slice(0, MOST_TERMS).filter((item): item is string => typeof item === 'string' && item.length <= LONGEST_TERM),
);

const requestSchema = z.object({
  name: optional(z.string()),
  language: optional(z.string()),
  transcript_names: terms,
  transcript_terms: terms,
});

const formatSchema = z.object({ rate: z.number(), width: oneOf([1, 2, 3, 4]), channels: z.number() });

const ENCODING_BY_WIDTH = { 1: 'pcm_u8', 2: 'pcm_s16le', 3: 'pcm_s24le', 4: 'pcm_s32le' };

/** The transcriptions of one Wyoming connection, one at a time. Each ends with a transcript, after any error. */
export class Listening {
  private request: object = {};
  /** `live` is unset after a refusal, when the rest of the audio is dropped. */
  private current: { live?: LiveTranscription<WyomingEvent>; heard?: Heard } | undefined;

  constructor(private readonly connection: Connection<WyomingEvent>) {}

  transcribe(data: object): void {
    this.request = data;
  }

  async start(data: object): Promise<void> {
    if (this.current) await this.stop();
    const { connection } = this;
    const { runtime } = connection.services;
    const current: NonNullable<typeof this.current> = (this.current = {});
    const { name, language, transcript_names, transcript_terms } = parseFields(requestSchema, this.request);
    const { rate, width, channels } = parseFields(formatSchema, data);

    const options = await listeningOptions(runtime, {
      ...UNTIL_COMMIT,
      model: name,
      language,
      vocabulary: [...transcript_names, ...transcript_terms].slice(0, MOST_TERMS),
      format: { encoding: ENCODING_BY_WIDTH[width], sampleRate: rate, channels },
    });
    const failed = (error: ServiceError) => {
      connection.post(errorEvent(error));
    };
    current.live = new LiveTranscription(
      connection,
      options,
      { heard: (heard) => (current.heard = heard), failed },
      failed,
    );
  }

  /** Each chunk states the format, so some clients send no audio-start. */
  async add(data: object, payload: Buffer): Promise<void> {
    if (!this.current) await this.start(data);
    await this.current?.live?.push(payload);
  }

  async stop(): Promise<void> {
    await this.current?.live?.finish();
    const { words = [], language = 'und' } = this.current?.heard ?? {};
    this.current = undefined;
    this.request = {};
    const data = { text: textOf(words), ...(language !== 'und' && { language }) };
    this.connection.post({ type: 'transcript', data });
  }
}
