import { loadAddon } from '../engine/addon.js';
import { SYNTHESIS_RATE } from '../engine/types.js';

export const OUTPUT_FORMATS = ['wav', 'mp3', 'ogg', 'aac', 'flac', 'pcm'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export interface EncodeOptions {
  /** Heeded between steps of at most a second of audio. Give it to the source of the audio too. */
  signal?: AbortSignal;
}

/** One call at a time. Each gives the bytes that are ready; unless streamed, they all come from `finish`. */
interface NativeEncoder {
  write(samples: Float32Array): Promise<Buffer>;
  finish(): Promise<Buffer>;
  close(): void;
}

type NativeEncoderClass = new (format: OutputFormat, sampleRate: number, streamed: boolean) => NativeEncoder;

let Encoder: NativeEncoderClass | undefined;

/** Bounds how long one step holds a thread that file and crypto calls share. */
const STEP_SAMPLES = SYNTHESIS_RATE;

/** Encodes 24 kHz mono audio as the reader asks for it. A WAV header needs the length, so `wav` gives raw PCM. */
export function encodeStream(
  audio: AsyncIterable<Float32Array>,
  format: OutputFormat,
  { signal }: EncodeOptions = {},
): AsyncGenerator<Buffer> {
  return encode(audio, format === 'wav' ? 'pcm' : format, true, signal);
}

/** Encodes 24 kHz mono audio as it arrives, into a whole file that states its length. */
export async function encodeFile(
  audio: AsyncIterable<Float32Array>,
  format: OutputFormat,
  { signal }: EncodeOptions = {},
): Promise<{ bytes: Buffer; seconds: number }> {
  let sampleCount = 0;
  async function* counted() {
    for await (const samples of audio) {
      sampleCount += samples.length;
      yield samples;
    }
  }
  let bytes: Buffer = Buffer.alloc(0);
  for await (const file of encode(counted(), format, false, signal)) bytes = file;
  return { bytes, seconds: sampleCount / SYNTHESIS_RATE };
}

async function* encode(
  audio: AsyncIterable<Float32Array>,
  format: OutputFormat,
  streamed: boolean,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  Encoder ??= (loadAddon() as { Encoder: NativeEncoderClass }).Encoder;
  const encoder = new Encoder(format, SYNTHESIS_RATE, streamed);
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
