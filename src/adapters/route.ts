import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import { type Caller, isPerson, requireScope } from '../accounts/caller.js';
import type { Scope } from '../accounts/keys.js';
import type { Arrival } from '../admission/admission.js';
import type { Ticket } from '../admission/ticket.js';
import type { ServiceError } from '../errors.js';
import type { Manager } from '../management/manager.js';
import { admit, arrivalOf, enter } from '../server/admit.js';
import type { Connection } from '../server/connection.js';
import type { Context, Services } from '../server/context.js';
import type { Dialect } from '../server/dialect.js';
import { readForm } from '../server/form-body.js';
import { readJson } from '../server/json-body.js';
import { reportLimits } from '../server/limit-headers.js';
import { type Frame, openWebSocket, requireUpgrade } from '../server/websocket.js';
import { requireRoomForUpload } from '../transcription/transcribe.js';
import { parseFields } from './fields.js';

/** What a route takes and gives. The same schemas check its requests and write its part of the OpenAPI document. */
export interface Contract<Body = unknown, Query = unknown, Reply = unknown> {
  id: string;
  summary: string;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** It may hold one parameter, `:id`. */
  path: string;
  /** Left out where any valid key will do. */
  scope?: Scope;
  /** Whether a signed-in person needs no scope. The handler then keeps them to what is their own. */
  admitsMembers?: boolean;
  /** Left out on the native routes. */
  dialect?: Dialect;
  query?: z.ZodType<Query>;
  json?: z.ZodType<Body>;
  form?: z.ZodType<Body>;
  /** Of success. 200 by default. */
  status?: number;
  reply?: z.ZodType<Reply>;
  /** The types of replies other than JSON. */
  media?: readonly string[];
}

export interface Route extends Contract {
  /** Whether it needs no key. */
  isOpen?: boolean;
  /** Whether it is for signed-in people alone. */
  needsSession?: boolean;
  /** OpenAPI has no words for a WebSocket, so the document leaves it out. */
  isSocket?: boolean;
  serve: (ctx: Context, services: Services) => Promise<void> | void;
}

interface Call<Body> {
  ctx: Context;
  services: Services;
  body: Body;
}

/** A handler gives a JSON reply, or sets another on the context and gives nothing. */
type Handler<C, Reply> = (call: C) => Promise<NoInfer<Reply> | undefined> | Promise<void> | NoInfer<Reply>;

async function readBody<Body>({ json, form }: Contract<Body>, ctx: Context, { runtime }: Services, ticket?: Ticket) {
  if (json) return parseFields(json, await readJson(ctx, runtime.settings));
  if (!form || !ticket) return undefined as Body;
  await requireRoomForUpload(runtime, ticket, ctx.request.length);
  return parseFields(form, await readForm(ctx, ticket, runtime.settings));
}

/** A route that does speech work. Its body is read only once the request is admitted. */
export function speechRoute<Body, Reply>(
  contract: Contract<Body, unknown, Reply> & { scope: Scope },
  handle: Handler<Call<Body> & { ticket: Ticket }, Reply>,
): Route {
  const serve: Route['serve'] = (ctx, services) =>
    admit(ctx, services, contract.scope, async (ticket) => {
      const reply = await handle({ ctx, services, ticket, body: await readBody(contract, ctx, services, ticket) });
      if (reply !== undefined) ctx.body = reply;
    });
  return { ...contract, serve };
}

interface SocketContract<Query> extends Pick<Contract<unknown, Query>, 'id' | 'summary' | 'path' | 'query'> {
  scope: Scope;
  dialect: Dialect;
  /** For a failure that belongs to no turn or utterance. */
  wordError: (error: ServiceError, socketId: string) => object;
}

export interface Handshake<Query> {
  ctx: Context;
  services: Services;
  query: Query;
  arrival: Arrival;
  caller: Caller;
}

/** Starts a conversation on a socket that has just opened, and gives what handles each of the client's messages. */
export type Conversation = (connection: Connection) => (frame: Frame) => Promise<void> | void;

/** A WebSocket. `prepare` runs before the upgrade, so that what it refuses gets an HTTP status. */
export function socketRoute<Query>(
  contract: SocketContract<Query>,
  prepare: (handshake: Handshake<Query>) => Promise<Conversation> | Conversation,
): Route {
  const serve: Route['serve'] = async (ctx, services) => {
    requireUpgrade(ctx);
    const arrival = arrivalOf(ctx, services, contract.scope);
    const seat = await services.admission.connect(arrival).finally(() => {
      reportLimits(ctx);
    });
    try {
      const query = (contract.query && parseFields(contract.query, ctx.query, 'query')) as Query;
      const converse = await prepare({ ctx, services, query, arrival, caller: seat.caller });
      const wordError = (error: ServiceError) => contract.wordError(error, arrival.requestId);
      const { connection, frames } = openWebSocket(ctx, services, { arrival, seat }, wordError);
      await connection.read(frames, converse(connection));
    } finally {
      seat.release();
    }
  };
  return { ...contract, method: 'GET', isSocket: true, serve };
}

/** A route that lists the catalogue. Its reply is the same for every caller, and is worded at most once a second. */
export function discoveryRoute<Reply>(
  contract: Contract<unknown, unknown, Reply>,
  list: (services: Services) => Promise<NoInfer<Reply>>,
): Route {
  const fetchMethod = async (services: Services) => Buffer.from(JSON.stringify(await list(services)));
  const replies = new LRUCache<Services, Buffer>({ max: 1, ttl: 1000, fetchMethod });
  const serve: Route['serve'] = async (ctx, services) => {
    await enter(ctx, services, 'discovery');
    const reply = await replies.fetch(services);
    ctx.set('Content-Type', 'application/json; charset=utf-8');
    ctx.body = reply;
  };
  return { ...contract, serve };
}

/** A route that reads or changes accounts or History. A change is in force by the time that it is answered. */
export function managementRoute<Body, Query, Reply>(
  contract: Contract<Body, Query, Reply>,
  handle: Handler<Call<Body> & { id: string; query: Query; caller: Caller; manager: Manager }, Reply>,
): Route {
  const serve: Route['serve'] = async (ctx, services) => {
    const caller = await enter(ctx, services, 'management');
    if (!(contract.admitsMembers && isPerson(caller))) requireScope(caller, contract.scope);
    const query = (contract.query && parseFields(contract.query, ctx.query, 'query')) as Query;
    const body = await readBody(contract, ctx, services);
    // The sender decides when a body ends, and may have lost its rights by then.
    const actor = contract.json ? await services.authenticator.reconfirm(caller) : caller;
    const manager = { store: services.store, settings: services.runtime.settings, actor };
    ctx.status = contract.status ?? 200;
    ctx.set('Cache-Control', 'no-store');
    const reply = await handle({ ctx, services, id: ctx.params.id ?? '', query, body, caller, manager });
    if (contract.method !== 'GET') await services.authenticator.spreadChange();
    if (reply !== undefined) ctx.body = reply;
  };
  return { ...contract, serve };
}
