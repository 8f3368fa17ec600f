import { ServiceError } from '../errors.js';
import type { Context } from './context.js';

const FAULTS_IN_MESSAGE = 5;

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

interface BodyLimits {
  maxBytes: number;
  tooLarge: () => Error;
  /** A client that sends nothing for this long is cut off. */
  stallSeconds: number;
}

/** Yields a request's body. Leaving early keeps the connection open, so that the client can read why. */
export async function* readBody(ctx: Context, { maxBytes, tooLarge, stallSeconds }: BodyLimits) {
  if (ctx.request.length > maxBytes) throw tooLarge();
  // The server leaves this to us, so that a client which asks first is spared a refused upload.
  if (/^100-continue$/i.test(ctx.get('Expect'))) ctx.res.writeContinue();
  const stall = setTimeout(() => ctx.socket.destroy(), stallSeconds * 1000);
  let bytes = 0;
  try {
    for await (const block of ctx.req.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      stall.refresh();
      bytes += block.length;
      if (bytes > maxBytes) throw tooLarge();
      yield block;
    }
  } finally {
    clearTimeout(stall);
  }
}
