import type { Address } from '../accounts/addresses.js';
import type { Authenticator } from '../accounts/authenticator.js';
import { type Caller, requireAddress, requireScope } from '../accounts/caller.js';
import type { Scope } from '../accounts/keys.js';
import type { Ledger } from '../billing/ledger.js';
import { ServiceError } from '../errors.js';
import { AccountBill } from './bill.js';
import type { Capacity } from './capacity.js';
import type { Bucket, Limiter, Pass } from './limiter.js';
import { Ticket } from './ticket.js';

/** A request as it arrives, on any route or socket, before its body is read. */
export interface Arrival {
  requestId: string;
  key: string;
  /** Asked only where an allowlist applies. */
  address: () => Address | undefined;
  /** Left out where any valid key will do. */
  scope?: Scope;
  /** Called once the key is known, so that a later refusal can report the key's limits too. */
  onIdentified?: (caller: Caller, pass: Pick<Pass, 'standing'>) => void;
}

interface Parts {
  authenticator: Authenticator;
  limiter: Limiter;
  ledger: Ledger;
  capacity: Capacity;
  /** Throws until the models are loaded. */
  requireReady: () => void;
}

/** The one way in: key, address, rate limits, scope and, for speech, maintenance, concurrency, capacity and funds. */
export class Admission {
  private readonly inProgress = new Set<Promise<unknown>>();

  constructor(private readonly parts: Parts) {}

  /** Admits a request that does no speech work. */
  async enter(arrival: Arrival, bucket: Exclude<Bucket, 'speech'>): Promise<Caller> {
    return (await this.check(arrival, bucket)).caller;
  }

  /** Runs speech work with a ticket. However the work ends, all that it held is free by the time this settles. */
  async admit<T>(arrival: Arrival, work: (ticket: Ticket) => Promise<T>): Promise<T> {
    const request = this.run(arrival, work);
    this.inProgress.add(request);
    try {
      return await request;
    } finally {
      this.inProgress.delete(request);
    }
  }

  /**
   * Calls `onRefusal` as soon as the key is revoked, deleted or expired, or loses the address or scope that it arrived
   * with. A ticket is watched already; a socket needs this between its tickets. Gives the function that ends the watch.
   */
  watch(caller: Caller, { address, scope }: Arrival, onRefusal: (error: ServiceError) => void): () => void {
    const check = (current: Caller) => {
      requireAddress(current, address);
      requireScope(current, scope);
    };
    return this.parts.authenticator.watch(caller, check, onRefusal);
  }

  /** Waits until the requests in progress have been charged. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.inProgress);
  }

  private async check({ key, address, scope, onIdentified }: Arrival, bucket: Bucket) {
    const caller = await this.parts.authenticator.identify(key);
    const pass = await this.parts.limiter.passFor(caller, bucket);
    onIdentified?.(caller, pass);
    // Before the count, so that whoever finds a key cannot use up its limits from outside.
    requireAddress(caller, address);
    pass.count();
    requireScope(caller, scope);
    return { caller, pass };
  }

  private async run<T>(arrival: Arrival, work: (ticket: Ticket) => Promise<T>): Promise<T> {
    const { authenticator, ledger, capacity, requireReady } = this.parts;
    const { caller, pass } = await this.check(arrival, 'speech');
    const { maintenance } = authenticator;
    if (maintenance !== null) throw new ServiceError('service_unavailable', maintenance, { retryAfterSeconds: 30 });
    requireReady();
    pass.takeSlot();

    const bill = new AccountBill(arrival.requestId, caller, pass, ledger);
    const ticket = new Ticket(caller, capacity, bill);
    const endWatch = this.watch(caller, arrival, (refusal) => {
      ticket.close(refusal);
    });
    try {
      return await work(ticket);
    } catch (error) {
      throw ticket.signal.reason instanceof ServiceError ? ticket.signal.reason : error;
    } finally {
      endWatch();
      ticket.close();
      pass.release();
      await bill.close();
    }
  }
}
