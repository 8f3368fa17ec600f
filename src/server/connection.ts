import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import type { Caller } from '../accounts/caller.js';
import type { Scope } from '../accounts/keys.js';
import type { Arrival, Seat } from '../admission/admission.js';
import type { Ticket } from '../admission/ticket.js';
import { ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import type { Manifest } from '../models/manifest.js';
import { toServiceError } from '../runtime/failures.js';
import { Playback } from '../speech/playback.js';
import type { Services } from './context.js';
import { Delivery } from './delivery.js';
import { recordFailure, recordRequest } from './request-log.js';

/** Why the service ends a connection. */
export type Ending = 'finished' | 'leaving' | 'refused' | 'failed';

/** How one protocol's messages travel. */
export interface Wire<Message> {
  /** For the log. */
  route: string;
  socket: Socket;
  /** Calls back once the kernel has the message. */
  write(message: Message, done: (error?: Error | null) => void): void;
  close(ending: Ending): void;
  wordError(error: ServiceError): Message;
}

/** With this many messages unsent, no more are read. */
const MAX_UNSENT = 256;
/** For the last messages and the peer's goodbye. */
const CLOSING_MS = 5000;
const KEEP_ALIVE_MS = 60_000;

function describe(thrown: unknown): ServiceError {
  if ((thrown as Error).name !== 'AbortError') return toServiceError(thrown);
  return new ServiceError('conflict', 'The work was stopped, since its result was not being read.', { status: 408 });
}

/** An admitted socket, of any protocol. It sends messages in order, and admits the work that is asked for on it. */
export class Connection<Message = object> {
  /** Aborts when the socket has closed. */
  readonly gone: AbortSignal;
  readonly caller: Caller;
  /** Of all the speech that it has been sent. */
  readonly playback = new Playback();
  /** Whether it has had work taken on, after which it counts as a running call. */
  isEstablished = false;
  private readonly tickets = new Set<Ticket>();
  /** The ids of requests that have begun, whether or not they hold a ticket now. */
  private readonly begun = new Set<string>();
  /** An error is explained at each layer that it passes, and counted once. */
  private readonly recorded = new WeakSet<ServiceError>();
  private writes = Promise.resolve();
  private unsent = 0;
  /** Where the last finished write ended. */
  private writtenBytes = 0;
  private isClosing = false;

  /** The socket must be open. The seat is released when it closes. */
  constructor(
    readonly services: Services,
    private readonly wire: Wire<Message>,
    private readonly arrival: Arrival,
    { caller, lost, release }: Seat,
  ) {
    const { socket } = wire;
    const closure = new AbortController();
    this.gone = closure.signal;
    setMaxListeners(0, this.gone);
    this.caller = caller;
    services.connections.add(this);
    socket.setKeepAlive(true, KEEP_ALIVE_MS);
    socket.setTimeout(services.runtime.settings.socketIdleSeconds * 1000, () => {
      this.close('leaving');
    });
    socket.once('close', () => {
      this.stopWork();
      closure.abort();
      release();
      services.connections.delete(this);
    });
    const refuse = () => {
      this.fail(lost.reason);
    };
    if (lost.aborted) refuse();
    else lost.addEventListener('abort', refuse);
  }

  get id(): string {
    return this.arrival.requestId;
  }

  get socket(): Socket {
    return this.wire.socket;
  }

  get isOpen(): boolean {
    return !this.isClosing;
  }

  get isBusy(): boolean {
    return this.begun.size > 0 || this.isCongested;
  }

  /** Whether a message is waiting for room in the kernel's buffer. */
  get isCongested(): boolean {
    return this.unsent > 0;
  }

  /** Queues a message. */
  post(message: Message): void {
    void this.enqueue(message);
  }

  /** Resolves once the kernel has the message, or rejects when `signal` aborts. A ticket's does if the socket closes. */
  send(message: Message, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = () => {
        reject(signal.reason as Error);
      };
      signal.addEventListener('abort', abort);
      void this.enqueue(message, signal).then((isSent) => {
        if (!isSent) return;
        signal.removeEventListener('abort', abort);
        resolve();
      });
    });
  }

  /** For one of the streams of audio that share the socket, which must be open. */
  openDelivery(): Delivery {
    return new Delivery(this.socket, () => this.writtenBytes);
  }

  /** Hands the peer's messages to `handle`, one at a time. One that it refuses gets an error, and the next is read. */
  async read<T>(messages: AsyncIterable<T>, handle: (message: T) => Promise<void> | void): Promise<void> {
    for await (const message of messages) {
      if (this.isClosing) continue;
      try {
        await handle(message);
      } catch (thrown) {
        this.post(this.wire.wordError(this.explain(thrown)));
      }
      if (this.unsent >= MAX_UNSENT) await this.writes;
    }
    this.close('finished');
  }

  /** Has a shutdown wait for a request that is not yet ready for `admit`, unless it came too late. Gives what ends that. */
  begin(requestId: string): () => void {
    if (this.services.health.phase !== 'stopping') this.begun.add(requestId);
    return () => this.begun.delete(requestId);
  }

  /** Runs one request, with a ticket that closes when the connection does. It fails only with a ServiceError. */
  async admit(scope: Scope, work: (ticket: Ticket) => Promise<void>, requestId = newId('req')): Promise<void> {
    const startedAtMs = performance.now();
    const end = this.begin(requestId);
    let failure: ServiceError | undefined;
    try {
      if (!this.begun.has(requestId)) this.services.health.requireOpen();
      await this.services.admission.admit({ ...this.arrival, requestId, scope }, async (ticket) => {
        this.tickets.add(ticket);
        if (this.isClosing) ticket.close();
        await work(ticket).finally(() => this.tickets.delete(ticket));
      });
    } catch (thrown) {
      failure = describe(thrown);
      this.recorded.add(failure);
      throw failure;
    } finally {
      end();
      const request = { request_id: requestId, socket_id: this.id, method: 'SOCKET', route: this.wire.route };
      const outcome = { key_id: this.caller.keyId, status: failure?.status ?? 200, code: failure?.code };
      recordRequest(this.services, { ...request, ...outcome, err: failure?.cause }, startedAtMs);
    }
  }

  /** Counts a further utterance as a request, or refuses it. */
  recount(model: Manifest): Promise<void> {
    return this.services.admission.recount({ ...this.arrival, scope: 'stt' }, model);
  }

  /** What the peer may be told of a failure. The cause of one that is ours goes to the log. */
  explain(thrown: unknown): ServiceError {
    const error = describe(thrown);
    if (this.recorded.has(error)) return error;
    this.recorded.add(error);
    const { code, cause: err } = error;
    recordFailure(this.services, this.wire.route, code, err);
    if (err) this.services.log.error({ socket_id: this.id, code, err }, 'socket failure');
    return error;
  }

  /** Says why the connection cannot go on, and closes it. */
  fail(thrown: unknown): void {
    const error = this.explain(thrown);
    this.post(this.wire.wordError(error));
    this.close(error.status < 500 ? 'refused' : 'failed');
  }

  /** Stops the work in progress, and closes after the messages that are queued. */
  close(ending: Ending): void {
    if (this.isClosing) return;
    this.stopWork();
    const deadline = setTimeout(() => this.socket.destroy(), CLOSING_MS).unref();
    this.gone.addEventListener('abort', () => {
      clearTimeout(deadline);
    });
    void this.writes.then(() => {
      this.wire.close(ending);
    });
  }

  private stopWork(): void {
    this.isClosing = true;
    for (const ticket of this.tickets) ticket.close();
  }

  /** One write at a time, so that the socket's count of bytes says where each ended. Gives whether it was made. */
  private enqueue(message: Message, signal?: AbortSignal): Promise<boolean> {
    if (this.isClosing) return Promise.resolve(false);
    this.unsent++;
    const write = (resolve: (isSent: boolean) => void) => {
      if (signal?.aborted || this.socket.destroyed) resolve(false);
      else
        this.wire.write(message, (error) => {
          const isSent = !error && !this.socket.destroyed;
          if (isSent) this.writtenBytes = this.socket.bytesWritten;
          resolve(isSent);
        });
    };
    const sent = this.writes.then(() => new Promise(write));
    this.writes = sent.then(() => {
      this.unsent--;
    });
    return sent;
  }
}
