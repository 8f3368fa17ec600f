import { KEY_PREFIX } from '../ids.js';
import { GIGABYTE, MEGABYTE } from '../numbers.js';
import { readSettingsFile } from './file.js';
import { absolute, type Environment, environmentSchema } from './variables.js';

const withoutBlanks = (values: NodeJS.Dict<string>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim()));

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
