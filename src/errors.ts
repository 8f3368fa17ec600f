import { getSystemErrorMap } from 'node:util';

const STATUS_BY_CODE = {
  validation_error: 400,
  unauthorized: 401,
  insufficient_balance: 402,
  forbidden: 403,
  ip_not_allowed: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  model_rejected: 422,
  malware_detected: 422,
  rate_limited: 429,
  quota_exceeded: 429,
  concurrency_limit_exceeded: 429,
  internal_error: 500,
  endpoint_unavailable: 502,
  voice_not_ready: 503,
  service_unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

export const ERROR_CODES = Object.keys(STATUS_BY_CODE) as ErrorCode[];

interface ServiceErrorOptions extends ErrorOptions {
  /** For a code that has several statuses. */
  status?: number;
  retryAfterSeconds?: number;
  /** The address that an allowlist refused, or null if it is unknown. */
  clientIp?: string | null;
}

/** A failure that the caller may be told about. Each adapter words it in its own envelope. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';
  readonly status: number;
  readonly retryAfterSeconds: number | undefined;
  readonly clientIp: string | null | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options: ServiceErrorOptions = {},
  ) {
    super(message, options);
    this.status = options.status ?? STATUS_BY_CODE[code];
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.clientIp = options.clientIp;
  }
}

/** A caller's value as a message shows it: quoted, and cut if it is long. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

/** The `code` of a system error, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a call failed, without the code and the call's name that a system error's message has. */
export function systemReason(error: unknown): string {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  return code === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno)?.[1] ?? message);
}
