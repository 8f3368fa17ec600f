import pMap from 'p-map';
import { urgencyOf } from '../admission/capacity.js';
import type { Ticket } from '../admission/ticket.js';
import { planChunks } from '../audio/chunks.js';
import { RECOGNITION_RATE, type Token } from '../engine/types.js';
import { loadLanguageDetector } from './language-detector.js';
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

/** Stereo at 48 kHz in 32 bits. */
const DENSEST_BYTES_PER_SECOND = 384_000;
/** Half a minute of 16 kHz WAV. A file this small is seldom bulk. */
const SMALL_UPLOAD_BYTES = 2 ** 20;

/** Refuses an upload before it is read if its size, where that is declared, shows that its queue has no room for it. */
export async function requireRoomForUpload(runtime: Runtime, ticket: Ticket, bytes?: number): Promise<void> {
  const recognizer = await runtime.recognizer(runtime.catalogue.choose('stt'));
  const leastSeconds = (bytes ?? 0) / DENSEST_BYTES_PER_SECOND;
  const workSeconds = recognizer.estimateSeconds(leastSeconds);
  const isSmall = bytes !== undefined && bytes <= SMALL_UPLOAD_BYTES;
  ticket.expectWork(isSmall ? ['short'] : [urgencyOf(workSeconds, leastSeconds), 'bulk'], workSeconds);
}

/** Turns an audio file into text, and charges for it. The work stops when the ticket closes. */
export async function transcribe(runtime: Runtime, ticket: Ticket, request: TranscriptionRequest): Promise<Transcript> {
  const { file, extension } = request;
  const { signal, bill } = ticket;
  const model = runtime.catalogue.choose('stt', request.model);
  bill.open(model);
  const hint = requestedLanguage(model, request.language);
  const [recognizer, detectLanguage] = await Promise.all([
    runtime.recognizer(model),
    loadLanguageDetector(model.languages),
  ]);

  const decoding = runtime.decoder.decode(file, { extension, maxSeconds: runtime.settings.maxAudioSeconds, signal });
  // A small file is decoded about as soon as the funds could be checked.
  const [audio] = await Promise.all([decoding, file.length > SMALL_UPLOAD_BYTES && bill.reserve(0)]);
  ticket.holdMemory(audio.samples.byteLength);
  const workSeconds = recognizer.estimateSeconds(audio.seconds);
  const urgency = urgencyOf(workSeconds, audio.seconds);
  ticket.holdWork(urgency, workSeconds);

  const job = { signal, urgency, owner: ticket.caller.keyId };
  const recognition = pMap(
    planChunks(audio),
    async (chunk) =>
      stitch((await recognizer.recognize(audio.samples.subarray(chunk.start, chunk.end), job)).tokens, chunk),
    { concurrency: CHUNKS_IN_FLIGHT_PER_THREAD * runtime.engine.description.threads },
  );
  const [tokensByChunk] = await Promise.all([recognition, bill.reserve(audio.seconds)]);

  const tokens = tokensByChunk.flat();
  const text = tokens
    .map((token) => token.text)
    .join('')
    .trim();
  const language = hint ?? detectLanguage(text);
  signal.throwIfAborted();
  await bill.settle(audio.seconds);
  return {
    text,
    language,
    confidence: tokens.reduce((sum, token) => sum + token.probability, 0) / Math.max(tokens.length, 1),
    seconds: audio.seconds,
    lostSeconds: audio.lostSeconds,
    tokens,
  };
}
