import { z } from 'zod';
import { ERROR_CODES, type ServiceError } from '../../errors.js';
import { MalformedBodyError } from '../../server/body.js';
import type { Dialect } from '../../server/dialect.js';

const errorSchema = z.object({
  error: z.object({
    message: z.string(),
    type: z.string(),
    param: z.string().nullable(),
    code: z.enum(ERROR_CODES),
    client_ip: z.string().nullable().optional().describe('With ip_not_allowed'),
  }),
});

const TYPE_BY_STATUS: Record<number, string> = {
  401: 'authentication_error',
  402: 'insufficient_quota',
  403: 'permission_error',
  429: 'rate_limit_error',
};

/** The Node SDK sleeps for all of a Retry-After, even days. */
const LONGEST_USEFUL_WAIT_SECONDS = 60;
/** A browser can set no header on a WebSocket, so the SDK offers the key as a subprotocol. */
const KEY_IN_PROTOCOLS = /(?:^|[ ,])openai-insecure-api-key\.([^ ,]+)/;

export function describeError(error: ServiceError): z.infer<typeof errorSchema>['error'] {
  const { code, message, status, clientIp } = error;
  const type = TYPE_BY_STATUS[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  const path = error instanceof MalformedBodyError ? (error.faults[0]?.path ?? []) : [];
  return { message, type, param: path.length > 0 ? path.join('.') : null, code, client_ip: clientIp };
}

export const OPENAI: Dialect = {
  name: 'OpenAiError',
  errorSchema,
  findKey: (ctx) => KEY_IN_PROTOCOLS.exec(ctx.get('Sec-WebSocket-Protocol'))?.[1],
  refuse(error) {
    const isLasting = (error.retryAfterSeconds ?? 0) > LONGEST_USEFUL_WAIT_SECONDS;
    return {
      status: error.status,
      body: { error: describeError(error) },
      ...(isLasting && { headers: { 'X-Should-Retry': 'false' } }),
    };
  },
};
