import Router from '@koa/router';
import Koa from 'koa';
import { answerErrors } from '../adapters/native/errors.js';
import { ROUTES } from '../adapters/routes.js';
import { ServiceError } from '../errors.js';
import type { Context, RequestState, Services } from './context.js';
import { logRequests } from './request-log.js';

function refuseUnknownRoute(ctx: Context): never {
  const allowed = (ctx.matched ?? []).flatMap((route) => route.methods).join(', ');
  if (!allowed) throw new ServiceError('not_found', 'There is no such route.');
  ctx.set('Allow', allowed);
  throw new ServiceError('method_not_allowed', `This route takes ${allowed}, not ${ctx.method}.`);
}

export function createApp(services: Services): Koa<RequestState> {
  const router = new Router<RequestState>();
  for (const { path, method, serve } of ROUTES) router.register(path, [method], (ctx: Context) => serve(ctx, services));

  const app = new Koa<RequestState>();
  app.use(logRequests(services.log));
  app.use(answerErrors);
  app.use(router.routes());
  app.use(refuseUnknownRoute);
  // Only broken connections come here. A parser's error carries the raw request, so the code alone is logged.
  app.on('error', (error: NodeJS.ErrnoException) => {
    services.log.debug({ code: error.code }, 'connection failed');
  });
  return app;
}
