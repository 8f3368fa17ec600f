import { z } from 'zod';
import { encodeStream, OUTPUT_FORMATS, type OutputFormat } from '../../audio/encoder.js';
import { SYNTHESIS_RATE } from '../../engine/types.js';
import { type Context, elapsedMs } from '../../server/context.js';
import { sendSpeechFile, sendSpeechStream } from '../../server/speech-replies.js';
import { AUDIO_TYPES, CONTENT_TYPES, outputFormat } from '../../speech/output-format.js';
import { speak } from '../../speech/speak.js';
import { decimal, flag, optional } from '../fields.js';
import { speechRoute } from '../route.js';

const requestSchema = z.object({
  text: z.string(),
  voice_id: z.string().describe('An id from GET /v1/voices'),
  model: optional(z.string()),
  language: optional(z.string()),
  speed: optional(decimal).describe('From 0.5 to 2'),
  output_format: z
    .string()
    .nullish()
    .describe(`One of ${OUTPUT_FORMATS.join(', ')}. The default is wav.`),
  stream: optional(flag),
});

export function describeAudio(ctx: Context, format: OutputFormat): void {
  ctx.set('Content-Type', CONTENT_TYPES[format]);
  if (format === 'pcm') ctx.set({ 'X-Sample-Rate': String(SYNTHESIS_RATE), 'X-Audio-Format': 'pcm_s16le' });
}

export const textToSpeech = speechRoute(
  {
    id: 'textToSpeech',
    summary: 'Turn text into audio',
    method: 'POST',
    path: '/v1/tts',
    scope: 'tts',
    json: requestSchema,
    media: AUDIO_TYPES,
  },
  async ({ ctx, ticket, services, body }) => {
    const { text, voice_id: voice, model, language, speed, stream } = body;
    const format = outputFormat(body.output_format ?? 'wav');
    const speech = await speak(services.runtime, ticket, { text, voice, model, language, speed, live: stream });

    if (stream) {
      // A RIFF header states a length, which a stream does not yet know.
      const streamed = format === 'wav' ? 'pcm' : format;
      describeAudio(ctx, streamed);
      const { signal } = ticket;
      await sendSpeechStream(ctx, ticket, services, speech, (audio) => encodeStream(audio, streamed, { signal }));
      return;
    }
    const seconds = await sendSpeechFile(ctx, ticket, services, speech, format);
    describeAudio(ctx, format);
    ctx.set({ 'X-Duration-S': seconds.toFixed(6), 'X-Latency-Ms': String(elapsedMs(ctx)) });
  },
);
