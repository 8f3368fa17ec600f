import { z } from 'zod';
import { ERROR_CODES } from '../../errors.js';
import { MalformedBodyError } from '../../server/body.js';
import type { Dialect } from '../../server/dialect.js';

export const errorSchema = z.object({
  error: z.object({
    code: z.enum(ERROR_CODES),
    message: z.string(),
    request_id: z.string(),
    client_ip: z.string().nullable().optional().describe('With ip_not_allowed'),
    retry_after: z.int().optional().describe('With status 429: the seconds to wait'),
  }),
});

export const detailSchema = z.object({
  detail: z.array(z.object({ loc: z.array(z.string()), msg: z.string(), type: z.string() })),
});

export const NATIVE: Dialect = {
  name: 'Error',
  errorSchema,
  refuse(refusal, requestId) {
    if (refusal instanceof MalformedBodyError) {
      const detail = refusal.faults.map(({ path, message, kind }) => ({
        loc: [refusal.part, ...path],
        msg: message,
        type: kind,
      }));
      return { status: 422, body: { detail } satisfies z.infer<typeof detailSchema> };
    }
    const { code, message, status, retryAfterSeconds, clientIp } = refusal;
    const retry_after = status === 429 ? retryAfterSeconds : undefined;
    const error = { code, message, request_id: requestId, client_ip: clientIp, retry_after };
    return { status, body: { error } satisfies z.infer<typeof errorSchema> };
  },
};
