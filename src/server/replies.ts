import { finished } from 'node:stream';
import type { Settings } from '../settings/index.js';
import type { Context } from './context.js';

/**
 * Sends an error at once, even if the request's body is still arriving. Many clients read nothing until they have sent
 * it all, and closing on them would reset the connection, so the reply stays open while the rest is discarded.
 */
export function sendRefusal(ctx: Context, status: number, body: object): void {
  const json = JSON.stringify(body);
  ctx.status = status;
  ctx.type = 'json';
  ctx.body = json;
  if (ctx.req.complete) {
    ctx.req.resume();
    return;
  }
  ctx.respond = false;
  ctx.res.write(json);
  finished(ctx.req, () => ctx.res.end());
}

/** Cuts off a client that has had time to play the audio and reads no more, so that it cannot hold the file for ever. */
export function limitIdleReading(ctx: Context, audioSeconds: number, { stallSeconds }: Settings): void {
  ctx.res.setTimeout(Math.ceil((audioSeconds + stallSeconds) * 1000));
}
