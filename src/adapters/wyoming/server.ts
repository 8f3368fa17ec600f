import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { z } from 'zod';
import type { Caller } from '../../accounts/caller.js';
import { parseAddress } from '../../addresses.js';
import type { Arrival } from '../../admission/admission.js';
import { quote } from '../../errors.js';
import { newId } from '../../ids.js';
import { OWNER_ORGANISATION } from '../../management/owner.js';
import { toServiceError } from '../../runtime/failures.js';
import { Connection, type Wire } from '../../server/connection.js';
import type { Services } from '../../server/context.js';
import { bind, type Listener } from '../../server/listener.js';
import { recordRequest } from '../../server/request-log.js';
import { Pace } from '../../server/pace.js';
import type { Settings } from '../../settings/index.js';
import { parseFields } from '../fields.js';
import { encodeEvent, errorEvent, readEvents, type WyomingEvent } from './events.js';
import { describeService } from './info.js';
import { Listening } from './listening.js';
import { Speaking } from './speaking.js';

const ROUTE = 'wyoming';
/** How long a refused client has to read why. */
const LINGER_MS = 1000;

const pingSchema = z.object({ text: z.string().max(1000).nullish() });

function converse(connection: Connection<WyomingEvent>) {
  const listening = new Listening(connection);
  const speaking = new Speaking(connection);
  return async ({ type, data, payload }: Required<WyomingEvent>): Promise<void> => {
    switch (type) {
      case 'describe':
        connection.post({ type: 'info', data: await describeService(connection.services.runtime, connection.caller) });
        return;
      case 'ping':
        connection.post({ type: 'pong', data: parseFields(pingSchema, data) });
        return;
      case 'transcribe':
        listening.transcribe(data);
        return;
      case 'audio-start':
        return listening.start(data);
      case 'audio-chunk':
        return listening.add(data, payload);
      case 'audio-stop':
        return listening.stop();
      case 'synthesize':
        return speaking.synthesize(data);
      case 'synthesize-start':
        return speaking.start(data);
      case 'synthesize-chunk':
        return speaking.add(data);
      case 'synthesize-stop':
        return speaking.stop();
      // The protocol grows by events that older servers ignore.
    }
  };
}

async function serveConnection(socket: Socket, services: Services, arrival: Arrival): Promise<void> {
  const seat = await services.admission.connect(arrival);
  if (socket.destroyed) {
    seat.release();
    return;
  }
  const wire: Wire<WyomingEvent> = {
    route: ROUTE,
    socket,
    write: (event, done) => socket.write(encodeEvent(event), done),
    close: () => socket.end(),
    wordError: errorEvent,
  };
  const connection = new Connection(services, wire, arrival, seat);
  const pace = new Pace(services.runtime.settings.stallSeconds, connection.fail.bind(connection));
  const events = readEvents(socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>, pace);
  await connection.read(events, converse(connection)).catch((thrown: unknown) => {
    if (!socket.destroyed) connection.fail(thrown);
  });
  pace.stop();
}

/** The key with this id, or the only one with this name. */
async function findKey({ store, authenticator }: Services, name: string): Promise<Caller> {
  const keys = await store
    .selectFrom('api_keys')
    .select('hash')
    .where((key) =>
      key.or([key('id', '=', name), key('name', '=', name).and('organisation_id', '=', OWNER_ORGANISATION)]),
    )
    .where('revoked_at', 'is', null)
    .execute();
  const [key, other] = keys;
  if (key && !other) {
    return authenticator.reconfirm({ keyHash: key.hash }).catch((cause: unknown) => {
      throw new Error(`Could not use the key of SYRINX_WYOMING_KEY. ${(cause as Error).message}`, { cause });
    });
  }
  const fault = other ? 'names several' : 'names none in use';
  throw new Error(
    `SYRINX_WYOMING_KEY must be a key's id, or the name of one of the owner's keys, but ${quote(name)} ${fault}.`,
  );
}

/** Wyoming has no authentication: every caller uses the operator's chosen key, within that key's allowlist. */
export async function listenForWyoming(
  services: Services,
  settings: NonNullable<Settings['wyoming']>,
): Promise<Listener> {
  const key = await findKey(services, settings.key);
  // A script that pipes in its request ends its side before the reply.
  const server = createServer({ noDelay: true, allowHalfOpen: true });
  const names = 'SYRINX_WYOMING_HOST or SYRINX_WYOMING_PORT';
  const { address, url } = await bind(server, 'tcp', settings.host, settings.port, names);
  const needsAllowlist = parseAddress(address)?.range() !== 'loopback';
  if (needsAllowlist && key.allowlists.length === 0) {
    server.close();
    throw new Error(
      `Wyoming has no authentication, so on ${settings.host} its key needs an allowlist. ` +
        `Run: syrinx keys update ${key.keyId} --allowlist <Home Assistant's address>`,
    );
  }

  server.on('connection', (socket) => {
    // Its end shows as "close".
    socket.on('error', () => undefined);
    const startedAtMs = performance.now();
    const peer = parseAddress(socket.remoteAddress);
    const arrival = { requestId: newId('req'), key, address: () => peer, needsAllowlist };
    serveConnection(socket, services, arrival).catch((thrown: unknown) => {
      const error = toServiceError(thrown);
      const { status, code, cause } = error;
      // Nobody else would tell the operator which address to allow.
      const line = { request_id: arrival.requestId, method: 'SOCKET', route: ROUTE, client_ip: error.clientIp };
      recordRequest(services, { ...line, status, code, err: cause }, startedAtMs);
      socket.resume().end(encodeEvent(errorEvent(error)));
      setTimeout(() => socket.destroy(), LINGER_MS).unref();
    });
  });
  return {
    url,
    async close() {
      await once(server.close(), 'close');
    },
  };
}
