import { z } from 'zod';
import type { Route } from '../route.js';

const common = { method: 'GET', isOpen: true, reply: z.object({ status: z.literal('ok') }) } as const;

export const healthRoutes: Route[] = [
  {
    ...common,
    id: 'checkLive',
    summary: 'Whether the process answers, and needs no restart',
    path: '/health/live',
    serve(ctx, { health }) {
      health.requireLive();
      ctx.body = { status: 'ok' };
    },
  },
  {
    ...common,
    id: 'checkReady',
    summary: 'Whether the models and the database work, and the service is not shutting down',
    path: '/health/ready',
    serve(ctx, { health }) {
      health.requireReady();
      ctx.body = { status: 'ok' };
    },
  },
];
