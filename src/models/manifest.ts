import { z } from 'zod';

const placeSchema = z.strictObject({
  /** Relative to the model's folder, and to the root of its source. */
  path: z.string().regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/),
  size: z.int().positive(),
});

const fileSchema = z.union([
  placeSchema.extend({ sha256: z.hash('sha256') }),
  // All that the index of Piper's voices gives.
  placeSchema.extend({ md5: z.hash('md5') }),
]);

const files = z.array(fileSchema).nonempty();

const sourceSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('hub'),
    repository: z.string(),
    revision: z.hash('sha1'),
    /** Within the repository. */
    folder: z.string().optional(),
    files,
  }),
  z.strictObject({ type: z.literal('url'), folder: z.url({ protocol: /^https$/ }), files }),
  z.strictObject({ type: z.literal('npm'), package: z.string(), files }),
]);

const voiceSchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  /** A BCP 47 tag. */
  language: z.string(),
  gender: z.enum(['female', 'male']),
  /** Where it is not the model's. */
  licence: z.string().optional(),
});

const installableSchema = z.strictObject({
  id: z.string().regex(/^\w[\w.-]*$/),
  name: z.string(),
  /** The architecture, as the engine names it. */
  family: z.string(),
  /**
   * The service does not start without a `required` model. Set-up and a first start also try the `setup` ones, and
   * go on without any that fails. The rest wait for `syrinx models pull`.
   */
  install: z.enum(['required', 'setup', 'request']).default('request'),
  licence: z.string(),
  credit: z.string(),
  sources: z.array(sourceSchema).nonempty(),
});

const speechModelSchema = installableSchema.extend({
  task: z.enum(['tts', 'stt']),
  /** Whether the model serves the requests of its task that name none. */
  default: z.boolean().default(false),
  released: z.iso.date(),
  bestFor: z.string(),
  /** For a minute of audio, in the operator's currency. 0 makes the model free. */
  pricePerMinute: z.number().nonnegative(),
  languages: z.array(z.string()).nonempty(),
  /** Whether it can turn speech into English text. */
  translates: z.boolean().default(false),
  /** The first is the one that the command line uses by default. */
  voices: z.array(voiceSchema).default([]),
});

const aidSchema = installableSchema.extend({ task: z.enum(['segment', 'embed', 'denoise']) });

export const manifestSchema = z.discriminatedUnion('task', [speechModelSchema, aidSchema]);

/** A model that requests may name. */
export type Manifest = z.infer<typeof speechModelSchema>;
/** A model that helps those: it finds speech, tells voices apart, or removes noise. */
export type Aid = z.infer<typeof aidSchema>;
export type Installable = z.infer<typeof installableSchema>;
export type Task = Manifest['task'];
export type Source = z.infer<typeof sourceSchema>;
export type ModelFile = z.infer<typeof fileSchema>;
export type Voice = z.infer<typeof voiceSchema>;

export const filesOf = (model: Installable): ModelFile[] => model.sources.flatMap((source) => source.files);

export const checksumOf = (file: ModelFile) =>
  'md5' in file ? { algorithm: 'md5', value: file.md5 } : { algorithm: 'sha256', value: file.sha256 };

export const totalSize = (modelFiles: ModelFile[]): number => modelFiles.reduce((sum, file) => sum + file.size, 0);

export const formatSize = (bytes: number): string => `${Math.ceil(bytes / 1e6).toLocaleString('en')} MB`;
