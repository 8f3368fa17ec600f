import Koa from 'koa';
import { enter } from '../../server/admit.js';
import type { Services } from '../../server/context.js';
import { listen, type Listener } from '../../server/listener.js';
import type { Settings } from '../../settings/index.js';
import type { Route } from '../route.js';

const PATH = '/metrics';

async function sendMetrics(ctx: Pick<Koa.Context, 'set' | 'body'>, { metrics: { registry } }: Services) {
  ctx.body = await registry.metrics();
  ctx.set({ 'Content-Type': registry.contentType, 'Cache-Control': 'no-store' });
}

export const metricsRoute: Route = {
  id: 'getMetrics',
  summary: 'Metrics, for Prometheus',
  method: 'GET',
  path: PATH,
  scope: 'operator',
  media: ['text/plain'],
  async serve(ctx, services) {
    await enter(ctx, services, 'management', 'operator');
    await sendMetrics(ctx, services);
  },
};

/** Serves the metrics and nothing else, with no key, so that Prometheus need not hold one that can move money. */
export function listenForMetrics(services: Services, address: NonNullable<Settings['metrics']>): Promise<Listener> {
  const app = new Koa().use(async (ctx) => {
    if (ctx.path === PATH) await sendMetrics(ctx, services);
  });
  app.on('error', ({ code }: NodeJS.ErrnoException) => {
    services.log.warn({ code }, 'a scrape failed');
  });
  const names = 'SYRINX_METRICS_HOST or SYRINX_METRICS_PORT';
  return listen(app.callback(), { ...address, names, graceSeconds: 0, stallSeconds: 10 });
}
