import { finished, PassThrough } from 'node:stream';
import type { Next } from 'koa';
import { ServiceError } from '../errors.js';
import { MEGABYTE } from '../numbers.js';
import type { Settings } from '../settings/index.js';
import type { Context } from './context.js';
import { Pace } from './pace.js';

const FAULTS_IN_MESSAGE = 5;
/** Beyond the largest upload. Whoever sends a video by mistake still gets to read the refusal. */
const MAX_DISCARDED_BYTES = 512 * MEGABYTE;
/** A chunk of one byte costs nearly as much as a full one. Beyond the first few, they must have this size on average. */
const SMALLEST_MEAN_CHUNK_BYTES = 64;
const FREE_CHUNKS = 20_000;

/** A body without the structure that its route needs, as opposed to one with a value that is out of range. */
export class MalformedBodyError extends ServiceError {
  constructor(
    readonly faults: { path: string[]; message: string; kind: string }[],
    readonly part: 'body' | 'query' = 'body',
  ) {
    const described = faults.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
    super('validation_error', described.slice(0, FAULTS_IN_MESSAGE).join(' '));
  }

  static of(kind: string, message: string): MalformedBodyError {
    return new MalformedBodyError([{ path: [], message, kind }]);
  }
}

/** Gives a function to call with each chunk of a body, which says whether there are too many for their size. */
function chunkCounter(): (chunk: Buffer) => boolean {
  let allowance = FREE_CHUNKS;
  return ({ length }) => (allowance += length / SMALLEST_MEAN_CHUNK_BYTES - 1) < 0;
}

interface BodyLimits {
  maxBytes: number;
  tooLarge: () => Error;
  stallSeconds: number;
}

/** Yields a request's body. Leaving early keeps the connection open, so that the client can read why. */
export async function* readBody(ctx: Context, { maxBytes, tooLarge, stallSeconds }: BodyLimits) {
  if (ctx.request.length > maxBytes) throw tooLarge();
  // The server leaves this to us, so that a client which asks first is spared a refused upload.
  if (/^100-continue$/i.test(ctx.get('Expect'))) ctx.res.writeContinue();
  // Unlike the request, this can fail without closing the connection.
  const relay = ctx.req.pipe(new PassThrough());
  const pace = new Pace(stallSeconds, (refusal) => relay.destroy(refusal));
  const stopWatching = finished(ctx.req, (error) => error && relay.destroy(error));
  const isTooFine = chunkCounter();
  const checkChunk = (chunk: Buffer) => {
    if (!isTooFine(chunk) || relay.destroyed) return;
    relay.destroy(new ServiceError('validation_error', 'The body comes in too many small chunks.'));
  };
  ctx.req.on('data', checkChunk);
  let bytes = 0;
  try {
    pace.count(0);
    for await (const block of relay as AsyncIterable<Buffer>) {
      pace.count(block.length);
      bytes += block.length;
      if (bytes > maxBytes) throw tooLarge();
      yield block;
    }
  } finally {
    pace.stop();
    stopWatching();
    ctx.req.off('data', checkChunk).unpipe(relay);
  }
}

/** Discards what is left of a body once its request is answered, and cuts off a client that goes on for too long. */
export function discardUnreadBodies({ stallSeconds, maxUploadBytes }: Settings) {
  return async ({ req, socket }: Context, next: Next): Promise<void> => {
    await next();
    if (req.complete || socket.destroyed) return;
    const linger = setTimeout(() => req.complete || socket.destroy(), stallSeconds * 1000).unref();
    finished(req, () => {
      clearTimeout(linger);
    });
    let allowance = maxUploadBytes + MAX_DISCARDED_BYTES;
    const isTooFine = chunkCounter();
    req.resume().on('data', (chunk: Buffer) => {
      allowance -= chunk.length;
      if (allowance < 0 || isTooFine(chunk)) socket.destroy();
    });
  };
}
