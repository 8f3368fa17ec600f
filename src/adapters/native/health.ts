import { z } from 'zod';
import type { Route } from '../route.js';

const common = { method: 'GET', isOpen: true, reply: z.object({ status: z.literal('ok') }) } as const;

export const healthRoutes: Route[] = [
  {
    ...common,
    id: 'checkLive',
    summary: 'Whether the process answers',
    path: '/health/live',
    serve(ctx) {
      ctx.body = { status: 'ok' };
    },
  },
  {
    ...common,
    id: 'checkReady',
    summary: 'Whether the models are loaded',
    path: '/health/ready',
    serve(ctx, { requireReady }) {
      requireReady();
      ctx.body = { status: 'ok' };
    },
  },
];
