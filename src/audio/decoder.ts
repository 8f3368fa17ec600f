import { resolve } from 'node:path';
import { ChildError } from '../children/child.js';
import type { Message } from '../children/messages.js';
import { ChildPool } from '../children/pool.js';
import { binaryPath } from '../engine/binaries.js';
import { GIGABYTE, MEGABYTE } from '../numbers.js';
import { Clamd } from '../scan/clamd.js';
import { ScanError } from '../scan/errors.js';
import { CONTAINER_BY_EXTENSION, UPLOAD_EXTENSIONS } from './containers.js';

export type AudioErrorReason = 'malware' | 'unsupported' | 'unreadable' | 'damaged' | 'too_long' | 'too_long_by_header';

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
  /** If asked for, and the file is a call with one party on each channel: each one's samples, less any echo. */
  parties?: Float32Array[];
}

export interface DecodeOptions {
  maxSeconds: number;
  /** The file name's extension, without its dot. If given, the content must match it. */
  extension?: string;
  /** Whether to look for a call with one party on each channel. */
  parties?: boolean;
  signal?: AbortSignal;
}

export interface AudioDecoderOptions {
  maxChildren?: number;
  /** For each child. The default holds about four hours of audio. */
  memoryBytes?: number;
  /** For each file. */
  processorSeconds?: number;
  /** A folder of the operator's own YARA rules, which add to ours. */
  rulesDirectory?: string;
  /** Where ClamAV's daemon listens, if it is to scan too: the path of a Unix socket, or host:port. */
  clamd?: string;
  /** Time on the clock for each scan, in whole seconds. */
  scanSeconds?: number;
}

export interface ScannerStatus {
  name: 'YARA' | 'ClamAV';
  ok: boolean;
  /** What it scans with, or else what is wrong. */
  detail: string;
}

type ReplyHeader =
  | { matchedRule: string }
  | { scanFailure: string }
  | { refusal: AudioErrorReason; message: string }
  | { seconds: number; lostSeconds: number; cutSeconds: number; sampleCount: number; partyCount: number };

const MAX_LOST_SHARE = 0.1;
const LONG_JOB_BYTES = MEGABYTE;
/** A long decode gives way to live work, so it may take many times its processor time. */
const CLOCK_PER_PROCESSOR_SECOND = 5;

/** Scans and decodes uploads in child processes, so that a hostile file costs one request. */
export class AudioDecoder {
  readonly #pool: ChildPool;
  readonly #rulesDirectory?: string;
  readonly #clamd?: Clamd;

  constructor({
    maxChildren = 4,
    memoryBytes = GIGABYTE,
    processorSeconds = 120,
    rulesDirectory,
    clamd,
    scanSeconds = 60,
  }: AudioDecoderOptions = {}) {
    if (rulesDirectory) this.#rulesDirectory = resolve(rulesDirectory);
    if (clamd) this.#clamd = new Clamd(clamd, scanSeconds);
    const args = [String(scanSeconds), this.#rulesDirectory ?? ''];
    const clockSeconds = processorSeconds * CLOCK_PER_PROCESSOR_SECOND;
    this.#pool = new ChildPool(
      { path: binaryPath('syrinx-decode'), args, memoryBytes, processorSeconds, clockSeconds },
      maxChildren,
    );
  }

  /** Starts a child now, so that the first upload need not wait for one. Rejects if a rule does not compile. */
  async warm(): Promise<void> {
    await this.#describeRules();
  }

  /** Tries each scanner that is on. */
  scanners(): Promise<ScannerStatus[]> {
    const statuses = [statusOf('YARA', this.#describeRules())];
    const clamd = this.#clamd;
    if (clamd)
      statuses.push(
        statusOf(
          'ClamAV',
          clamd.check().then((version) => `${version} at ${clamd.address}`),
        ),
      );
    return Promise.all(statuses);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  /** Rejects with an AudioError if the file is at fault, and with a ScanError if it could not be scanned. */
  async decode(bytes: Uint8Array, options: DecodeOptions): Promise<DecodedAudio> {
    const signature = await this.#clamd?.scan(bytes, options.signal);
    if (signature !== undefined) throw malwareError(`ClamAV signature ${signature}`);
    const reply = await this.#ask(bytes, options, bytes.length > LONG_JOB_BYTES);
    const header = reply.header as ReplyHeader;
    if ('matchedRule' in header) throw malwareError(`YARA rule ${header.matchedRule}`);
    if ('scanFailure' in header) throw new ScanError(`The scan did not finish: ${header.scanFailure}.`);
    if ('refusal' in header) throw new AudioError(header.refusal, header.message);
    const { seconds, lostSeconds, cutSeconds, sampleCount, partyCount } = header;
    const wholeSeconds = seconds + cutSeconds;
    if (lostSeconds > MAX_LOST_SHARE * wholeSeconds) {
      const amount = `${lostSeconds.toFixed(1)} of its ${wholeSeconds.toFixed(1)} seconds`;
      throw new AudioError('damaged', `The file is damaged or cut short: ${amount} cannot be decoded.`);
    }
    const floats = new Float32Array(reply.body.buffer);
    const stride = floats.length / (1 + partyCount);
    const partyAt = (index: number) => floats.subarray((1 + index) * stride).subarray(0, sampleCount);
    return {
      samples: floats.subarray(0, sampleCount),
      seconds,
      lostSeconds,
      framePowers: floats.subarray(sampleCount, stride),
      ...(partyCount > 0 && { parties: Array.from({ length: partyCount }, (_, index) => partyAt(index)) }),
    };
  }

  async #describeRules(): Promise<string> {
    const { header } = await this.#pool.run({ header: { describe: true }, body: new Uint8Array() });
    const count = String((header as { ruleCount: number }).ruleCount);
    return this.#rulesDirectory
      ? `${count} rules, built in and from ${this.#rulesDirectory}`
      : `${count} built-in rules`;
  }

  async #ask(body: Uint8Array, options: DecodeOptions, long: boolean): Promise<Message> {
    const { maxSeconds, extension, parties, signal } = options;
    const container = extension === undefined ? undefined : containerFor(extension);
    const header = { maxSeconds, container, parties, clipOnly: !long };
    let reply: Message;
    try {
      reply = await this.#pool.run({ header, body }, { signal, long });
    } catch (cause) {
      if (!(cause instanceof ChildError) || cause.reason === 'unavailable') throw cause;
      throw new AudioError('unreadable', 'The audio cannot be read: the decoder failed on this file.', { cause });
    }
    // A small file can hold long audio. It starts again, in the queue of long jobs.
    return 'notAClip' in (reply.header as object) ? this.#ask(body, options, true) : reply;
  }
}

/** What matched is for the log alone: it would help a sender to work round the rule. */
function malwareError(match: string): AudioError {
  return new AudioError('malware', 'The file failed the malware scan.', { cause: new Error(`It matched ${match}.`) });
}

function statusOf(name: ScannerStatus['name'], description: Promise<string>): Promise<ScannerStatus> {
  return description.then(
    (detail) => ({ name, ok: true, detail }),
    (error: unknown) => ({ name, ok: false, detail: (error as Error).message }),
  );
}

function containerFor(extension: string): string {
  const container = CONTAINER_BY_EXTENSION.get(extension.toLowerCase());
  if (container) return container;
  throw new AudioError('unsupported', `The file's extension must be one of: ${UPLOAD_EXTENSIONS.join(', ')}.`);
}
