import { z } from 'zod';
import { encodeStream } from '../../audio/encoder.js';
import { describeEventStream, EVENT_STREAM, serverEvent } from '../../server/event-stream.js';
import { sendSpeechFile, sendSpeechStream } from '../../server/speech-replies.js';
import { CONTENT_TYPES } from '../../speech/output-format.js';
import { speak } from '../../speech/speak.js';
import { flag, oneOf, optional } from '../fields.js';
import { speechRoute } from '../route.js';
import { CARTESIA } from './dialect.js';
import { generationSchema, optionsOf, outputFormatSchema, Replies, speedOf } from './generation.js';

const common = { method: 'POST', scope: 'tts', dialect: CARTESIA } as const;

const fileFormatSchema = outputFormatSchema.extend({
  container: optional(oneOf(['raw', 'wav', 'mp3'])),
  bit_rate: optional(oneOf([32_000, 64_000, 96_000, 128_000, 192_000])).describe('For mp3'),
});

export const ttsBytes = speechRoute(
  {
    ...common,
    id: 'generateBytes',
    summary: "Turn text into audio, for Cartesia's clients",
    path: '/tts/bytes',
    json: generationSchema.extend({ output_format: fileFormatSchema }),
    media: [CONTENT_TYPES.pcm, CONTENT_TYPES.wav, CONTENT_TYPES.mp3],
  },
  async ({ ctx, ticket, services, body }) => {
    const { runtime } = services;
    const { container = 'raw', encoding = 'pcm_s16le', sample_rate, bit_rate } = body.output_format;
    const format = container === 'raw' ? 'pcm' : container;
    const { sound, ...options } = optionsOf(body, runtime.settings);
    // A WAV header states the length.
    const live = format !== 'wav';
    const speech = await speak(runtime, ticket, { ...options, text: body.transcript, speed: speedOf(body), live });

    ctx.set('Content-Type', CONTENT_TYPES[format]);
    if (format === 'pcm') ctx.set({ 'X-Sample-Rate': String(sample_rate), 'X-Audio-Format': encoding });
    const streamed = { ...sound, bitRate: format === 'mp3' ? bit_rate : undefined, signal: ticket.signal };
    if (live) await sendSpeechStream(ctx, ticket, services, speech, (audio) => encodeStream(audio, format, streamed));
    else await sendSpeechFile(ctx, ticket, services, speech, format, sound);
  },
);

export const ttsEvents = speechRoute(
  {
    ...common,
    id: 'generateEvents',
    summary: "Turn text into events with audio and word times, for Cartesia's clients",
    path: '/tts/sse',
    json: generationSchema.extend({ context_id: optional(z.string().max(256)), add_timestamps: optional(flag) }),
    media: [EVENT_STREAM],
  },
  async ({ ctx, ticket, services, body }) => {
    const { runtime } = services;
    const { sound, ...options } = optionsOf(body, runtime.settings);
    const replies = new Replies(body.context_id ?? ctx.state.requestId);
    const speech = await speak(runtime, ticket, {
      ...options,
      text: body.transcript,
      speed: speedOf(body),
      live: true,
    });

    async function* events(audio: AsyncIterable<Float32Array>): AsyncGenerator<string> {
      for await (const bytes of encodeStream(audio, 'pcm', { ...sound, signal: ticket.signal })) {
        const words = body.add_timestamps ? speech.newWords() : [];
        // One write, since each is charged as holding the audio made so far.
        yield (words.length > 0 ? serverEvent(replies.timestamps(words)) : '') + serverEvent(replies.chunk(bytes));
      }
    }
    describeEventStream(ctx);
    await sendSpeechStream(ctx, ticket, services, speech, events, serverEvent(replies.done()));
  },
);
