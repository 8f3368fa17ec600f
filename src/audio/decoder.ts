import { ChildError } from '../children/child.js';
import type { Message } from '../children/messages.js';
import { ChildPool } from '../children/pool.js';
import { binaryPath } from '../engine/binaries.js';
import { CONTAINER_BY_EXTENSION, UPLOAD_EXTENSIONS } from './containers.js';

export type AudioErrorReason = 'unsupported' | 'unreadable' | 'damaged' | 'too_long' | 'too_long_by_header';

/** The upload is at fault. The message is written for its sender. */
export class AudioError extends Error {
  override readonly name = 'AudioError';

  constructor(
    readonly reason: AudioErrorReason,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export interface DecodedAudio {
  /** Mono at 16 kHz, within -1 to 1. */
  samples: Float32Array;
  /** The exact length, counted at the file's own rate. */
  seconds: number;
  /** What damage destroyed. Silence stands in for it, unless it is missing from the end. */
  lostSeconds: number;
  /** The mean square of each 20 ms of the samples. */
  framePowers: Float32Array;
}

export interface DecodeOptions {
  maxSeconds: number;
  /** The file name's extension, without its dot. If given, the content must match it. */
  extension?: string;
  signal?: AbortSignal;
}

export interface AudioDecoderOptions {
  maxChildren?: number;
  /** For each child. The default holds about four hours of audio. */
  memoryBytes?: number;
  /** For each file. */
  processorSeconds?: number;
}

type ReplyHeader =
  | { refusal: AudioErrorReason; message: string }
  | { seconds: number; lostSeconds: number; cutSeconds: number; sampleCount: number };

const MAX_LOST_SHARE = 0.1;
const LONG_JOB_BYTES = 2 ** 20;
/** A long decode gives way to live work, so it may take many times its processor time. */
const CLOCK_PER_PROCESSOR_SECOND = 5;

/** Decodes uploads in child processes, so that a hostile file costs one request. */
export class AudioDecoder {
  readonly #pool: ChildPool;

  constructor({ maxChildren = 4, memoryBytes = 2 ** 30, processorSeconds = 120 }: AudioDecoderOptions = {}) {
    const clockSeconds = processorSeconds * CLOCK_PER_PROCESSOR_SECOND;
    this.#pool = new ChildPool(
      { path: binaryPath('syrinx-decode'), memoryBytes, processorSeconds, clockSeconds },
      maxChildren,
    );
  }

  /** Starts a child now, so that the first upload need not wait for one. */
  async warm(): Promise<void> {
    await this.#pool.run({ header: {}, body: new Uint8Array() });
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async decode(bytes: Uint8Array, options: DecodeOptions): Promise<DecodedAudio> {
    const reply = await this.#ask(bytes, options);
    const header = reply.header as ReplyHeader;
    if ('refusal' in header) throw new AudioError(header.refusal, header.message);
    const { seconds, lostSeconds, cutSeconds, sampleCount } = header;
    const wholeSeconds = seconds + cutSeconds;
    if (lostSeconds > MAX_LOST_SHARE * wholeSeconds) {
      const amount = `${lostSeconds.toFixed(1)} of its ${wholeSeconds.toFixed(1)} seconds`;
      throw new AudioError('damaged', `The file is damaged or cut short: ${amount} cannot be decoded.`);
    }
    const floats = new Float32Array(reply.body.buffer);
    return {
      samples: floats.subarray(0, sampleCount),
      seconds,
      lostSeconds,
      framePowers: floats.subarray(sampleCount),
    };
  }

  async #ask(body: Uint8Array, { maxSeconds, extension, signal }: DecodeOptions): Promise<Message> {
    const header = { maxSeconds, container: extension === undefined ? undefined : containerFor(extension) };
    try {
      return await this.#pool.run({ header, body }, { signal, long: body.length > LONG_JOB_BYTES });
    } catch (cause) {
      if (!(cause instanceof ChildError) || cause.reason === 'unavailable') throw cause;
      throw new AudioError('unreadable', 'The audio cannot be read: the decoder failed on this file.', { cause });
    }
  }
}

function containerFor(extension: string): string {
  const container = CONTAINER_BY_EXTENSION.get(extension.toLowerCase());
  if (container) return container;
  throw new AudioError('unsupported', `The file's extension must be one of: ${UPLOAD_EXTENSIONS.join(', ')}.`);
}
