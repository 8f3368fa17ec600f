import { ServiceError } from '../errors.js';

/** A tenth of what live telephone audio needs. */
const SLOWEST_BYTES_PER_SECOND = 1000;

/**
 * Times the arrival of one body or message, so that a sender cannot hold memory by a byte now and then. The sender
 * starts with `stallSeconds` in hand, and its bytes earn time back, up to as much.
 */
export class Pace {
  private timer: NodeJS.Timeout | undefined;
  private deadlineMs = Infinity;

  constructor(
    private readonly stallSeconds: number,
    private readonly onSlow: (refusal: ServiceError) => void,
  ) {}

  /** Starts the clock, if it is not running. */
  count(bytes: number): void {
    const earnedMs = (bytes / SLOWEST_BYTES_PER_SECOND) * 1000;
    this.deadlineMs = Math.min(this.deadlineMs + earnedMs, performance.now() + this.stallSeconds * 1000);
    if (!this.timer) this.wait();
  }

  /** All of it has come. */
  readonly stop = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.deadlineMs = Infinity;
  };

  private wait(): void {
    this.timer = setTimeout(() => {
      if (performance.now() < this.deadlineMs) this.wait();
      else this.onSlow(this.refusal());
    }, this.deadlineMs - performance.now());
  }

  private refusal(): ServiceError {
    const rule = `at least ${SLOWEST_BYTES_PER_SECOND} bytes a second, with no pause of ${this.stallSeconds} s`;
    return new ServiceError('validation_error', `The request came too slowly. Send ${rule}.`, { status: 408 });
  }
}
