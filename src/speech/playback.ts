import { SYNTHESIS_RATE } from '../engine/types.js';

/** Follows a listener who plays audio as soon as it arrives, and waits whenever there is none. */
export class Playback {
  private runsDryAtMs = 0;

  /** The audio that the listener has been sent and has yet to hear. */
  get bufferedSeconds(): number {
    return Math.max(0, this.runsDryAtMs - performance.now()) / 1000;
  }

  get hasStarted(): boolean {
    return this.runsDryAtMs > 0;
  }

  add(samples: Float32Array): void {
    this.runsDryAtMs = Math.max(this.runsDryAtMs, performance.now()) + (samples.length / SYNTHESIS_RATE) * 1000;
  }
}
