import type { Authenticator } from '../accounts/authenticator.js';
import { type Caller, type Origin, requireAddress, requireScope } from '../accounts/caller.js';
import type { Scope } from '../accounts/keys.js';
import type { Backlog } from '../billing/backlog.js';
import type { Ledger } from '../billing/ledger.js';
import { ServiceError } from '../errors.js';
import type { Manifest } from '../models/manifest.js';
import { AccountBill, claimOf } from './bill.js';
import { type Capacity, type Load, loadOf, requireRoomForCall } from './capacity.js';
import type { Bucket } from './key-counts.js';
import type { Limiter } from './limiter.js';
import type { Pass } from './pass.js';
import { Ticket } from './ticket.js';

/** A request as it arrives, on any route or socket, before its body is read. */
export interface Arrival extends Origin {
  requestId: string;
  /** The key that the caller showed, or the one that the operator chose for callers who show none. */
  key: string | Pick<Caller, 'keyHash'>;
  /** Left out where any valid key will do. */
  scope?: Scope;
  /** Called once the key is known, so that a later refusal can report the key's limits too. */
  onIdentified?: (caller: Caller, pass: Pick<Pass, 'standing'>) => void;
}

/** An open socket's place among its key's. */
export interface Seat {
  caller: Caller;
  /** Aborts, with the reason, once the key may no longer use the socket. */
  lost: AbortSignal;
  release: () => void;
}

interface Parts {
  authenticator: Authenticator;
  limiter: Limiter;
  ledger: Ledger;
  backlog: Backlog;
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
  admit<T>(arrival: Arrival, work: (ticket: Ticket) => Promise<T>): Promise<T> {
    return this.track(this.run(arrival, work));
  }

  /** Admits a socket. That is no speech work yet: each turn or utterance on it is admitted when it comes. */
  async connect(arrival: Arrival): Promise<Seat> {
    const { caller, pass } = await this.check(arrival, 'discovery');
    this.requireService();
    await pass.takeSocket();
    const loss = new AbortController();
    const endWatch = this.watch(caller, arrival, (refusal) => {
      loss.abort(refusal);
    });
    const release = () => {
      endWatch();
      void this.track(pass.release());
    };
    return { caller, lost: loss.signal, release };
  }

  /** Refuses a socket that could not start listening now, for lack of room or of funds. Holds nothing. */
  async expectListener({ requestId }: Arrival, caller: Caller, model: Manifest, load: number): Promise<void> {
    const { capacity, ledger } = this.parts;
    requireRoomForCall(capacity.listening.excess({}, caller.organisationId, load));
    if (caller.billing === 'prepaid') await ledger.reserve(claimOf(requestId, caller, model));
  }

  /** Counts one more request under a ticket that is open already, by the key's limits as they are now. */
  async recount(arrival: Arrival, model: Manifest): Promise<void> {
    const { pass } = await this.check(arrival, 'speech');
    this.requireService();
    await pass.countModel(model.id);
  }

  /** What this process has taken on and not finished. */
  load(): Load {
    return loadOf(this.parts.capacity);
  }

  /** Waits until the requests in progress have been charged, and have given back what they held. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.inProgress);
  }

  private async track<T>(work: Promise<T>): Promise<T> {
    this.inProgress.add(work);
    try {
      return await work;
    } finally {
      this.inProgress.delete(work);
    }
  }

  /**
   * Calls `onRefusal` as soon as the key is revoked, deleted or expired, or loses the address or scope that it arrived
   * with. Gives the function that ends the watch.
   */
  private watch(caller: Caller, arrival: Arrival, onRefusal: (error: ServiceError) => void): () => void {
    const check = (current: Caller) => {
      requireAddress(current, arrival);
      requireScope(current, arrival.scope);
    };
    return this.parts.authenticator.watch(caller, check, onRefusal);
  }

  private requireService(): void {
    const { maintenance } = this.parts.authenticator;
    if (maintenance !== null) throw new ServiceError('service_unavailable', maintenance, { retryAfterSeconds: 30 });
    this.parts.requireReady();
  }

  private async check(arrival: Arrival, bucket: Bucket) {
    const { key, scope, onIdentified } = arrival;
    const { authenticator } = this.parts;
    const caller = await (typeof key === 'string' ? authenticator.identify(key) : authenticator.reconfirm(key));
    const pass = await this.parts.limiter.passFor(caller, bucket);
    onIdentified?.(caller, pass);
    // Before the count, so that whoever finds a key cannot use up its limits from outside.
    requireAddress(caller, arrival);
    await pass.count();
    requireScope(caller, scope);
    return { caller, pass };
  }

  private async run<T>(arrival: Arrival, work: (ticket: Ticket) => Promise<T>): Promise<T> {
    const { ledger, backlog, capacity } = this.parts;
    const { caller, pass } = await this.check(arrival, 'speech');
    this.requireService();
    await pass.takeSlot();

    const bill = new AccountBill(arrival.requestId, caller, pass, ledger, backlog);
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
      await bill.close();
    }
  }
}
