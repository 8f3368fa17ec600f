import { SWEEP_MS } from './listener.js';

interface Open {
  readonly isBusy: boolean;
  close(ending: 'leaving'): void;
}

/** For the close frame to leave before the listeners cut off what remains. */
const GOODBYE_MS = 5 * SWEEP_MS;

/** The sockets that are open, of every protocol. */
export class Connections extends Set<Open> {
  /**
   * Closes each once it has no work in progress, and all within `graceSeconds`. It goes on until the listeners have
   * closed, since a handshake that is under way may yet add one.
   */
  async close(graceSeconds: number, listenersClosed: Promise<unknown>): Promise<void> {
    const deadline = performance.now() + graceSeconds * 1000 - GOODBYE_MS;
    const sweep = setInterval(() => {
      for (const open of this) if (!open.isBusy || performance.now() > deadline) open.close('leaving');
    }, SWEEP_MS);
    await listenersClosed.finally(() => {
      clearInterval(sweep);
    });
  }
}
