import type { ErrorCode } from '#server/errors.js';
import type { Detail, Refusal } from './types.js';

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code?: ErrorCode,
  ) {
    super(message);
  }
}

export const unreachable = () => new ApiError('The service cannot be reached. Check your connection, and try again.');

/** A refusal comes in one of two envelopes, and a proxy's in neither. */
export function refusalOf(status: number, text: string): ApiError {
  try {
    const body = JSON.parse(text) as Refusal | Detail;
    if ('error' in body) return new ApiError(body.error.message, body.error.code);
    const faults = body.detail.map(({ loc, msg }) => `${loc.slice(1).join('.') || 'request'}: ${msg}`);
    return new ApiError(faults.join(' '), 'validation_error');
  } catch {
    return new ApiError(`The request failed with status ${status}. Try again, and tell your operator if it goes on.`);
  }
}

const ADVICE: Partial<Record<ErrorCode, string>> = {
  insufficient_balance: 'Ask your operator for a top-up.',
  quota_exceeded: 'Choose another model, or wait for next month.',
  concurrency_limit_exceeded: 'Wait for one to finish, and try again.',
  ip_not_allowed: "Connect from an address on your organisation's allowlist.",
  endpoint_unavailable: 'Try again, and tell your operator if it goes on.',
  internal_error: 'Try again, and tell your operator if it goes on.',
};

/** What to do next, where the service's own message does not say. */
export const adviceOn = (error: Error) => (error instanceof ApiError && error.code ? ADVICE[error.code] : undefined);
