import { STATUS_CODES } from 'node:http';
import type { BaseContext } from 'koa';
import { z } from 'zod';
import { ERROR_CODES, type ServiceError } from '../../errors.js';
import type { Dialect } from '../../server/dialect.js';

const errorSchema = z.object({
  error_code: z.enum(ERROR_CODES),
  title: z.string(),
  message: z.string(),
  error: z.string().describe('The message again, where LiveKit looks for it'),
  status_code: z.int(),
  request_id: z.string(),
  client_ip: z.string().nullable().optional().describe('With ip_not_allowed'),
  retry_after: z.int().optional().describe('The seconds to wait'),
});

export function describeError(error: ServiceError, requestId: string): z.infer<typeof errorSchema> {
  const { code, message, status, clientIp, retryAfterSeconds } = error;
  return {
    error_code: code,
    title: STATUS_CODES[status] ?? code,
    message,
    error: message,
    status_code: status,
    request_id: requestId,
    client_ip: clientIp,
    retry_after: retryAfterSeconds,
  };
}

/** Only sockets, which a browser can give no header, take a key in the query. */
function findKey(ctx: BaseContext): string | undefined {
  const inQuery = ctx.method === 'GET' ? [ctx.query.api_key, ctx.query.access_token].flat() : [];
  return [ctx.get('X-API-Key'), ...inQuery].find(Boolean);
}

export const CARTESIA: Dialect = {
  name: 'CartesiaError',
  errorSchema,
  findKey,
  refuse: (error, requestId) => ({ status: error.status, body: describeError(error, requestId) }),
};
