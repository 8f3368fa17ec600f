import type { Context } from './context.js';

export const EVENT_STREAM = 'text/event-stream';

export function describeEventStream(ctx: Context): void {
  ctx.set({ 'Content-Type': EVENT_STREAM, 'Cache-Control': 'no-cache' });
}

/** One server-sent event. JSON has no line ends, so its data is always one line. */
export const serverEvent = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
