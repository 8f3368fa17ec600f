import { loadAddon } from '../engine/addon.js';
import { quote, ServiceError } from '../errors.js';

const SAMPLE_BYTES = new Map([
  ['pcm_s16le', 2],
  ['pcm_s24le', 3],
  ['pcm_s32le', 4],
  ['pcm_f16le', 2],
  ['pcm_f32le', 4],
  ['pcm_u8', 1],
  ['pcm_mulaw', 1],
  ['pcm_alaw', 1],
]);
const LOWEST_RATE = 8000;
const HIGHEST_RATE = 96_000;
const MAX_CHANNELS = 8;

/** Bare samples, as a socket carries them. */
export interface PcmFormat {
  encoding: string;
  sampleRate: number;
  channels: number;
}

/** One call at a time. */
export interface PcmDecoder {
  /** Gives mono at RECOGNITION_RATE. The bytes may end inside a sample. */
  write(bytes: Buffer): Promise<Float32Array>;
  close(): void;
}

interface Addon {
  PcmDecoder: new (format: PcmFormat) => PcmDecoder;
  framePowers(samples: Float32Array): Float32Array;
}

let loaded: Addon | undefined;
const addon = () => (loaded ??= loadAddon() as Addon);

/** Throws for a format that cannot be decoded. */
export function bytesPerSecond({ encoding, sampleRate, channels }: PcmFormat): number {
  const refusal = (what: string, expected: string, given: string | number) =>
    new ServiceError('validation_error', `The ${what} must be ${expected}, but is ${given}.`);
  const isWithin = (value: number, least: number, most: number) =>
    Number.isInteger(value) && value >= least && value <= most;

  const sampleBytes = SAMPLE_BYTES.get(encoding);
  if (!sampleBytes) throw refusal('encoding', `one of ${[...SAMPLE_BYTES.keys()].join(', ')}`, quote(encoding));
  if (!isWithin(sampleRate, LOWEST_RATE, HIGHEST_RATE)) {
    throw refusal('sample rate', `a whole number from ${LOWEST_RATE} to ${HIGHEST_RATE}`, sampleRate);
  }
  if (!isWithin(channels, 1, MAX_CHANNELS)) throw refusal('number of channels', `from 1 to ${MAX_CHANNELS}`, channels);
  return sampleBytes * sampleRate * channels;
}

export const openPcmDecoder = (format: PcmFormat): PcmDecoder => new (addon().PcmDecoder)(format);

/** The mean square of each 20 ms of audio at RECOGNITION_RATE. */
export const framePowers = (samples: Float32Array): Float32Array => addon().framePowers(samples);
