import { z } from 'zod';
import { encodeStream } from '../../audio/encoder.js';
import { describeEventStream, EVENT_STREAM, serverEvent } from '../../server/event-stream.js';
import { sendSpeechFile, sendSpeechStream } from '../../server/speech-replies.js';
import { AUDIO_TYPES } from '../../speech/output-format.js';
import { speak } from '../../speech/speak.js';
import { decimal, oneOf, optional } from '../fields.js';
import { describeAudio } from '../native/tts.js';
import { speechRoute } from '../route.js';
import { voiceField, voiceId } from '../voice-field.js';
import { OPENAI } from './dialect.js';

const requestSchema = z.object({
  input: z.string(),
  voice: voiceField,
  model: optional(z.string()),
  response_format: optional(oneOf(['wav', 'mp3', 'opus', 'aac', 'flac', 'pcm'])).describe('The default is wav.'),
  stream_format: optional(oneOf(['audio', 'sse'])),
  speed: optional(decimal).describe('From 0.5 to 2'),
});

/** Audio is billed by its length, but LiveKit fails on an event without these counts. */
const DONE = serverEvent({ type: 'speech.audio.done', usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 } });

async function* asEvents(audio: AsyncIterable<Buffer>): AsyncGenerator<string> {
  for await (const bytes of audio) yield serverEvent({ type: 'speech.audio.delta', audio: bytes.toString('base64') });
}

export const createSpeech = speechRoute(
  {
    id: 'createSpeech',
    summary: "Turn text into audio, for OpenAI's clients",
    method: 'POST',
    path: '/v1/audio/speech',
    scope: 'tts',
    dialect: OPENAI,
    json: requestSchema,
    media: [...AUDIO_TYPES, EVENT_STREAM],
  },
  async ({ ctx, ticket, services, body }) => {
    const { runtime } = services;
    const { input: text, model, speed, response_format: name = 'wav' } = body;
    const format = name === 'opus' ? 'ogg' : name;
    const isEvents = body.stream_format === 'sse';
    const live = isEvents || (format !== 'wav' && format !== 'flac');
    const speech = await speak(runtime, ticket, {
      text,
      voice: voiceId(body.voice, runtime.settings),
      model,
      speed,
      live,
    });
    const encode = (audio: AsyncIterable<Float32Array>) => encodeStream(audio, format, { signal: ticket.signal });

    if (isEvents) {
      describeEventStream(ctx);
      await sendSpeechStream(ctx, ticket, services, speech, (audio) => asEvents(encode(audio)), DONE);
      return;
    }
    describeAudio(ctx, format);
    if (live) await sendSpeechStream(ctx, ticket, services, speech, encode);
    else ctx.set('X-Duration-S', (await sendSpeechFile(ctx, ticket, services, speech, format)).toFixed(6));
  },
);
