import { z } from 'zod';

const fileSchema = z.strictObject({
  /** Relative to the model's folder, and to the root of its source. */
  path: z.string().regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/),
  size: z.int().positive(),
  sha256: z.hash('sha256'),
});

const files = z.array(fileSchema).nonempty();

const sourceSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('hub'), repository: z.string(), revision: z.hash('sha1'), files }),
  z.strictObject({ type: z.literal('npm'), package: z.string(), files }),
]);

const voiceSchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  /** A BCP 47 tag. */
  language: z.string(),
  gender: z.enum(['female', 'male']),
});

export const manifestSchema = z.strictObject({
  id: z.string().regex(/^\w[\w.-]*$/),
  name: z.string(),
  task: z.enum(['tts', 'stt']),
  /** The architecture, as the engine names it. */
  family: z.string(),
  /** Whether the model serves the requests of its task that name none. */
  default: z.boolean().default(false),
  released: z.iso.date(),
  bestFor: z.string(),
  /** For a minute of audio, in the operator's currency. 0 makes the model free. */
  pricePerMinute: z.number().nonnegative(),
  licence: z.string(),
  credit: z.string(),
  languages: z.array(z.string()).nonempty(),
  /** The first is the one that the command line uses by default. */
  voices: z.array(voiceSchema).default([]),
  sources: z.array(sourceSchema).nonempty(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Task = Manifest['task'];
export type Source = z.infer<typeof sourceSchema>;
export type ModelFile = z.infer<typeof fileSchema>;
export type Voice = z.infer<typeof voiceSchema>;

export const filesOf = (model: Manifest): ModelFile[] => model.sources.flatMap((source) => source.files);

export const totalSize = (modelFiles: ModelFile[]): number => modelFiles.reduce((sum, file) => sum + file.size, 0);

export const formatSize = (bytes: number): string => `${Math.ceil(bytes / 1e6).toLocaleString('en')} MB`;
