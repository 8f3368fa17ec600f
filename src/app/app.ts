import cors from '@koa/cors';
import Router from '@koa/router';
import Koa from 'koa';
import { NATIVE } from '../adapters/native/errors.js';
import { quote, ServiceError } from '../errors.js';
import { answerErrors } from '../server/answer-errors.js';
import { discardUnreadBodies } from '../server/body.js';
import type { Context, RequestState, Services } from '../server/context.js';
import { serveDashboard } from '../server/dashboard.js';
import { LIMIT_HEADERS } from '../server/limit-headers.js';
import { logRequests } from '../server/request-log.js';
import { ROUTES } from './routes.js';

function refuseUnknownRoute(ctx: Context): never {
  const allowed = (ctx.matched ?? []).flatMap((route) => route.methods).join(', ');
  if (!allowed) throw new ServiceError('not_found', `There is no route ${quote(ctx.path)}.`);
  ctx.set('Allow', allowed);
  throw new ServiceError('method_not_allowed', `This route takes ${allowed}, not ${ctx.method}.`);
}

const EXPOSED_HEADERS = [
  ...LIMIT_HEADERS,
  ...['X-Request-Id', 'Retry-After', 'X-Should-Retry', 'X-Duration-S', 'X-Latency-Ms'],
  ...['X-Sample-Rate', 'X-Audio-Format', 'X-Audio-Lost-S', 'X-Features-Skipped'],
];

/** Keys travel in headers that a page must set itself, and sessions are for our own pages, so no credentials are allowed. */
function allowOrigins(origins: readonly string[]) {
  const origin = (ctx: Koa.Context) =>
    origins.find((allowed) => allowed === '*' || allowed === ctx.get('Origin')) ?? '';
  return cors({ origin, exposeHeaders: EXPOSED_HEADERS, maxAge: 600 });
}

/** A client that keeps its connection busy would otherwise stay with a service that is going away. */
function closeWhenLeaving({ health }: Services) {
  return async (ctx: Context, next: Koa.Next): Promise<void> => {
    await next();
    if (health.isShuttingDown && !ctx.headerSent) ctx.set('Connection', 'close');
  };
}

export function createApp(services: Services): Koa<RequestState> {
  const router = new Router<RequestState>();
  for (const { path, method, dialect, serve } of ROUTES) {
    router.register(path, [method], (ctx: Context) => {
      ctx.state.dialect = dialect;
      services.health.requireOpen();
      return serve(ctx, services);
    });
  }

  const app = new Koa<RequestState>();
  app.use(logRequests(services));
  app.use(closeWhenLeaving(services));
  const { corsOrigins } = services.runtime.settings;
  if (corsOrigins.length > 0) app.use(allowOrigins(corsOrigins));
  app.use(discardUnreadBodies(services.runtime.settings));
  app.use(answerErrors(NATIVE));
  app.use(router.routes());
  app.use(serveDashboard(ROUTES.map(({ path }) => path)));
  app.use(refuseUnknownRoute);
  // Only broken connections come here. A parser's error carries the raw request, so the code alone is logged.
  app.on('error', (error: NodeJS.ErrnoException) => {
    services.log.debug({ code: error.code }, 'connection failed');
  });
  return app;
}
