// What Cartesia's three speech routes share: the request, and the replies of those that send messages.
import { z } from 'zod';
import { OUTPUT_ENCODINGS, type Sound } from '../../audio/encoder.js';
import type { Settings } from '../../settings/index.js';
import type { SpokenWord } from '../../speech/speak.js';
import { oneOf, optional } from '../fields.js';
import { toMillisecond } from '../timing.js';
import { voiceField, voiceId } from '../voice-field.js';

const SPEED_BY_NAME = { slowest: 0.7, slow: 0.85, normal: 1, fast: 1.15, fastest: 1.3 };
const speedName = oneOf(['slowest', 'slow', 'normal', 'fast', 'fastest']);

/** An older API's speed, from -1 for the slowest to 1 for the fastest. */
const controlsSchema = z.object({
  __experimental_controls: z.object({ speed: z.union([speedName, z.number().min(-1).max(1)]) }),
});

export const outputFormatSchema = z.object({
  container: optional(z.literal('raw', 'This route gives only "raw".')),
  encoding: optional(oneOf(OUTPUT_ENCODINGS)),
  sample_rate: oneOf([8000, 16_000, 22_050, 24_000, 44_100, 48_000]),
});

export const generationSchema = z.object({
  transcript: z.string(),
  voice: voiceField,
  model_id: optional(z.string()),
  output_format: outputFormatSchema,
  language: optional(z.string()),
  locale: optional(z.string()),
  speed: optional(speedName),
  generation_config: optional(
    z.object({
      speed: optional(z.number()).describe('From 0.5 to 2'),
      volume: optional(z.number().min(0.5).max(2)),
    }),
  ),
});

type Generation = Omit<z.infer<typeof generationSchema>, 'transcript' | 'output_format'> & {
  output_format: Omit<z.infer<typeof outputFormatSchema>, 'container'>;
};

export function speedOf({ generation_config: config, speed, voice }: Partial<Generation>): number | undefined {
  const named = speed ?? controlsSchema.safeParse(voice).data?.__experimental_controls.speed;
  const spread = SPEED_BY_NAME.fastest - 1;
  return config?.speed ?? (typeof named === 'number' ? 1 + named * spread : named && SPEED_BY_NAME[named]);
}

export function optionsOf(generation: Generation, settings: Settings) {
  const { voice, model_id: model, locale, language, output_format: format, generation_config: config } = generation;
  const sound: Sound = { sampleRate: format.sample_rate, encoding: format.encoding, gain: config?.volume };
  return { voice: voiceId(voice, settings), model, language: locale ?? language, sound };
}

const STREAMING = 206;

/** The replies of one context. Clients drop a message that lacks any of these fields. */
export class Replies {
  private flushes = 0;
  private lastChunkAtMs = performance.now();

  constructor(private readonly contextId: string) {}

  chunk(bytes: Buffer): object {
    const nowMs = performance.now();
    const step_time = Math.round(nowMs - this.lastChunkAtMs);
    this.lastChunkAtMs = nowMs;
    return this.reply('chunk', { data: bytes.toString('base64'), step_time, flush_id: this.flushes + 1 });
  }

  timestamps(words: readonly SpokenWord[]): object {
    const word_timestamps = {
      words: words.map(({ text, mark = '' }) => text + mark),
      start: words.map(({ start }) => toMillisecond(start)),
      end: words.map(({ end }) => toMillisecond(end)),
    };
    return this.reply('timestamps', { word_timestamps, flush_id: this.flushes + 1 });
  }

  flushDone(): object {
    return this.reply('flush_done', { flush_done: true, flush_id: ++this.flushes });
  }

  done(): object {
    return this.reply('done', { done: true, status_code: 200 });
  }

  reply(type: string, fields: object): object {
    return { type, context_id: this.contextId, status_code: STREAMING, done: false, ...fields };
  }
}
