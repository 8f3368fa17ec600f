import { z } from 'zod';
import type { Context } from '../../server/context.js';
import { describeEventStream, EVENT_STREAM, serverEvent } from '../../server/event-stream.js';
import { toSrt, toVtt } from '../../transcription/subtitles.js';
import { transcribe } from '../../transcription/transcribe.js';
import type { Transcript } from '../../transcription/types.js';
import { flag, list, oneOf, optional, upload } from '../fields.js';
import { speechRoute } from '../route.js';
import { OPENAI } from './dialect.js';
import { diarizedTranscript, plainTranscript, transcriptEvents, verboseTranscript } from './transcripts.js';

const FORMATS = ['json', 'text', 'verbose_json', 'srt', 'vtt'] as const;

const translationSchema = z.object({
  file: upload,
  model: optional(z.string()),
  prompt: optional(z.string()),
  response_format: optional(oneOf(FORMATS)),
});

const transcriptionSchema = translationSchema.extend({
  response_format: optional(oneOf([...FORMATS, 'diarized_json'])),
  language: optional(z.string()),
  'languages[]': list(z.string()).describe('One is taken as `language`. With more, the language is detected.'),
  'keywords[]': list(z.string()),
  'timestamp_granularities[]': list(oneOf(['word', 'segment'])),
  stream: optional(flag),
});

const common = { method: 'POST', scope: 'stt', dialect: OPENAI } as const;
const media = ['application/json', 'text/plain', 'text/vtt'];

function reply(
  ctx: Context,
  transcript: Transcript,
  format = 'json',
  task = 'transcribe',
  wanted: string[] = [],
): void {
  if (transcript.lostSeconds > 0) ctx.set('X-Audio-Lost-S', transcript.lostSeconds.toFixed(3));
  // Koa would take a text that begins with "<" for HTML.
  if (!format.endsWith('json')) ctx.type = format === 'vtt' ? 'text/vtt' : 'text/plain';
  if (format === 'text') ctx.body = `${transcript.text}\n`;
  else if (format === 'srt') ctx.body = toSrt(transcript);
  else if (format === 'vtt') ctx.body = toVtt(transcript);
  else if (format === 'verbose_json') ctx.body = verboseTranscript(transcript, task, wanted);
  else if (format === 'diarized_json') ctx.body = diarizedTranscript(transcript);
  else ctx.body = plainTranscript(transcript);
}

export const createTranscription = speechRoute(
  {
    ...common,
    id: 'createTranscription',
    summary: "Turn audio into text, for OpenAI's clients",
    path: '/v1/audio/transcriptions',
    form: transcriptionSchema,
    media: [...media, EVENT_STREAM],
  },
  async ({ ctx, ticket, services: { runtime }, body: form }) => {
    const { file, model, prompt, response_format: format, 'languages[]': languages, 'keywords[]': vocabulary } = form;
    const language = form.language ?? (languages.length === 1 ? languages[0] : undefined);
    const isDiarized = format === 'diarized_json';
    const request = { file: file.bytes, model, language, prompt, vocabulary };
    const transcript = await transcribe(runtime, ticket, { ...request, features: isDiarized ? ['diarize'] : [] });

    if (form.stream) {
      describeEventStream(ctx);
      ctx.body = transcriptEvents(transcript, isDiarized).map(serverEvent).join('');
      return;
    }
    reply(ctx, transcript, format, 'transcribe', form['timestamp_granularities[]']);
  },
);

export const createTranslation = speechRoute(
  {
    ...common,
    id: 'createTranslation',
    summary: "Turn audio into English text, for OpenAI's clients",
    path: '/v1/audio/translations',
    form: translationSchema,
    media,
  },
  async ({ ctx, ticket, services: { runtime }, body: { file, model, prompt, response_format: format } }) => {
    const transcript = await transcribe(runtime, ticket, { file: file.bytes, model, prompt, translate: true });
    reply(ctx, transcript, format, 'translate');
  },
);
