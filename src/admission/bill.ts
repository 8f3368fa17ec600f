import type { Caller } from '../accounts/caller.js';
import type { Backlog, Correction } from '../billing/backlog.js';
import type { Claim, Ledger } from '../billing/ledger.js';
import { MICROS_PER_UNIT, secondsToTicks } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { measurements } from '../measurements.js';
import type { Manifest } from '../models/manifest.js';
import { despiteOutage, StorageError, UnreachableError } from '../store/errors.js';
import type { Pass } from './pass.js';

/** Long enough for PostgreSQL to restart, so that work which is done is not thrown away. */
const CHARGE_PATIENCE_MS = 10_000;
/** A stop or a kill may come before that patience ends, so a charge for delivered audio counts as late after this. */
const LATE_MS = 1000;

/** What one request owes. `open` comes first. */
export interface Bill {
  /** Fixes the price, and counts the request against the model's own limits. A repeat does nothing. */
  open(model: Manifest): Promise<void>;
  /**
   * Sets funds aside for this much more audio, or rejects if none are left. Work may start meanwhile, but none of
   * its result may leave before this resolves. With 0, it only checks.
   */
  reserve(seconds: number): Promise<void>;
  /**
   * Charges for this much audio, also after a hang-up, and ends the reservation. The charge is durable when this
   * resolves. A request that goes on listening reserves and settles again. If the database fails, the caller must
   * withhold the result, unless that `isDelivered`: then the charge is made once the database is back.
   */
  settle(seconds: number, outcome?: { isDelivered: boolean }): Promise<void>;
  /**
   * Gives back the request's place among its key's, and a reservation that was not settled. It never rejects. Admission
   * calls it; call it sooner where the client learns of the end sooner, since its next request may go to another replica.
   */
  close(): Promise<void>;
}

/** For the command line, which has no account. */
export const NO_BILL: Bill = {
  open: () => Promise.resolve(),
  reserve: () => Promise.resolve(),
  settle: () => Promise.resolve(),
  close: () => Promise.resolve(),
};

export function claimOf(requestId: string, caller: Caller, { id, task, pricePerMinute }: Manifest): Claim {
  const { keyId, organisationId } = caller;
  const price = Math.round(pricePerMinute * MICROS_PER_UNIT);
  return { requestId, organisationId, keyId, model: id, task, price, ticks: 0 };
}

export class AccountBill implements Bill {
  private claim: Claim | undefined;
  private reservedSeconds = 0;
  private instalments = 0;
  private isOwing = false;
  private isInDoubt = false;
  /** Each step waits for the one before, so that a reservation is never written after its release. */
  private steps: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly requestId: string,
    private readonly caller: Caller,
    private readonly pass: Pass,
    private readonly ledger: Ledger,
    private readonly backlog: Backlog,
  ) {}

  async open(model: Manifest): Promise<void> {
    if (this.claim) return;
    this.claim = claimOf(this.requestId, this.caller, model);
    await this.pass.countModel(model.id);
  }

  async reserve(seconds: number): Promise<void> {
    this.reservedSeconds += seconds;
    const claim = this.claimFor(this.reservedSeconds);
    await this.step(async () => {
      await this.pass.holdAudio(claim.ticks);
      if (this.caller.billing === 'prepaid') await this.ledger.reserve(claim);
    });
  }

  async settle(seconds: number, { isDelivered = false } = {}): Promise<void> {
    if (secondsToTicks(seconds) === 0) return;
    const claim = this.claimFor(seconds);
    this.reservedSeconds = 0;
    const instalment = ++this.instalments;
    const charge = async () => {
      await this.ledger.charge(claim, instalment).catch((error: unknown) => {
        // It may have been committed, and only the answer lost.
        this.isInDoubt ||= error instanceof UnreachableError;
        throw error;
      });
      await this.pass.addAudio(claim.ticks);
      measurements.emit('charge', claim, seconds);
    };
    const late: Correction = { kind: 'charge', claim, write: () => settling.catch(charge) };
    const noteLate = () => {
      this.backlog.add(late);
    };
    const timer = isDelivered ? setTimeout(noteLate, LATE_MS) : undefined;
    const settling = this.step(async () => {
      try {
        await despiteOutage(charge, CHARGE_PATIENCE_MS);
      } catch (error) {
        if (isDelivered && error instanceof StorageError) {
          this.isOwing = true;
          noteLate();
        } else if (!isDelivered && this.isInDoubt) {
          this.backlog.add({ kind: 'refund', claim, write: () => this.ledger.refund(claim) });
        }
        throw error;
      } finally {
        clearTimeout(timer);
      }
    });
    await settling;
  }

  async close(): Promise<void> {
    const { claim } = this;
    // A charge in the backlog keeps its reservation, and one that cannot be removed expires.
    const release = async () => {
      if (claim && !this.isOwing) await this.ledger.release(claim);
    };
    const reservation = this.step(release).catch(() => undefined);
    await Promise.all([this.pass.release(), reservation]);
  }

  private claimFor(seconds: number): Claim {
    if (!this.claim) throw new Error('The bill has not been opened.');
    return { ...this.claim, ticks: secondsToTicks(seconds) };
  }

  private async step(work: () => Promise<void>): Promise<void> {
    const result = this.steps.then(work);
    this.steps = result.catch(() => undefined);
    await result.catch((cause: unknown) => {
      if (cause instanceof ServiceError || cause instanceof StorageError) throw cause;
      throw new ServiceError('service_unavailable', 'The ledger cannot be written.', { cause, retryAfterSeconds: 5 });
    });
  }
}
