import type { Next } from 'koa';
import { z } from 'zod';
import { ERROR_CODES, systemCode } from '../../errors.js';
import { MalformedBodyError } from '../../server/body.js';
import type { Context } from '../../server/context.js';
import { sendRefusal } from '../../server/replies.js';
import { toServiceError } from '../../speech/failures.js';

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

/** nginx's status for a client that left before its reply. Only the log sees it. */
const CLIENT_LEFT = 499;

function answer(ctx: Context, thrown: unknown): void {
  if (thrown instanceof MalformedBodyError) {
    ctx.state.failure = { code: 'malformed_body' };
    const detail = thrown.faults.map(({ path, message, kind }) => ({
      loc: [thrown.part, ...path],
      msg: message,
      type: kind,
    }));
    sendRefusal(ctx, 422, { detail } satisfies z.infer<typeof detailSchema>);
    return;
  }
  const { code, message, status, retryAfterSeconds, clientIp, cause } = toServiceError(thrown);
  ctx.state.failure = { code, cause };
  if (retryAfterSeconds !== undefined) ctx.set('Retry-After', String(retryAfterSeconds));
  if (code === 'unauthorized') ctx.set('WWW-Authenticate', 'Bearer');
  const retry_after = status === 429 ? retryAfterSeconds : undefined;
  const error = { code, message, request_id: ctx.state.requestId, client_ip: clientIp, retry_after };
  sendRefusal(ctx, status, { error } satisfies z.infer<typeof errorSchema>);
}

function followsFromHangUp(thrown: unknown): boolean {
  if (thrown instanceof MalformedBodyError || (thrown as Error).name === 'AbortError') return true;
  return ['ECONNRESET', 'EPIPE', 'ERR_STREAM_PREMATURE_CLOSE'].includes(systemCode(thrown) ?? '');
}

function noteLostConnection(ctx: Context, thrown: unknown): void {
  const { code, cause } = toServiceError(thrown);
  ctx.state.failure = followsFromHangUp(thrown) ? { code: 'connection_closed' } : { code, cause };
  if (!ctx.headerSent) ctx.status = CLIENT_LEFT;
  ctx.respond = false;
  ctx.res.destroy();
}

/** Words every failure in the native envelope, unless audio has started or the client has gone. */
export async function answerErrors(ctx: Context, next: Next): Promise<void> {
  try {
    await next();
  } catch (thrown) {
    if (ctx.headerSent || ctx.socket.destroyed) noteLostConnection(ctx, thrown);
    else answer(ctx, thrown);
  }
}
