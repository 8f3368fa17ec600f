import { once } from 'node:events';
import type { Ticket } from '../admission/ticket.js';
import { ServiceError } from '../errors.js';
import { toServiceError } from '../runtime/failures.js';
import type { Runtime } from '../runtime/runtime.js';
import { localTicket } from './local.js';

export interface Call {
  ticket: Ticket;
  /** What the caller is told of a failure. */
  explain: (cause: unknown) => Error;
}

const closedError = () => new ServiceError('service_unavailable', 'Syrinx has been closed.');

/** The open calls of one program. Each holds a ticket until it ends, its signal aborts, or all are closed. */
export class Calls {
  readonly #open = new Set<Ticket>();
  #isClosed = false;

  constructor(private readonly runtime: Runtime) {}

  /** For a call that outlives its promise, and so closes its own ticket. */
  async begin<T>(signal: AbortSignal | undefined, work: (call: Call) => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    if (this.#isClosed) throw closedError();
    const ticket = localTicket(this.runtime);
    const close = () => {
      ticket.close();
    };
    this.#open.add(ticket);
    signal?.addEventListener('abort', close);
    ticket.signal.addEventListener('abort', () => {
      this.#open.delete(ticket);
      signal?.removeEventListener('abort', close);
    });

    const explain = (cause: unknown) => (signal?.aborted ? (signal.reason as Error) : this.#explain(cause));
    // A download or a load that the call waits for is shared, and goes on without it.
    const stopped = once(ticket.signal, 'abort').then(() => Promise.reject(ticket.signal.reason as Error));
    try {
      return await Promise.race([stopped, work({ ticket, explain })]);
    } catch (cause) {
      close();
      throw explain(cause);
    }
  }

  async run<T>(signal: AbortSignal | undefined, work: (ticket: Ticket) => Promise<T>): Promise<T> {
    const { ticket, result } = await this.begin(signal, async ({ ticket }) => ({ ticket, result: await work(ticket) }));
    ticket.close();
    return result;
  }

  close(): void {
    this.#isClosed = true;
    for (const ticket of this.#open) ticket.close(closedError());
  }

  /** The service keeps the causes of its own failures for its log. Here the caller is the operator. */
  #explain(cause: unknown): ServiceError {
    if (this.#isClosed) return closedError();
    if (cause instanceof ServiceError) return cause;
    const { code, status } = toServiceError(cause);
    return new ServiceError(code, (cause as Error).message, { status, cause });
  }
}
