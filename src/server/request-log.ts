import type { Next } from 'koa';
import type { Logger } from 'pino';
import { newId } from '../ids.js';
import { type Context, elapsedMs } from './context.js';

/** Gives each request an id and one log line. The line names the route, never the URL, which is the caller's text. */
export function logRequests(log: Logger) {
  return async (ctx: Context, next: Next): Promise<void> => {
    ctx.state.requestId = newId('req');
    ctx.state.startedAtMs = performance.now();
    ctx.set('X-Request-Id', ctx.state.requestId);
    await next();

    const { requestId, caller, failure } = ctx.state;
    const route = ctx.routerPath;
    const level = failure?.cause ? 'error' : route?.startsWith('/health/') ? 'debug' : 'info';
    log[level](
      {
        request_id: requestId,
        method: ctx.method,
        route,
        status: ctx.status,
        ms: elapsedMs(ctx),
        key_id: caller?.keyId,
        code: failure?.code,
        err: failure?.cause,
      },
      'request',
    );
  };
}
