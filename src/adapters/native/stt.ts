import { z } from 'zod';
import { elapsedMs } from '../../server/context.js';
import { Upload } from '../../server/form-body.js';
import { transcribe } from '../../speech/transcribe.js';
import { flag, optional } from '../fields.js';
import { speechRoute } from '../route.js';
import { describeTranscript } from './transcript.js';

const PIPELINE_FEATURES = ['denoise', 'diarize', 'language_tags'] as const;

const requestSchema = z.object({
  file: z
    .instanceof(Upload, { error: 'Expected a file: send this part with a file name.' })
    .meta({ type: 'string', format: 'binary' }),
  model: optional(z.string()),
  language: optional(z.string()),
  denoise: optional(flag),
  diarize: optional(flag),
  language_tags: optional(flag),
});

const replySchema = z.object({
  text: z.string(),
  language: z.string(),
  duration_s: z.number(),
  confidence: z.number(),
  latency_ms: z.int(),
  warnings: z.array(z.object({ code: z.string(), features: z.array(z.string()), message: z.string() })).optional(),
});

const extensionOf = (name: string) => /\.([^.]*)$/.exec(name)?.[1] ?? '';

function skippedWarning(features: string[]) {
  const message = `This service cannot run ${features.join(', ')}, so the transcript is a plain one.`;
  return { code: 'platform_features_unavailable', features, message };
}

export const speechToText = speechRoute(
  {
    id: 'speechToText',
    summary: 'Turn audio into text',
    method: 'POST',
    path: '/v1/stt',
    scope: 'stt',
    form: requestSchema,
    reply: replySchema,
  },
  async ({ ctx, ticket, services: { runtime }, body: form }) => {
    const { file, model, language } = form;
    const extension = extensionOf(file.name);
    const transcript = await transcribe(runtime, ticket, { file: file.bytes, extension, model, language });

    const skipped = PIPELINE_FEATURES.filter((feature) => form[feature]);
    if (transcript.lostSeconds > 0) ctx.set('X-Audio-Lost-S', transcript.lostSeconds.toFixed(3));
    return {
      ...describeTranscript(transcript, elapsedMs(ctx)),
      ...(skipped.length > 0 && { warnings: [skippedWarning(skipped)] }),
    };
  },
);
