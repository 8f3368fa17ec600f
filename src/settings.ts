import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';

export const MEGABYTE = 2 ** 20;

const userFolders = envPaths('syrinx', { suffix: '' });

const folder = (fallback: string) =>
  z
    .string()
    .transform((path) => resolve(path))
    .default(fallback);

function number(expected: string, accepts: (value: number) => boolean) {
  const error = `must be ${expected}`;
  return z.coerce.number({ error }).refine(accepts, { error });
}

const wholeNumber = (least: number, most: number) =>
  number(`a whole number from ${least} to ${most}`, (n) => Number.isInteger(n) && n >= least && n <= most);

const amount = (most: number) => number(`a number above 0 and at most ${most}`, (n) => n > 0 && n <= most);

const oneOf = <const T extends readonly string[]>(values: T) =>
  z.enum(values, { error: `must be one of ${values.join(', ')}` });

const DAY_SECONDS = 86_400;

const environmentSchema = z.object({
  SYRINX_HOST: z.string().default('127.0.0.1'),
  SYRINX_PORT: wholeNumber(0, 65_535).default(8400),
  SYRINX_LOG_LEVEL: oneOf(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  SYRINX_SHUTDOWN_SECONDS: amount(DAY_SECONDS).default(20),

  SYRINX_DATA_DIR: folder(userFolders.data),
  SYRINX_MODELS_DIR: folder(join(userFolders.cache, 'models')),
  SYRINX_CACHE_DIR: folder(join(userFolders.cache, 'converted')),
  HF_ENDPOINT: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).default('https://huggingface.co'),

  SYRINX_DEVICE: oneOf(['auto', 'cpu']).default('auto'),
  SYRINX_THREADS: wholeNumber(1, 1024).optional(),
  SYRINX_PRECISION: oneOf(['auto', 'fp32']).default('auto'),

  SYRINX_MAX_TEXT_CHARACTERS: wholeNumber(1, 1_000_000).default(10_000),
  SYRINX_MAX_UPLOAD_MB: amount(2000).default(50),
  SYRINX_MAX_AUDIO_SECONDS: amount(14_400).default(1800),

  SYRINX_QUEUE_LIVE_SECONDS: amount(DAY_SECONDS).default(60),
  SYRINX_QUEUE_SHORT_SECONDS: amount(DAY_SECONDS).default(60),
  SYRINX_QUEUE_BULK_SECONDS: amount(DAY_SECONDS).default(900),
  SYRINX_UPLOAD_MEMORY_MB: amount(1_000_000).default(1024),
  SYRINX_ORGANISATION_SHARE: amount(1).default(0.75),
  SYRINX_STALL_SECONDS: amount(DAY_SECONDS).default(30),
});

/** Reads the settings from environment variables. An empty variable counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv = process.env) {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value?.trim()));
  const { data: env, error } = environmentSchema.safeParse(given);
  if (error) {
    const faults = error.issues.map(({ path, message }) => {
      const name = String(path[0]);
      return `${name} ${message}, but is ${JSON.stringify(given[name])}.`;
    });
    throw new Error(faults.join('\n'));
  }
  return {
    host: env.SYRINX_HOST,
    port: env.SYRINX_PORT,
    logLevel: env.SYRINX_LOG_LEVEL,
    shutdownSeconds: env.SYRINX_SHUTDOWN_SECONDS,
    dataDirectory: env.SYRINX_DATA_DIR,
    modelsDirectory: env.SYRINX_MODELS_DIR,
    cacheDirectory: env.SYRINX_CACHE_DIR,
    hubUrl: env.HF_ENDPOINT.replace(/\/+$/, ''),
    threads: env.SYRINX_THREADS,
    precision: env.SYRINX_PRECISION,
    maxTextCharacters: env.SYRINX_MAX_TEXT_CHARACTERS,
    maxUploadBytes: Math.floor(env.SYRINX_MAX_UPLOAD_MB * MEGABYTE),
    maxAudioSeconds: env.SYRINX_MAX_AUDIO_SECONDS,
    queueSeconds: {
      live: env.SYRINX_QUEUE_LIVE_SECONDS,
      short: env.SYRINX_QUEUE_SHORT_SECONDS,
      bulk: env.SYRINX_QUEUE_BULK_SECONDS,
    },
    uploadMemoryBytes: env.SYRINX_UPLOAD_MEMORY_MB * MEGABYTE,
    organisationShare: env.SYRINX_ORGANISATION_SHARE,
    stallSeconds: env.SYRINX_STALL_SECONDS,
  };
}

export type Settings = ReturnType<typeof readSettings>;
