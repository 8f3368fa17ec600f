import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { parseClamdAddress, parseRange } from '../addresses.js';

const userFolders = envPaths('syrinx', { suffix: '' });

/** No shell has expanded a `~` that comes from a file or a service manager. */
export const absolute = (path: string, base = '.') => resolve(base, path.replace(/^~(?=\/|$)/, homedir));

const location = z.string().transform((path) => absolute(path));

function number(expected: string, accepts: (value: number) => boolean) {
  const error = `must be ${expected}`;
  return z.coerce.number({ error }).refine(accepts, { error });
}

const wholeNumber = (least: number, most: number) =>
  number(`a whole number from ${least} to ${most}`, (n) => Number.isInteger(n) && n >= least && n <= most);

const amount = (most: number) => number(`a number above 0 and at most ${most}`, (n) => n > 0 && n <= most);

const amountOrZero = (most: number) => number(`a number from 0 to ${most}`, (n) => n >= 0 && n <= most);

/** Items separated by commas. `parse` gives nothing for one that it cannot read. */
function listOf<T>(expected: string, parse: (item: string) => T | undefined) {
  return z
    .string()
    .transform((text) => text.split(',').map((item) => parse(item.trim())))
    .refine((items) => !items.includes(undefined), { error: `must be ${expected}, separated by commas` })
    .transform((items) => items as T[])
    .default([]);
}

function parsePrice(item: string): [string, number] | undefined {
  const [, model, price] = /^(\S+?) *= *(\d{1,6}(?:\.\d{1,6})?)$/.exec(item) ?? [];
  return model === undefined ? undefined : [model, Number(price)];
}

function parseAlias(item: string): [string, string] | undefined {
  const [, alias, id] = /^([^\s=]+) *= *(\S+)$/.exec(item) ?? [];
  return alias === undefined || id === undefined ? undefined : [alias, id];
}

/** As a browser sends it, whatever the case or the closing slash. */
function parseOrigin(item: string): string | undefined {
  if (item === '*') return item;
  const url = URL.canParse(item) ? new URL(item) : undefined;
  return url?.host && url.pathname.length <= 1 ? `${url.protocol}//${url.host}` : undefined;
}

function isClamdAddress(text: string): boolean {
  try {
    parseClamdAddress(text);
    return true;
  } catch {
    return false;
  }
}

const oneOf = <const T extends readonly string[]>(values: T) =>
  z.enum(values, { error: `must be one of ${values.join(', ')}` });

const DAY_SECONDS = 86_400;

