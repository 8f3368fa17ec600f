import { SYNTHESIS_RATE } from '../engine/types.js';

/** Follows a listener who plays audio as soon as it arrives, and waits whenever there is none. */
export class Playback {
  private runsDryAtMs = 0;

  /** Where several streams share a connection, `whole` follows a listener who plays them one after another. */
  constructor(private readonly whole?: Playback) {}

  /** The audio that the listener has been sent and has yet to hear. */
  get bufferedSeconds(): number {
    return Math.max(0, this.runsDryAtMs - performance.now()) / 1000;
  }

  /** For how long the listener has had nothing to play from any stream. It is negative until then. */
  get drySeconds(): number {
    return this.whole?.drySeconds ?? (performance.now() - this.runsDryAtMs) / 1000;
  }

  get hasStarted(): boolean {
    return this.runsDryAtMs > 0;
  }

  add(samples: Float32Array): void {
    this.runsDryAtMs = Math.max(this.runsDryAtMs, performance.now()) + (samples.length / SYNTHESIS_RATE) * 1000;
    this.whole?.add(samples);
  }
}
