import type { Next } from 'koa';
import { systemCode } from '../../errors.js';
import { MalformedBodyError } from '../../server/body.js';
import type { Context } from '../../server/context.js';
import { sendRefusal } from '../../server/replies.js';
import { toServiceError } from '../../speech/failures.js';

/** nginx's status for a client that left before its reply. Only the log sees it. */
const CLIENT_LEFT = 499;

function answer(ctx: Context, thrown: unknown): void {
  if (thrown instanceof MalformedBodyError) {
    ctx.state.failure = { code: 'malformed_body' };
    const detail = thrown.faults.map(({ path, message, kind }) => ({
      loc: ['body', ...path],
      msg: message,
      type: kind,
    }));
    sendRefusal(ctx, 422, { detail });
    return;
  }
  const { code, message, status, retryAfterSeconds, cause } = toServiceError(thrown);
  ctx.state.failure = { code, cause };
  if (retryAfterSeconds !== undefined) ctx.set('Retry-After', String(retryAfterSeconds));
  if (code === 'unauthorized') ctx.set('WWW-Authenticate', 'Bearer');
  sendRefusal(ctx, status, { error: { code, message, request_id: ctx.state.requestId } });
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
