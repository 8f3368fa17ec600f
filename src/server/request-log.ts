import type { Next } from 'koa';
import { newId } from '../ids.js';
import type { Context, Services } from './context.js';

/** A log line. It names the route, never the URL, which is the caller's text. */
interface Outcome {
  request_id: string;
  socket_id?: string;
  /** SOCKET for a turn or a listener on a socket. */
  method: string;
  /** Left out if none matched. */
  route?: string;
  status: number;
  key_id?: string;
  client_ip?: string | null;
  code?: string;
  /** The cause of a failure that is ours. */
  err?: unknown;
}

/** Counts a failure, and has the service check itself if the failure was its own. */
export function recordFailure({ metrics, health }: Services, route: string, code: string, cause: unknown): void {
  metrics.countError(route, code);
  if (cause) health.doubt(code);
}

/** Logs and counts a request that has ended, on any interface. */
export function recordRequest(services: Services, outcome: Outcome, startedAtMs: number): void {
  const { method, route, status, code, err } = outcome;
  const ms = performance.now() - startedAtMs;
  const isRoutine = route?.startsWith('/health/') || (route === '/metrics' && status === 200);
  const level = err ? 'error' : isRoutine ? 'debug' : 'info';
  services.log[level]({ ...outcome, ms: Math.round(ms) }, outcome.socket_id ? 'socket request' : 'request');
  if (isRoutine) return;
  services.metrics.countRequest(route ? method : 'other', route ?? 'other', status, ms / 1000);
  if (code) recordFailure(services, route ?? 'other', code, err);
}

/** Gives each request an id, and records how it ended. */
export function logRequests(services: Services) {
  return async (ctx: Context, next: Next): Promise<void> => {
    ctx.state.requestId = newId('req');
    ctx.state.startedAtMs = performance.now();
    ctx.set('X-Request-Id', ctx.state.requestId);
    await next();

    const { requestId, startedAtMs, caller, failure } = ctx.state;
    const request = { request_id: requestId, method: ctx.method, route: ctx.routerPath, key_id: caller?.keyId };
    recordRequest(services, { ...request, status: ctx.status, code: failure?.code, err: failure?.cause }, startedAtMs);
  };
}
