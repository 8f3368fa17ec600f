// The settings of a Realtime transcription session, in OpenAI's words and in ours.
import { z } from 'zod';
import type { PcmFormat } from '../../audio/pcm.js';
import { type ListeningRequest, UNTIL_COMMIT } from '../../live/listening.js';
import type { ListeningOptions } from '../../live/live-transcription.js';
import { list, oneOf, optional } from '../fields.js';

/** It is sent back with each update, to a client that may not be reading. */
const MAX_PROMPT_CHARACTERS = 10_000;

/** Unlike an empty list, one that is left out changes nothing. */
const terms = z.union([z.undefined(), list(z.string())], 'Expected a list of strings.').optional();

const inputSchema = z
  .object({
    format: z.object({ type: oneOf(['audio/pcm', 'audio/pcmu', 'audio/pcma']), rate: optional(z.number()) }),
    transcription: optional(
      z.object({
        model: optional(z.string()),
        language: optional(z.string()),
        languages: terms,
        prompt: optional(z.string().max(MAX_PROMPT_CHARACTERS)),
        keywords: terms,
      }),
    ),
    turn_detection: z
      .object({
        type: oneOf(['server_vad', 'semantic_vad']).default('server_vad'),
        silence_duration_ms: optional(z.number()),
        eagerness: optional(oneOf(['low', 'medium', 'high', 'auto'])),
      })
      .nullable(),
  })
  .partial();

export const sessionSchema = z.object({
  type: z.literal('transcription', 'This service has only sessions of the type "transcription".').optional(),
  audio: z.object({ input: inputSchema.optional() }).optional(),
});

const ENCODINGS = { 'audio/pcm': 'pcm_s16le', 'audio/pcmu': 'pcm_mulaw', 'audio/pcma': 'pcm_alaw' } as const;
const USUAL_SILENCE_MS = 500;
/** Nothing here judges whether a sentence is complete, so eagerness only sets the length of the silence. */
const SILENCE_MS_BY_EAGERNESS = { low: 1500, medium: 800, auto: 800, high: 500 };

function formatOf(type: keyof typeof ENCODINGS, rate?: number): PcmFormat {
  return { encoding: ENCODINGS[type], sampleRate: rate ?? (type === 'audio/pcm' ? 24_000 : 8000), channels: 1 };
}

export const newSession = (model?: string): ListeningRequest => ({
  model,
  format: formatOf('audio/pcm'),
  silenceSeconds: USUAL_SILENCE_MS / 1000,
  endsAtPause: true,
});

/** What an update leaves out stays as it was. */
export function updateSession(session: ListeningRequest, update: z.infer<typeof sessionSchema>): ListeningRequest {
  const { format, transcription, turn_detection: detection } = update.audio?.input ?? {};
  const updated = { ...session };
  if (format) updated.format = formatOf(format.type, format.rate);
  if (transcription) {
    const { model = session.model, language, languages, prompt, keywords } = transcription;
    const only = languages?.length === 1 ? languages[0] : undefined;
    updated.model = model;
    // A field that was sent as null or "" is there, without a value.
    if ('language' in transcription || languages) updated.language = language ?? only;
    if ('prompt' in transcription) updated.prompt = prompt;
    if (keywords) updated.vocabulary = keywords;
  }
  if (detection === null) Object.assign(updated, UNTIL_COMMIT);
  if (detection) {
    const { type, silence_duration_ms: silenceMs = USUAL_SILENCE_MS, eagerness = 'auto' } = detection;
    updated.silenceSeconds = (type === 'server_vad' ? silenceMs : SILENCE_MS_BY_EAGERNESS[eagerness]) / 1000;
    updated.endsAtPause = true;
  }
  return updated;
}

export function describeSession(id: string, options: ListeningOptions) {
  const { model, format, language, prompt, silenceSeconds, endsAtPause } = options;
  const type = Object.entries(ENCODINGS).find(([, encoding]) => encoding === format.encoding)?.[0];
  const input = {
    format: { type, rate: format.sampleRate },
    transcription: { model: model.id, language, prompt },
    turn_detection: endsAtPause ? { type: 'server_vad', silence_duration_ms: Math.round(silenceSeconds * 1000) } : null,
  };
  return { id, object: 'realtime.transcription_session', type: 'transcription', audio: { input } };
}
