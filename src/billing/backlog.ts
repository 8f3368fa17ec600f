import type { Logger } from 'pino';
import type { Claim } from './ledger.js';
import { TICKS_PER_SECOND } from './units.js';

export interface Correction {
  /** A charge for audio that was delivered, or a refund for audio that was not. */
  kind: 'charge' | 'refund';
  claim: Claim;
  /** Must be safe to repeat. */
  write: () => Promise<void>;
}

function describe({ kind, claim }: Correction) {
  const { requestId: request_id, organisationId: organisation_id, model, ticks } = claim;
  return { kind, request_id, organisation_id, model, audio_seconds: ticks / TICKS_PER_SECOND };
}

/**
 * What the ledger must still be told, because the database failed or was slow. It lives as long as the process, so
 * each correction is logged at once: after a kill, the log is all that is left of it.
 */
export class Backlog {
  private readonly corrections = new Set<Correction>();

  constructor(private readonly log: Logger) {}

  /** A repeat does nothing. */
  add(correction: Correction): void {
    if (this.corrections.has(correction)) return;
    this.corrections.add(correction);
    this.log.warn(describe(correction), 'the ledger is to be corrected');
  }

  /** Stops at the first that fails. */
  async workOff(): Promise<void> {
    for (const correction of this.corrections) {
      await correction.write();
      this.corrections.delete(correction);
      this.log.warn(describe(correction), 'the ledger was corrected');
    }
  }

  /** Tries once more, and gives up on what is left. */
  async close(): Promise<void> {
    try {
      await this.workOff();
    } finally {
      for (const correction of this.corrections) this.log.error(describe(correction), 'the ledger was not corrected');
    }
  }
}
