// For callers that no compiler has checked. Only names and types are checked here: values are, where they are used.
import { z } from 'zod';
import { ServiceError } from '../errors.js';

const [text, flag] = [z.string().optional(), z.boolean().optional()];
const common = { model: text, language: text, signal: z.instanceof(AbortSignal).optional() };

const speech = z.object({
  text: z.string('it must be a string'),
  options: z.strictObject({
    ...common,
    voice: text,
    format: text,
    speed: z.number().optional(),
    pronunciations: z.array(z.object({ text: z.string(), say: text, ipa: text })).optional(),
  }),
});

const transcription = z.object({
  audio: z.instanceof(Uint8Array, { error: "it must be a file's bytes, such as readFile gives" }),
  options: z.strictObject({
    ...common,
    prompt: text,
    vocabulary: z.array(z.string()).optional(),
    diarize: flag,
    denoise: flag,
    languageTags: flag,
    translate: flag,
    onProgress: z.function().optional(),
  }),
});

function check(schema: z.ZodType, given: object): void {
  const [issue] = schema.safeParse(given).error?.issues ?? [];
  if (issue) throw new ServiceError('validation_error', `${issue.path.join('.')}: ${issue.message}.`);
}

export function checkModel(model: unknown): void {
  check(z.object({ model: z.string() }), { model });
}

export function checkSpeech(text: unknown, options: unknown): void {
  check(speech, { text, options });
}

export function checkTranscription(audio: unknown, options: unknown): void {
  check(transcription, { audio, options });
}
