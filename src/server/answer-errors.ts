import type { Next } from 'koa';
import { systemCode } from '../errors.js';
import { toServiceError } from '../runtime/failures.js';
import { MalformedBodyError } from './body.js';
import type { Context } from './context.js';
import type { Dialect } from './dialect.js';
import { sendRefusal } from './replies.js';

/** nginx's status for a client that left before its reply. Only the log sees it. */
const CLIENT_LEFT = 499;

function answer(ctx: Context, thrown: unknown, dialect: Dialect): void {
  const error = toServiceError(thrown);
  const { code, cause, retryAfterSeconds } = error;
  ctx.state.failure = { code: error instanceof MalformedBodyError ? 'malformed_body' : code, cause };
  if (retryAfterSeconds !== undefined) ctx.set('Retry-After', String(retryAfterSeconds));
  if (code === 'unauthorized') ctx.set('WWW-Authenticate', 'Bearer');
  const { status, body, headers = {} } = dialect.refuse(error, ctx.state.requestId);
  ctx.set(headers);
  sendRefusal(ctx, status, body);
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

/** Words every failure in its route's dialect, or else in `usual`, unless audio has started or the client has gone. */
export function answerErrors(usual: Dialect) {
  return async (ctx: Context, next: Next): Promise<void> => {
    try {
      await next();
    } catch (thrown) {
      if (ctx.headerSent || ctx.socket.destroyed) noteLostConnection(ctx, thrown);
      else answer(ctx, thrown, ctx.state.dialect ?? usual);
    }
  };
}
