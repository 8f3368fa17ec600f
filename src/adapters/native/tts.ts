import { z } from 'zod';
import type { Ticket } from '../../admission/admission.js';
import { encodeFile, encodeStream, type OutputFormat } from '../../audio/encoder.js';
import { SYNTHESIS_RATE } from '../../engine/types.js';
import { type Context, elapsedMs, type Services } from '../../server/context.js';
import { readJson } from '../../server/json-body.js';
import { sendStream } from '../../server/replies.js';
import { CONTENT_TYPES, outputFormat } from '../../speech/output-format.js';
import { speak } from '../../speech/speak.js';
import { decimal, flag, optional, parseFields } from './fields.js';

const requestSchema = z.object({
  text: z.string(),
  voice_id: z.string(),
  model: optional(z.string()),
  language: optional(z.string()),
  speed: optional(decimal),
  output_format: z.string().nullish(),
  stream: optional(flag),
});

function describeAudio(ctx: Context, format: OutputFormat): void {
  ctx.set('Content-Type', CONTENT_TYPES[format]);
  if (format === 'pcm') ctx.set({ 'X-Sample-Rate': String(SYNTHESIS_RATE), 'X-Audio-Format': 'pcm_s16le' });
}

/** POST /v1/tts */
export async function textToSpeech(ctx: Context, ticket: Ticket, { runtime }: Services): Promise<void> {
  const body = parseFields(requestSchema, await readJson(ctx, runtime.settings));
  const { text, voice_id: voice, model, language, speed, stream } = body;
  const format = outputFormat(body.output_format ?? 'wav');
  const audio = await speak(runtime, ticket, { text, voice, model, language, speed, live: stream });
  const { signal } = ticket;

  if (stream) {
    // A RIFF header states a length, which a stream does not yet know.
    const streamed = format === 'wav' ? 'pcm' : format;
    describeAudio(ctx, streamed);
    await sendStream(ctx, encodeStream(audio, streamed, { signal }), signal);
    return;
  }
  const { bytes, seconds } = await encodeFile(audio, format, { signal });
  describeAudio(ctx, format);
  ctx.set({ 'X-Duration-S': seconds.toFixed(6), 'X-Latency-Ms': String(elapsedMs(ctx)) });
  // A client that never reads must not keep the file in memory for ever.
  ctx.res.setTimeout(Math.ceil((seconds + runtime.settings.stallSeconds) * 1000));
  ctx.body = bytes;
}
