import { UnreachableError } from '../store/errors.js';

/**
 * Has each organisation's transactions wait for one another in this process. In PostgreSQL they would wait for the
 * account's lock instead, each holding a connection, and one busy organisation would leave the others none.
 */
export class Lines {
  /** For each line, its last turn. That gives the outage that it met, if any. */
  private readonly ends = new Map<string, Promise<UnreachableError | undefined>>();

  /** An outage fails all who wait, or each would wait out a deadline of its own. */
  async inTurn(name: string, work: () => Promise<void>): Promise<void> {
    const turn = Promise.resolve(this.ends.get(name)).then((outage) => (outage ? Promise.reject(outage) : work()));
    const end = turn.then(
      () => undefined,
      (error: unknown) => (error instanceof UnreachableError ? error : undefined),
    );
    this.ends.set(name, end);
    try {
      await turn;
    } finally {
      if (this.ends.get(name) === end) this.ends.delete(name);
    }
  }
}