export const environmentSchema = z.object({
  SYRINX_HOST: z.string().default('127.0.0.1'),
  SYRINX_PORT: wholeNumber(0, 65_535).default(8400),
  SYRINX_LOG_LEVEL: oneOf(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  SYRINX_SHUTDOWN_SECONDS: amount(DAY_SECONDS).default(20),
  SYRINX_SHUTDOWN_DELAY_SECONDS: amountOrZero(3600).default(0),
  SYRINX_METRICS_PORT: wholeNumber(0, 65_535).optional(),
  SYRINX_METRICS_HOST: z.string().default('127.0.0.1'),

  SYRINX_TLS_CERT_FILE: location.optional(),
  SYRINX_TLS_KEY_FILE: location.optional(),
  SYRINX_TLS_PORT: wholeNumber(0, 65_535).optional(),
  SYRINX_PUBLIC_URL: z
    .string()
    .trim()
    .transform(parseOrigin)
    .refine(
      (origin) => origin?.startsWith('http'),
      'must be an address without a path, such as https://speech.example.com',
    )
    .optional(),
  SYRINX_CORS_ORIGINS: listOf('origins such as https://app.example.com, or *', parseOrigin),
  SYRINX_MODEL_ALIASES: listOf('aliases such as tts-1=kokoro-82m-v1', parseAlias),
  SYRINX_VOICE_ALIASES: listOf('aliases such as narrator=af_heart', parseAlias),
  SYRINX_WYOMING_PORT: wholeNumber(0, 65_535).optional(),
  SYRINX_WYOMING_HOST: z.string().optional(),
  SYRINX_WYOMING_KEY: z.string().trim().optional(),

  SYRINX_DATA_DIR: location.default(userFolders.data),
  SYRINX_DATABASE_URL: z.string().trim().optional(),
  SYRINX_DATABASE_CONNECTIONS: wholeNumber(2, 1000).default(10),
  SYRINX_S3_URL: z.string().trim().optional(),
  SYRINX_S3_REGION: z.string().trim().default('us-east-1'),
  SYRINX_S3_ACCESS_KEY_ID: z.string().trim().optional(),
  SYRINX_S3_SECRET_ACCESS_KEY: z.string().trim().optional(),
  SYRINX_MODELS_DIR: location.default(join(userFolders.cache, 'models')),
  SYRINX_CACHE_DIR: location.default(join(userFolders.cache, 'converted')),
  SYRINX_PIPER_VOICES_DIR: location.optional(),
  HF_ENDPOINT: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).default('https://huggingface.co'),

  SYRINX_DEVICE: z
    .custom<'auto' | 'cpu' | 'cuda' | `cuda:${number}`>((name) => /^(auto|cpu|cuda(:\d{1,3})?)$/.test(String(name)), {
      error: 'must be auto, cpu, cuda, or cuda:N for one GPU',
    })
    .default('auto'),
  SYRINX_GPU_MEMORY_GB: amount(10_000).optional(),
  SYRINX_UNLOAD_IDLE_SECONDS: amount(1_000_000).optional(),
  SYRINX_THREADS: wholeNumber(1, 1024).optional(),
  SYRINX_PRECISION: oneOf(['auto', 'fp32']).default('auto'),
  SYRINX_PIPER_MEMORY_MB: wholeNumber(1, 1_000_000).default(256),

  SYRINX_MAX_TEXT_CHARACTERS: wholeNumber(1, 1_000_000).default(10_000),
  SYRINX_MAX_UPLOAD_MB: amount(2000).default(50),
  SYRINX_MAX_AUDIO_SECONDS: amount(14_400).default(1800),

  SYRINX_QUEUE_LIVE_SECONDS: amount(DAY_SECONDS).default(60),
  SYRINX_QUEUE_SHORT_SECONDS: amount(DAY_SECONDS).default(60),
  SYRINX_QUEUE_BULK_SECONDS: amount(DAY_SECONDS).default(900),
  SYRINX_CALL_LOAD: amount(1000).default(1),
  SYRINX_UPLOAD_MEMORY_MB: amount(1_000_000).default(1024),
  SYRINX_ORGANISATION_SHARE: amount(1).default(0.75),
  SYRINX_STALL_SECONDS: amount(DAY_SECONDS).default(30),
  SYRINX_SOCKET_IDLE_SECONDS: amount(DAY_SECONDS).default(900),

  SYRINX_RULES_DIR: location.optional(),
  SYRINX_CLAMD: z.string().refine(isClamdAddress, "must be a socket's absolute path, or host:port").optional(),

  SYRINX_TRUSTED_PROXIES: listOf('addresses or CIDR ranges', parseRange),
  SYRINX_REQUESTS_PER_MINUTE: wholeNumber(1, 1e9).default(300),
  SYRINX_REQUESTS_PER_DAY: wholeNumber(1, 1e9).default(100_000),
  SYRINX_AUDIO_MINUTES_PER_MINUTE: amount(1e6).optional(),
  SYRINX_AUDIO_MINUTES_PER_DAY: amount(1e6).optional(),
  SYRINX_CONCURRENCY: wholeNumber(1, 1e9).default(10),
  SYRINX_SOCKETS: wholeNumber(1, 1e9).default(100),
  SYRINX_DISCOVERY_PER_MINUTE: wholeNumber(1, 1e9).default(600),
  SYRINX_MAX_KEYS: wholeNumber(1, 1e6).default(100),
  SYRINX_MAX_MEMBERS: wholeNumber(1, 1e6).default(100),
  SYRINX_SIGN_UP: oneOf(['on', 'off']).default('off'),
  SYRINX_MAX_VOICES: wholeNumber(0, 10_000).default(100),

  SYRINX_CURRENCY: z.string().trim().max(16, 'must be at most 16 characters').default('USD'),
  SYRINX_PRICES: listOf('prices such as kokoro-82m-v1=0.015, with at most six decimals', parsePrice),
  SYRINX_FREE_MINUTES: amountOrZero(1e6).default(60),
  SYRINX_TTS_ALLOWANCE_MINUTES: amountOrZero(1e6).default(10),
  SYRINX_STT_ALLOWANCE_MINUTES: amountOrZero(1e6).default(30),
  SYRINX_RESERVATION_SECONDS: wholeNumber(1, 3600).default(30),

  SYRINX_HISTORY_DAYS: wholeNumber(0, 36_500).default(30),
  SYRINX_HISTORY_GB: amountOrZero(1e6).default(5),
  SYRINX_MIN_FREE_DISK_GB: amountOrZero(1e6).default(2),
});

export type Environment = z.infer<typeof environmentSchema>;

export const isSetting = (name: string): boolean => Object.hasOwn(environmentSchema.shape, name);
