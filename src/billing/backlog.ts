import type { Claim } from './ledger.js';

export interface Correction {
  /** A charge for audio that was delivered, or a refund for audio that was not. */
  kind: 'charge' | 'refund';
  claim: Claim;
  /** Must be safe to repeat. */
  write: () => Promise<void>;
}

/** What the ledger must still be told, because the database failed when it was due. It lives as long as the process. */
export class Backlog {
  private readonly corrections = new Set<Correction>();

  get waiting(): Correction[] {
    return [...this.corrections];
  }

  add(correction: Correction): void {
    this.corrections.add(correction);
  }

  /** Stops at the first that fails. */
  async workOff(): Promise<void> {
    for (const correction of this.corrections) {
      await correction.write();
      this.corrections.delete(correction);
    }
  }
}
