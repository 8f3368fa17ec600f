import { z } from 'zod';
import type { Ticket } from '../../admission/admission.js';
import { type Context, elapsedMs, type Services } from '../../server/context.js';
import { readForm, Upload } from '../../server/form-body.js';
import { transcribe } from '../../speech/transcribe.js';
import { flag, optional, parseFields } from './fields.js';
import { describeTranscript } from './transcript.js';

const PIPELINE_FEATURES = ['denoise', 'diarize', 'language_tags'] as const;

const requestSchema = z.object({
  file: z.instanceof(Upload, { error: 'Expected a file: send this part with a file name.' }),
  model: optional(z.string()),
  language: optional(z.string()),
  denoise: optional(flag),
  diarize: optional(flag),
  language_tags: optional(flag),
});

const extensionOf = (name: string) => /\.([^.]*)$/.exec(name)?.[1] ?? '';

function skippedWarning(features: string[]) {
  const message = `This service cannot run ${features.join(', ')}, so the transcript is a plain one.`;
  return { code: 'platform_features_unavailable', features, message };
}

/** POST /v1/stt */
export async function speechToText(ctx: Context, ticket: Ticket, { runtime }: Services): Promise<void> {
  const form = parseFields(requestSchema, await readForm(ctx, ticket, runtime.settings));
  const { file, model, language } = form;
  const extension = extensionOf(file.name);
  const transcript = await transcribe(runtime, ticket, { file: file.bytes, extension, model, language });

  const skipped = PIPELINE_FEATURES.filter((feature) => form[feature]);
  if (transcript.lostSeconds > 0) ctx.set('X-Audio-Lost-S', transcript.lostSeconds.toFixed(3));
  ctx.body = {
    ...describeTranscript(transcript, elapsedMs(ctx)),
    ...(skipped.length > 0 && { warnings: [skippedWarning(skipped)] }),
  };
}
