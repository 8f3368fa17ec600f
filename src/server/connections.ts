import { setTimeout as sleep } from 'node:timers/promises';
import { SWEEP_MS } from './listener.js';

interface Open {
  readonly isBusy: boolean;
  close(ending: 'leaving'): void;
}

/** The sockets that are open, of every protocol. */
export class Connections extends Set<Open> {
  /** Closes each once it has no work in progress, and all after `graceSeconds`. */
  async close(graceSeconds: number): Promise<void> {
    const deadline = performance.now() + graceSeconds * 1000;
    while (this.size > 0) {
      for (const open of this) if (!open.isBusy || performance.now() > deadline) open.close('leaving');
      await sleep(SWEEP_MS);
    }
  }
}
