import { connect } from 'node:net';
import { encodeEvent, readEvents } from '../../dist/adapters/wyoming/events.js';
import { Inbox } from './sockets.js';

/** A bare Wyoming client of a service that has the port on. */
export async function openWyoming(service) {
  const { port } = new URL((await service.logged(({ wyoming_url }) => wyoming_url)).wyoming_url);
  const socket = connect(port, '127.0.0.1');
  const inbox = new Inbox();
  const read = async () => {
    for await (const event of readEvents(socket)) inbox.add(event);
  };
  const send = (type, data, payload) => socket.write(encodeEvent({ type, data, payload }));
  return Object.assign(inbox, { socket, send, closed: read().finally(() => inbox.end()) });
}
