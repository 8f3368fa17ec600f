import { z } from 'zod';
import { quote, ServiceError } from '../../errors.js';
import { elapsedMs } from '../../server/context.js';
import { TEXT_FORMATS } from '../../transcription/text-formats.js';
import { transcribe } from '../../transcription/transcribe.js';
import { FEATURES } from '../../transcription/types.js';
import { flag, list, optional, upload } from '../fields.js';
import { speechRoute } from '../route.js';
import { describeTranscript, splitTerms, TRANSCRIPT_FORMATS, transcriptSchema } from './transcript.js';

const requestSchema = z.object({
  file: upload,
  model: optional(z.string()),
  language: optional(z.string()),
  denoise: optional(flag),
  diarize: optional(flag),
  language_tags: optional(flag),
  word_times: optional(flag),
  transcript_format: optional(z.string()).describe(TRANSCRIPT_FORMATS.join(', ')),
  vocabulary: optional(z.string()).describe('Names and terms to favour, with commas between them'),
  'vocabulary[]': list(z.string()).describe('The same, as a field that is repeated'),
  prompt: optional(z.string()).describe('For Whisper: text that came before the recording'),
});

const extensionOf = (name: string) => /\.([^.]*)$/.exec(name)?.[1] ?? '';

function chooseFormat(name = 'json') {
  const format = TRANSCRIPT_FORMATS.find((known) => known === name.trim().toLowerCase());
  if (format) return format;
  throw new ServiceError(
    'validation_error',
    `transcript_format must be one of ${TRANSCRIPT_FORMATS.join(', ')}, but is ${quote(name)}.`,
  );
}

export const speechToText = speechRoute(
  {
    id: 'speechToText',
    summary: 'Turn audio into text',
    method: 'POST',
    path: '/v1/stt',
    scope: 'stt',
    form: requestSchema,
    reply: transcriptSchema,
    media: Object.values(TEXT_FORMATS).map(({ type }) => type),
  },
  async ({ ctx, ticket, services: { runtime }, body: form }) => {
    const { file, model, language, prompt } = form;
    const format = chooseFormat(form.transcript_format);
    const transcript = await transcribe(runtime, ticket, {
      file: file.bytes,
      extension: extensionOf(file.name),
      model,
      language,
      prompt,
      vocabulary: form['vocabulary[]'].flatMap((terms) => splitTerms(terms)),
      features: FEATURES.filter((feature) => form[feature]),
    });

    if (transcript.lostSeconds > 0) ctx.set('X-Audio-Lost-S', transcript.lostSeconds.toFixed(3));
    if (format === 'json') return describeTranscript(transcript, elapsedMs(ctx), form.word_times ?? false);
    if (transcript.skipped.length > 0) ctx.set('X-Features-Skipped', transcript.skipped.join(', '));
    ctx.set('Content-Type', `${TEXT_FORMATS[format].type}; charset=utf-8`);
    ctx.body = TEXT_FORMATS[format].write(transcript);
    return undefined;
  },
);
