import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import envPaths from 'env-paths';
import { z } from 'zod';
import { parseClamdAddress, parseRange } from './addresses.js';
import { systemReason } from './errors.js';
import { KEY_PREFIX } from './ids.js';
import { decodeText } from './text-encoding.js';

export const MEGABYTE = 2 ** 20;
export const GIGABYTE = 2 ** 30;

const userFolders = envPaths('syrinx', { suffix: '' });

/** No shell has expanded a `~` that comes from a file or a service manager. */
const absolute = (path: string, base = '.') => resolve(base, path.replace(/^~(?=\/|$)/, homedir));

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

const environmentSchema = z.object({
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

export const isSetting = (name: string): boolean => Object.hasOwn(environmentSchema.shape, name);

/** Node's parser gets one trimmed line at a time: given more, it misreads indented comments and drops faulty lines. */
function parseLine(line: string, number: number): [string, string] {
  const [name, value = ''] = Object.entries(parseEnv(line))[0] ?? [];
  if (name === undefined || !/^\w+$/.test(name)) throw new Error(`line ${number} is not NAME=value`);
  // Unlike the environment, the file is ours alone, so a name that we do not know is a mistake.
  if (!isSetting(name)) throw new Error(`there is no setting ${name}`);
  return [name, value];
}

/** Paths are relative to the file, so that the service and a command find the same ones from wherever they run. */
function readSettingsFile(path: string): NodeJS.Dict<string> {
  try {
    const lines = decodeText(readFileSync(path))
      .split(/\r\n?|\n/)
      .map((line) => line.trim());
    const entries = lines.flatMap((line, index) => (/^[^#]/.test(line) ? [parseLine(line, index + 1)] : []));
    return Object.fromEntries(
      entries.map(([name, value]) => [
        name,
        value && /_(DIR|FILE)$/.test(name) ? absolute(value, dirname(path)) : value,
      ]),
    );
  } catch (cause) {
    throw new Error(`Could not use ${path} (SYRINX_SETTINGS_FILE): ${systemReason(cause)}`, { cause });
  }
}

const withoutBlanks = (values: NodeJS.Dict<string>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim()));

type Environment = z.infer<typeof environmentSchema>;

function tlsOf({
  SYRINX_TLS_CERT_FILE: certificateFile,
  SYRINX_TLS_KEY_FILE: keyFile,
  SYRINX_TLS_PORT: port,
}: Environment) {
  if (certificateFile && keyFile) return { certificateFile, keyFile, port };
  if (certificateFile === undefined && keyFile === undefined && port === undefined) return undefined;
  throw new Error('TLS needs both SYRINX_TLS_CERT_FILE and SYRINX_TLS_KEY_FILE.');
}

function wyomingOf({ SYRINX_WYOMING_PORT: port, SYRINX_WYOMING_KEY: key, ...env }: Environment) {
  if (port === undefined) return undefined;
  if (key === undefined || key.startsWith(KEY_PREFIX)) {
    throw new Error('SYRINX_WYOMING_PORT needs SYRINX_WYOMING_KEY: the name or id of a key, not its secret.');
  }
  return { host: env.SYRINX_WYOMING_HOST ?? env.SYRINX_HOST, port, key };
}

const CLUSTER_SETTINGS = [
  'SYRINX_DATABASE_URL',
  'SYRINX_S3_URL',
  'SYRINX_S3_ACCESS_KEY_ID',
  'SYRINX_S3_SECRET_ACCESS_KEY',
] as const;

/** These may hold passwords, so no message quotes them. */
function clusterOf(env: Environment) {
  const unset = CLUSTER_SETTINGS.filter((name) => env[name] === undefined);
  if (unset.length === CLUSTER_SETTINGS.length) return undefined;
  const [databaseUrl, url, accessKeyId, secretAccessKey] = CLUSTER_SETTINGS.map((name) => env[name]);
  if (!databaseUrl || !url || !accessKeyId || !secretAccessKey) {
    throw new Error(`A cluster needs both a database and an object store for its audio. Set ${unset.join(', ')} too.`);
  }
  // After a bare /, ? or # in the password, its start would be read as a port, and messages would quote it as one.
  if (!/^postgres(ql)?:\/\/[^/?#]*([/?#][^@]*)?$/.test(databaseUrl) || !URL.canParse(databaseUrl)) {
    throw new Error(
      'SYRINX_DATABASE_URL must be like postgres://user:password@host:5432/database, with the password percent-encoded.',
    );
  }
  if (!/^https?:\/\/[^@?#]+$/.test(url) || !URL.canParse(url)) {
    throw new Error("SYRINX_S3_URL must be the bucket's http or https URL, such as https://s3.example.com/bucket.");
  }
  const bucket = { url: url.replace(/\/+$/, ''), region: env.SYRINX_S3_REGION, accessKeyId, secretAccessKey };
  return { databaseUrl, connections: env.SYRINX_DATABASE_CONNECTIONS, bucket };
}

/** Reads the settings from environment variables, and else from SYRINX_SETTINGS_FILE. An empty one counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv = process.env) {
  const variables = withoutBlanks(environment);
  const file = variables.SYRINX_SETTINGS_FILE;
  const given = { ...(file && withoutBlanks(readSettingsFile(absolute(file)))), ...variables };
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
    tls: tlsOf(env),
    wyoming: wyomingOf(env),
    publicUrl: env.SYRINX_PUBLIC_URL,
    corsOrigins: env.SYRINX_CORS_ORIGINS,
    modelAliases: new Map(env.SYRINX_MODEL_ALIASES),
    voiceAliases: new Map(env.SYRINX_VOICE_ALIASES),
    logLevel: env.SYRINX_LOG_LEVEL,
    shutdownSeconds: env.SYRINX_SHUTDOWN_SECONDS,
    shutdownDelaySeconds: env.SYRINX_SHUTDOWN_DELAY_SECONDS,
    metrics:
      env.SYRINX_METRICS_PORT === undefined
        ? undefined
        : { host: env.SYRINX_METRICS_HOST, port: env.SYRINX_METRICS_PORT },
    dataDirectory: env.SYRINX_DATA_DIR,
    cluster: clusterOf(env),
    modelsDirectory: env.SYRINX_MODELS_DIR,
    cacheDirectory: env.SYRINX_CACHE_DIR,
    piperVoicesDirectory: env.SYRINX_PIPER_VOICES_DIR,
    hubUrl: env.HF_ENDPOINT.replace(/\/+$/, ''),
    device: env.SYRINX_DEVICE,
    gpuMemoryBytes: env.SYRINX_GPU_MEMORY_GB && Math.floor(env.SYRINX_GPU_MEMORY_GB * GIGABYTE),
    unloadIdleSeconds: env.SYRINX_UNLOAD_IDLE_SECONDS,
    threads: env.SYRINX_THREADS,
    precision: env.SYRINX_PRECISION,
    piperMemoryBytes: env.SYRINX_PIPER_MEMORY_MB * MEGABYTE,
    maxTextCharacters: env.SYRINX_MAX_TEXT_CHARACTERS,
    maxUploadBytes: Math.floor(env.SYRINX_MAX_UPLOAD_MB * MEGABYTE),
    maxAudioSeconds: env.SYRINX_MAX_AUDIO_SECONDS,
    queueSeconds: {
      live: env.SYRINX_QUEUE_LIVE_SECONDS,
      short: env.SYRINX_QUEUE_SHORT_SECONDS,
      bulk: env.SYRINX_QUEUE_BULK_SECONDS,
    },
    callLoad: env.SYRINX_CALL_LOAD,
    uploadMemoryBytes: env.SYRINX_UPLOAD_MEMORY_MB * MEGABYTE,
    organisationShare: env.SYRINX_ORGANISATION_SHARE,
    stallSeconds: env.SYRINX_STALL_SECONDS,
    socketIdleSeconds: env.SYRINX_SOCKET_IDLE_SECONDS,
    rulesDirectory: env.SYRINX_RULES_DIR,
    clamd: env.SYRINX_CLAMD,
    trustedProxies: env.SYRINX_TRUSTED_PROXIES,
    defaultLimits: {
      requests_per_minute: env.SYRINX_REQUESTS_PER_MINUTE,
      requests_per_day: env.SYRINX_REQUESTS_PER_DAY,
      audio_minutes_per_minute: env.SYRINX_AUDIO_MINUTES_PER_MINUTE,
      audio_minutes_per_day: env.SYRINX_AUDIO_MINUTES_PER_DAY,
      concurrency: env.SYRINX_CONCURRENCY,
      sockets: env.SYRINX_SOCKETS,
      discovery_per_minute: env.SYRINX_DISCOVERY_PER_MINUTE,
    },
    maxKeys: env.SYRINX_MAX_KEYS,
    maxMembers: env.SYRINX_MAX_MEMBERS,
    signUp: env.SYRINX_SIGN_UP === 'on',
    maxVoices: env.SYRINX_MAX_VOICES,
    currency: env.SYRINX_CURRENCY,
    prices: new Map(env.SYRINX_PRICES),
    freeMinutes: env.SYRINX_FREE_MINUTES,
    allowanceMinutes: { tts: env.SYRINX_TTS_ALLOWANCE_MINUTES, stt: env.SYRINX_STT_ALLOWANCE_MINUTES },
    reservationSeconds: env.SYRINX_RESERVATION_SECONDS,
    history: { days: env.SYRINX_HISTORY_DAYS, maxBytes: Math.floor(env.SYRINX_HISTORY_GB * GIGABYTE) },
    minFreeDiskBytes: env.SYRINX_MIN_FREE_DISK_GB * GIGABYTE,
  };
}

export type Settings = ReturnType<typeof readSettings>;
