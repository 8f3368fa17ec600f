import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, IncomingMessage, type ServerOptions, ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, isIPv6, type Server, type Socket } from 'node:net';
import { systemReason } from '../errors.js';
import type { Settings } from '../settings/index.js';

export interface Listener {
  /** Where a client on this machine reaches it. */
  url: string;
  /** Takes no more connections, and resolves when those that it has are closed. */
  close(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Longer than the 60 s for which load balancers commonly keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 75_000;
/** For a whole upload on a slow link. One that stalls is cut off much sooner. */
const REQUEST_TIMEOUT_MS = 30 * 60_000;
export const SWEEP_MS = 50;

/**
 * Node hands over the connection of any request that offers an upgrade, and reads no body from it. Java's client and
 * `curl --http2` offer h2c with ordinary requests, so this admits to no offer but that of a WebSocket.
 */
export class Request extends IncomingMessage {
  declare private offersUpgrade: boolean | null;

  get upgrade(): boolean {
    return this.offersUpgrade === true && this.method === 'GET' && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(value: boolean | null) {
    this.offersUpgrade = value;
  }
}

/** An upgrade takes the path of any request, so that it is routed, refused and logged in the same way. */
function handleUpgrade(handle: Handler, request: IncomingMessage, socket: Socket, head: Buffer): void {
  // The server no longer listens to this socket. Its end shows as "close".
  socket.on('error', () => undefined).unshift(head);
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  try {
    response.assignSocket(socket);
  } catch {
    // The upgrade came before the reply to an earlier request.
    socket.destroy();
    return;
  }
  response.on('finish', () => {
    socket.destroySoon();
  });
  handle(request, response);
}

/** Starts a server, and gives its address. `settings` names those to change if that fails. */
export async function bind(server: Server, scheme: string, host: string, port: number, settings: string) {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    throw new Error(`Could not listen on ${host}:${port} (${(cause as Error).message}). Change ${settings}.`, {
      cause,
    });
  }
  const { address, port: boundPort } = server.address() as AddressInfo;
  const local = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return { address, url: `${scheme}://${isIPv6(local) ? `[${local}]` : local}:${boundPort}` };
}

function optionsOf(stallSeconds: number) {
  const stallMs = Math.min(Math.ceil(stallSeconds * 1000), REQUEST_TIMEOUT_MS);
  return {
    IncomingMessage: Request,
    noDelay: true,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    handshakeTimeout: stallMs,
    headersTimeout: stallMs,
    connectionsCheckingInterval: 1000,
  };
}

export function createTlsServer({ certificateFile, keyFile }: NonNullable<Settings['tls']>, options?: ServerOptions) {
  try {
    return createSecureServer({ ...options, cert: readFileSync(certificateFile), key: readFileSync(keyFile) });
  } catch (cause) {
    const files = `${certificateFile} (SYRINX_TLS_CERT_FILE) and ${keyFile} (SYRINX_TLS_KEY_FILE)`;
    throw new Error(`Could not serve TLS from ${files}: ${systemReason(cause)}.`, { cause });
  }
}

export interface Endpoint {
  host: string;
  port: number;
  tls?: Settings['tls'];
  /** Of the settings to change if it cannot be had. */
  names: string;
  /** For the requests that are in progress when it closes. */
  graceSeconds: number;
  /** For a TLS handshake, and for a request's headers. */
  stallSeconds: number;
}

/** Serves HTTP, or with `tls` HTTPS. */
export async function listen(handle: Handler, endpoint: Endpoint): Promise<Listener> {
  const { host, port, tls, names, graceSeconds, stallSeconds } = endpoint;
  const options = optionsOf(stallSeconds);
  const server = tls ? createTlsServer(tls, options) : createServer(options);
  server.on('request', handle).on('checkContinue', handle);
  server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
    handleUpgrade(handle, request, socket, head);
  });
  // Unlike the server's own list, this holds those that are still in their TLS handshake.
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));

  const { url } = await bind(server, tls ? 'https' : 'http', host, port, names);
  return {
    url,
    async close() {
      const deadline = performance.now() + graceSeconds * 1000;
      // A kept-alive connection outlasts its last reply, and would hold up the close.
      const sweep = setInterval(() => {
        if (performance.now() < deadline) server.closeIdleConnections();
        else for (const socket of sockets) socket.destroy();
      }, SWEEP_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
    },
  };
}
