import { Readable } from 'node:stream';
import { z } from 'zod';
import { encodeFile, encodeStream, OUTPUT_FORMATS, type OutputFormat } from '../../audio/encoder.js';
import { SYNTHESIS_RATE } from '../../engine/types.js';
import { type Context, elapsedMs } from '../../server/context.js';
import { type EncodedFile, keepInHistory, sendSpeechFile, sendSpeechStream } from '../../server/speech-replies.js';
import { AUDIO_TYPES, CONTENT_TYPES, outputFormat } from '../../speech/output-format.js';
import { speak, type Speech } from '../../speech/speak.js';
import { decimal, flag, optional } from '../fields.js';
import { speechRoute } from '../route.js';

const pronunciationSchema = z.object({ text: z.string(), say: optional(z.string()), ipa: optional(z.string()) });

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
  pronunciations: optional(z.array(pronunciationSchema)),
  word_times: optional(flag).describe('Reply in JSON, with the audio and the time of each word'),
  history: optional(flag).describe('Whether to keep it in History. By default a file is kept, and a stream is not.'),
  history_format: optional(z.string()).describe('The format in which a stream is kept. By default, output_format.'),
});

const timedSchema = z.object({
  audio: z.string().describe('In base64'),
  content_type: z.string(),
  duration_s: z.number(),
  words: z.array(
    z.object({ text: z.string(), mark: z.string().optional(), offset: z.int(), start: z.number(), end: z.number() }),
  ),
});

const JSON_LINES = 'application/x-ndjson';
/** A multiple of three, so that the parts join without padding. */
const BASE64_BYTES = 3 * 2 ** 16;

/** A line for each piece of audio, with the words that have become known since the last. */
async function* withWords(pieces: AsyncIterable<Buffer>, speech: Speech): AsyncGenerator<string> {
  for await (const bytes of pieces) {
    yield `${JSON.stringify({ audio: bytes.toString('base64'), words: speech.newWords() })}\n`;
  }
}

/** In parts, since the base64 of a long file would hold up the event loop. */
function* withAudio(audio: Buffer, fields: Omit<z.infer<typeof timedSchema>, 'audio'>): Generator<string> {
  yield `${JSON.stringify(fields).slice(0, -1)},"audio":"`;
  for (let start = 0; start < audio.length; start += BASE64_BYTES) {
    yield audio.toString('base64', start, start + BASE64_BYTES);
  }
  yield '"}';
}

async function* copiedTo(chunks: Float32Array[], audio: AsyncIterable<Float32Array>) {
  for await (const chunk of audio) {
    chunks.push(chunk);
    yield chunk;
  }
}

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
    reply: timedSchema,
    media: [...AUDIO_TYPES, JSON_LINES],
  },
  async ({ ctx, ticket, services, body }) => {
    const { text, voice_id: voice, model, language, speed, stream, pronunciations, word_times: isTimed } = body;
    const format = outputFormat(body.output_format ?? 'wav');
    const keptFormat = outputFormat(body.history_format ?? format);
    const { history: isKept = !stream } = body;
    const speech = await speak(services.runtime, ticket, {
      text,
      voice,
      model,
      language,
      speed,
      pronunciations,
      live: stream,
    });

    if (stream) {
      // A RIFF header states a length, which a stream does not yet know.
      const streamed = format === 'wav' ? 'pcm' : format;
      describeAudio(ctx, streamed);
      const { signal } = ticket;
      if (isTimed) ctx.set('Content-Type', JSON_LINES);
      const chunks: Float32Array[] = [];
      let copy: EncodedFile | undefined;
      await sendSpeechStream(ctx, ticket, services, speech, async function* (audio) {
        const pieces = encodeStream(isKept ? copiedTo(chunks, audio) : audio, streamed, { signal });
        yield* isTimed ? withWords(pieces, speech) : pieces;
        if (isKept) copy = await encodeFile(Readable.from(chunks), keptFormat, { signal });
      });
      // Only now is all of it paid for.
      if (copy) keepInHistory(ctx, ticket, services, speech, keptFormat, copy);
      return undefined;
    }
    const seconds = await sendSpeechFile(ctx, ticket, services, speech, format, {}, isKept);
    describeAudio(ctx, format);
    ctx.set({ 'X-Duration-S': seconds.toFixed(6), 'X-Latency-Ms': String(elapsedMs(ctx)) });
    if (isTimed) {
      const rest = { content_type: CONTENT_TYPES[format], duration_s: seconds, words: speech.words };
      ctx.set('Content-Type', 'application/json; charset=utf-8');
      ctx.body = Readable.from(withAudio(ctx.body as Buffer, rest));
      ctx.remove('Content-Length');
    }
    return undefined;
  },
);
