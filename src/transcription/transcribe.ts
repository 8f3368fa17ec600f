import { urgencyOf } from '../admission/capacity.js';
import type { Ticket } from '../admission/ticket.js';
import type { Manifest } from '../models/manifest.js';
import { MEGABYTE } from '../numbers.js';
import type { Runtime } from '../runtime/runtime.js';
import { standIn } from './hear.js';
import { languageDetectorFor } from './language-detector.js';
import { isWhisper, wishesOf } from './listener.js';
import { Recording } from './recording.js';
import type { Feature, Hints, Transcript } from './types.js';
import { confidenceOf, textOf } from './words.js';

export interface TranscriptionRequest extends Hints {
  /** The bytes of an audio file. */
  file: Uint8Array;
  /** If given, the content must be what this file name extension promises. */
  extension?: string;
  model?: string | undefined;
  /** Asks for English text, whatever is spoken. */
  translate?: boolean;
  features?: readonly Feature[];
  /** Called with 0 to 1 as the speech is heard. */
  onProgress?: (fraction: number) => void;
}

/** At most what a feature adds to the default model's work. */
const FEATURE_WORK = 0.5;
/** Stereo at 48 kHz in 32 bits. */
const DENSEST_BYTES_PER_SECOND = 384_000;
/** Half a minute of 16 kHz WAV. A file this small is seldom bulk. */
const SMALL_UPLOAD_BYTES = MEGABYTE;

/** Reading the language detector holds up the event loop, so it is best done while the engine loads the model. */
export async function loadDetectorOf(model: Manifest): Promise<void> {
  if (model.task === 'stt' && !isWhisper(model)) await languageDetectorFor(model);
}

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
  const { file, extension, translate = false, features = [], onProgress } = request;
  const { signal, bill } = ticket;
  const model = runtime.catalogue.choose('stt', request.model);
  await bill.open(model);
  const wishes = { runtime, model, translate, ...wishesOf(runtime, model, request) };
  const hearer = await standIn(wishes);
  const [recognizer] = await Promise.all([runtime.recognizer(hearer), loadDetectorOf(hearer)]);

  const decoding = runtime.decoder.decode(file, {
    extension,
    maxSeconds: runtime.settings.maxAudioSeconds,
    signal,
    parties: features.includes('diarize'),
  });
  // A small file is decoded about as soon as the funds could be checked.
  const [audio] = await Promise.all([decoding, file.length > SMALL_UPLOAD_BYTES && bill.reserve(0)]);
  const { seconds, lostSeconds, samples, parties = [] } = audio;
  ticket.holdMemory(samples.byteLength * (1 + parties.length));
  const workSeconds = recognizer.estimateSeconds(seconds) * (1 + FEATURE_WORK * features.length);
  const urgency = urgencyOf(workSeconds, seconds);
  ticket.holdWork(urgency, workSeconds);

  const job = { signal, urgency, owner: ticket.caller.keyId };
  const recording = new Recording({ ...wishes, job }, audio, features, onProgress);
  const [{ segments, language }] = await Promise.all([recording.transcribe(), bill.reserve(seconds)]);
  signal.throwIfAborted();
  await bill.settle(seconds);

  const words = segments.flatMap((segment) => segment.words);
  const ran = [...recording.features];
  const skipped = features.filter((feature) => !ran.includes(feature));
  return {
    text: textOf(words),
    language,
    confidence: confidenceOf(words),
    seconds,
    lostSeconds,
    words,
    segments,
    ran,
    skipped,
  };
}
