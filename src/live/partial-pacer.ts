/** The least new audio between two partial results. */
const STEP_SECONDS = 0.45;
/** After a partial result, the next waits this many times as long as it took. So they thin out under load. */
const REST = 4;

/** Runs the work for partial results one at a time, and no more often than is worth it. */
export class PartialPacer {
  private running: AbortController | undefined;
  private nextAtMs = 0;
  private nextAtSeconds = 0;

  /** The stream up to this moment has nothing more to show. */
  skipTo(seconds: number): void {
    this.nextAtSeconds = seconds + STEP_SECONDS;
  }

  /** Starts `work` if it is due, now that the stream has reached `seconds`. */
  offer(seconds: number, work: (signal: AbortSignal) => Promise<void>): void {
    if (this.running || seconds < this.nextAtSeconds || performance.now() < this.nextAtMs) return;
    const { signal } = (this.running = new AbortController());
    const startedAtMs = performance.now();
    void work(signal)
      // The final result reports a failure that lasts.
      .catch(() => undefined)
      .finally(() => {
        if (signal.aborted) return;
        const nowMs = performance.now();
        this.running = undefined;
        this.nextAtMs = nowMs + REST * (nowMs - startedAtMs);
        this.skipTo(seconds);
      });
  }

  stop(): void {
    this.running?.abort();
    this.running = undefined;
  }
}
