import Router from '@koa/router';
import { requireReady } from './admit.js';
import type { RequestState, Services } from './context.js';

export function healthRoutes(services: Services): Router<RequestState> {
  const router = new Router<RequestState>();
  router.get('/health/live', (ctx) => {
    ctx.body = { status: 'ok' };
  });
  router.get('/health/ready', (ctx) => {
    requireReady(services);
    ctx.body = { status: 'ok' };
  });
  return router;
}
