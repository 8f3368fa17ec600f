import { on } from 'node:events';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Arrival, Seat } from '../admission/admission.js';
import { ServiceError } from '../errors.js';
import { MEGABYTE } from '../numbers.js';
import { MalformedBodyError } from './body.js';
import { Connection, type Ending, type Wire } from './connection.js';
import type { Context, Services } from './context.js';
import { Request } from './listener.js';
import { Pace } from './pace.js';
import { parseJson } from './parse-json.js';

/** Half a minute of 24 kHz audio in base64. Parsing it holds the event loop for about 2 ms. */
export const MAX_MESSAGE_BYTES = 2 * MEGABYTE;

const CLOSE_CODES: Record<Ending, number> = { finished: 1000, leaving: 1001, refused: 1008, failed: 1011 };

/** Text, or the bytes of a binary message. */
export type Frame = string | Buffer;

export function parseFrame(frame: Frame): unknown {
  if (typeof frame !== 'string')
    throw MalformedBodyError.of('json_invalid', 'Send JSON in a text message, not binary.');
  try {
    return parseJson(frame);
  } catch (error) {
    throw MalformedBodyError.of('json_invalid', `The message is not valid JSON: ${(error as Error).message}`);
  }
}

export function requireUpgrade(ctx: Context): void {
  if (ctx.req instanceof Request && ctx.req.upgrade) return;
  ctx.set('Upgrade', 'websocket');
  throw new ServiceError('validation_error', 'This route is a WebSocket.', { status: 426 });
}

/** The headers that a request has gathered, such as its id and its key's limits, go into the handshake's reply. */
function shakeHands(ctx: Context): WebSocket {
  const server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_MESSAGE_BYTES,
    // So that a flood of small messages takes turns with other connections.
    allowSynchronousEvents: false,
    autoPong: false,
    // A browser offers its key as a subprotocol, which must not be sent back.
    handleProtocols: (offered) => offered.has('realtime') && 'realtime',
  });
  // With no verifier, ws calls back at once, or not at all if the client has gone.
  let outcome = new DOMException('The client left.', 'AbortError') as WebSocket | Error;
  server.on('headers', (lines) => {
    for (const [name, value] of Object.entries(ctx.res.getHeaders())) lines.push(`${name}: ${String(value)}`);
  });
  server.on('wsClientError', ({ message }) => (outcome = new ServiceError('validation_error', `${message}.`)));
  server.handleUpgrade(ctx.req, ctx.socket, Buffer.alloc(0), (socket) => (outcome = socket));
  if (outcome instanceof Error) throw outcome;
  return outcome;
}

async function* framesOf(messages: AsyncIterable<unknown[]>): AsyncGenerator<Frame> {
  try {
    for await (const [data, isBinary] of messages as AsyncIterable<[Buffer, boolean]>) {
      yield isBinary ? data : data.toString();
    }
  } catch {
    // The peer broke the framing or the limit on size, and ws has closed the socket with the code for that.
  }
}

/** Turns an admitted request into a connection of JSON messages. */
export function openWebSocket(
  ctx: Context,
  services: Services,
  { arrival, seat }: { arrival: Arrival; seat: Seat },
  wordError: Wire<object>['wordError'],
): { connection: Connection; frames: AsyncIterable<Frame> } {
  const { socket } = ctx;
  const ws = shakeHands(ctx);
  ctx.status = 101;
  ctx.respond = false;
  ctx.res.detachSocket(socket);

  ws.on('error', () => undefined);
  // Pongs would pile up for a peer that reads nothing.
  ws.on('ping', (data) => {
    if (ws.bufferedAmount < MAX_MESSAGE_BYTES) ws.pong(data);
  });
  const wire: Wire<object> = {
    route: ctx.routerPath ?? '',
    socket,
    write: (message, done) => {
      ws.send(JSON.stringify(message), done);
    },
    close: (ending) => {
      ws.close(CLOSE_CODES[ending]);
    },
    wordError,
  };
  const frames = framesOf(on(ws, 'message', { close: ['close'], highWaterMark: 2, lowWaterMark: 1 }));
  const connection = new Connection(services, wire, arrival, seat);
  const pace = new Pace(services.runtime.settings.stallSeconds, connection.fail.bind(connection));
  socket.prependListener('data', ({ length }: Buffer) => {
    pace.count(length);
  });
  for (const whole of ['message', 'ping', 'pong', 'close']) ws.on(whole, pace.stop);
  return { connection, frames };
}
