import type { Gauge } from '../admission/windows.js';
import type { Context } from './context.js';

export const LIMIT_HEADERS = ['', '-Units'].flatMap((suffix) =>
  ['Limit', 'Remaining', 'Reset'].map((name) => `X-RateLimit-${name}${suffix}`),
);

function report(ctx: Context, suffix: string, gauge: Gauge | undefined): void {
  if (!gauge) return;
  ctx.set(`X-RateLimit-Limit${suffix}`, String(gauge.limit));
  ctx.set(`X-RateLimit-Remaining${suffix}`, String(Number(gauge.remaining.toFixed(6))));
  ctx.set(`X-RateLimit-Reset${suffix}`, String(gauge.resetSeconds));
}

/** Sets the X-RateLimit headers as things stand now, if the request has shown a valid key. */
export function reportLimits(ctx: Context): void {
  if (!ctx.state.pass || ctx.headerSent) return;
  const { requests, audio } = ctx.state.pass.standing;
  report(ctx, '', requests);
  report(ctx, '-Units', audio);
}
