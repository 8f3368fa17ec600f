import pMap from 'p-map';
import { type Ticket, urgencyOf } from '../admission/admission.js';
import { planChunks } from '../audio/chunks.js';
import { RECOGNITION_RATE, type Token } from '../engine/types.js';
import { requestedLanguage } from './language-tag.js';
import type { Runtime } from './runtime.js';

export interface TranscriptionRequest {
  /** The bytes of an audio file. */
  file: Uint8Array;
  /** If given, the content must be what this file name extension promises. */
  extension?: string;
  model?: string;
  /** A hint, which the transcript repeats as its language. */
  language?: string;
}

export interface Transcript {
  text: string;
  language: string;
  /** The mean probability of the tokens; 0 when nothing was said. */
  confidence: number;
  seconds: number;
  /** Audio that damage to the file made unreadable. */
  lostSeconds: number;
  /** Timed from the start of the file. */
  tokens: Token[];
}

/** Enough to keep every thread busy and let the scheduler batch, without copying a long file into its queue. */
const CHUNKS_IN_FLIGHT_PER_THREAD = 2;

/** Places a chunk's tokens in the whole file. Chunks are cut between words, so each begins a new one. */
function stitch(tokens: Token[], chunk: { start: number; end: number }): Token[] {
  const inFile = (seconds: number) => Math.min(chunk.start / RECOGNITION_RATE + seconds, chunk.end / RECOGNITION_RATE);
  return tokens.map(({ text, start, end, probability }, index) => ({
    text: index === 0 && /^[\p{L}\p{N}]/u.test(text) ? ` ${text}` : text,
    start: inFile(start),
    end: inFile(end),
    probability,
  }));
}

/** Turns an audio file into text. The work stops when the ticket closes. */
export async function transcribe(runtime: Runtime, ticket: Ticket, request: TranscriptionRequest): Promise<Transcript> {
  const { file, extension } = request;
  const { signal } = ticket;
  const model = runtime.catalogue.choose('stt', request.model);
  const hint = requestedLanguage(model, request.language);
  const { recognizer, detectLanguage } = runtime.listener(model);

  const audio = await runtime.decoder.decode(file, { extension, maxSeconds: runtime.settings.maxAudioSeconds, signal });
  ticket.holdMemory(audio.samples.byteLength);
  const workSeconds = recognizer.estimateSeconds(audio.seconds);
  const urgency = urgencyOf(workSeconds, audio.seconds);
  ticket.holdWork(urgency, workSeconds);

  const job = { signal, urgency, owner: ticket.caller.keyId };
  const tokensByChunk = await pMap(
    planChunks(audio),
    async (chunk) => stitch(await recognizer.recognize(audio.samples.subarray(chunk.start, chunk.end), job), chunk),
    { concurrency: CHUNKS_IN_FLIGHT_PER_THREAD * runtime.engine.description.threads },
  );

  const tokens = tokensByChunk.flat();
  const text = tokens
    .map((token) => token.text)
    .join('')
    .trim();
  return {
    text,
    language: hint ?? detectLanguage(text),
    confidence: tokens.reduce((sum, token) => sum + token.probability, 0) / Math.max(tokens.length, 1),
    seconds: audio.seconds,
    lostSeconds: audio.lostSeconds,
    tokens,
  };
}
