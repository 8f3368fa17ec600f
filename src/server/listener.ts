import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { Settings } from '../settings.js';

export interface HttpListener {
  /** Where a client on this machine reaches the service. */
  url: string;
  /** Takes no more connections, and gives the requests in progress `shutdownSeconds` to finish. */
  close(): Promise<void>;
}

/** Longer than the 60 s for which load balancers commonly keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 75_000;
/** For a whole upload on a slow link. One that stalls is cut off much sooner. */
const REQUEST_TIMEOUT_MS = 30 * 60_000;

function urlOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export async function listen(
  handle: (request: IncomingMessage, response: ServerResponse) => unknown,
  { host, port, shutdownSeconds }: Settings,
): Promise<HttpListener> {
  const options = { noDelay: true, keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_TIMEOUT_MS };
  const server = createServer(options, handle).on('checkContinue', handle);
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`Could not listen on ${host}:${port} (${reason}). Change SYRINX_HOST or SYRINX_PORT.`, { cause });
  }

  return {
    url: urlOf(server.address() as AddressInfo),
    async close() {
      const deadline = performance.now() + shutdownSeconds * 1000;
      // A kept-alive connection outlasts its last reply, and would hold up the close.
      const sweep = setInterval(() => {
        if (performance.now() < deadline) server.closeIdleConnections();
        else server.closeAllConnections();
      }, 50);
      await once(server.close(), 'close');
      clearInterval(sweep);
    },
  };
}
