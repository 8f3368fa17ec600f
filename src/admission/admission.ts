import { setMaxListeners } from 'node:events';
import type { Caller } from '../accounts/authenticator.js';
import type { Urgency } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { MEGABYTE, type Settings } from '../settings.js';
import { Budget } from './budget.js';

type Budgets = Record<Urgency | 'memory', Budget>;

/** Short requests wait for one another, so only those that are quick here, or small anywhere, go ahead of bulk. */
const SHORT_WORK_SECONDS = 0.5;
const SHORT_AUDIO_SECONDS = 30;
const MAX_RETRY_SECONDS = 60;
/** Uploads above this size may fill only part of the memory bound, so that they cannot lock out short clips. */
const LARGE_UPLOAD_BYTES = 16 * MEGABYTE;
const LARGE_UPLOAD_FILL = 0.875;

/** The class of a request that nobody listens to as it is made. */
export const urgencyOf = (workSeconds: number, audioSeconds: number): Urgency =>
  workSeconds <= SHORT_WORK_SECONDS || audioSeconds <= SHORT_AUDIO_SECONDS ? 'short' : 'bulk';

/** One request's claim on the service. Closing it stops the request's work and frees all that it holds. */
export class Ticket {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private memoryBytes = 0;

  constructor(
    readonly caller: Caller,
    private readonly budgets: Budgets,
  ) {
    // Every chunk in flight listens.
    setMaxListeners(0, this.signal);
  }

  holdWork(urgency: Urgency, seconds: number): void {
    const excess = this.take(this.budgets[urgency], seconds);
    if (excess === 0) return;
    throw new ServiceError('service_unavailable', `The queue for ${urgency} work is full. Try again shortly.`, {
      retryAfterSeconds: Math.min(Math.ceil(excess), MAX_RETRY_SECONDS),
    });
  }

  /** For an upload, and for the audio decoded from it. */
  holdMemory(bytes: number): void {
    this.memoryBytes += bytes;
    const fill = this.memoryBytes > LARGE_UPLOAD_BYTES ? LARGE_UPLOAD_FILL : 1;
    if (this.take(this.budgets.memory, bytes, fill) === 0) return;
    throw new ServiceError('service_unavailable', 'Too much audio is in progress. Try again shortly.', {
      retryAfterSeconds: 2,
    });
  }

  close(): void {
    for (const budget of Object.values(this.budgets)) budget.release(this);
    this.controller.abort();
  }

  private take(budget: Budget, amount: number, fill?: number): number {
    this.signal.throwIfAborted();
    return budget.take(this, this.caller.organisationId, amount, fill);
  }
}

/** Bounds the work and the uploads in progress. Each urgency has its own bound, so that bulk never locks out calls. */
export class Admission {
  private readonly budgets: Budgets;

  constructor(settings: Pick<Settings, 'queueSeconds' | 'uploadMemoryBytes' | 'organisationShare'>) {
    const budget = (limit: number) => new Budget(limit, settings.organisationShare);
    this.budgets = {
      live: budget(settings.queueSeconds.live),
      short: budget(settings.queueSeconds.short),
      bulk: budget(settings.queueSeconds.bulk),
      memory: budget(settings.uploadMemoryBytes),
    };
  }

  /** Runs a request with a ticket that is closed however the request ends. */
  async admit<T>(caller: Caller, request: (ticket: Ticket) => Promise<T>): Promise<T> {
    const ticket = new Ticket(caller, this.budgets);
    try {
      return await request(ticket);
    } finally {
      ticket.close();
    }
  }
}
