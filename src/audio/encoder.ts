import { loadAddon } from '../engine/addon.js';
import { SYNTHESIS_RATE } from '../engine/types.js';

export const OUTPUT_FORMATS = ['wav', 'mp3', 'ogg', 'aac', 'flac', 'pcm'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const OUTPUT_ENCODINGS = ['pcm_s16le', 'pcm_f32le', 'pcm_mulaw', 'pcm_alaw'] as const;

/** How audio is to differ from 16 bits at 24 kHz and its format's usual bit rate. */
export interface Sound {
  sampleRate?: number;
  /** For wav and pcm. */
  encoding?: (typeof OUTPUT_ENCODINGS)[number];
  bitRate?: number;
  gain?: number;
}

export interface EncodeOptions extends Sound {
  /** Heeded between steps of at most a second of audio. Give it to the source of the audio too. */
  signal?: AbortSignal;
}

/** One call at a time. Each gives the bytes that are ready; unless streamed, they all come from `finish`. */
export interface Encoder {
  write(samples: Float32Array): Promise<Buffer>;
  finish(): Promise<Buffer>;
  close(): void;
}

let NativeEncoder: (new (settings: object) => Encoder) | undefined;

export function openEncoder(format: OutputFormat, streamed: boolean, sound: Sound = {}): Encoder {
  const { sampleRate = SYNTHESIS_RATE, encoding = 'pcm_s16le', bitRate = 0, gain = 1 } = sound;
  NativeEncoder ??= (loadAddon() as { Encoder: new (settings: object) => Encoder }).Encoder;
  const rates = { inputRate: SYNTHESIS_RATE, outputRate: sampleRate };
  return new NativeEncoder({ format, streamed, ...rates, encoding, bitRate, gain });
}

/** Bounds how long one step holds a thread that file and crypto calls share. */
const STEP_SAMPLES = SYNTHESIS_RATE;

/** Encodes 24 kHz mono audio as the reader asks for it. A header leaves the length open. */
export function encodeStream(
  audio: AsyncIterable<Float32Array>,
  format: OutputFormat,
  options: EncodeOptions = {},
): AsyncGenerator<Buffer> {
  return encode(audio, format, true, options);
}

/** Encodes 24 kHz mono audio as it arrives, into a whole file that states its length. */
export async function encodeFile(
  audio: AsyncIterable<Float32Array>,
  format: OutputFormat,
  options: EncodeOptions = {},
): Promise<{ bytes: Buffer; seconds: number }> {
  let sampleCount = 0;
  async function* counted() {
    for await (const samples of audio) {
      sampleCount += samples.length;
      yield samples;
    }
  }
  let bytes: Buffer = Buffer.alloc(0);
  for await (const file of encode(counted(), format, false, options)) bytes = file;
  return { bytes, seconds: sampleCount / SYNTHESIS_RATE };
}

async function* encode(
  audio: AsyncIterable<Float32Array>,
  format: OutputFormat,
  streamed: boolean,
  { signal, ...sound }: EncodeOptions,
): AsyncGenerator<Buffer> {
  const encoder = openEncoder(format, streamed, sound);
  try {
    for await (const samples of audio) {
      for (let start = 0; start < samples.length; start += STEP_SAMPLES) {
        signal?.throwIfAborted();
        const bytes = await encoder.write(samples.subarray(start, start + STEP_SAMPLES));
        if (bytes.length > 0) yield bytes;
      }
    }
    signal?.throwIfAborted();
    const bytes = await encoder.finish();
    if (bytes.length > 0) yield bytes;
  } finally {
    encoder.close();
  }
}
