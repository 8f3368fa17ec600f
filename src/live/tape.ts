import { RECOGNITION_RATE } from '../engine/types.js';

const toSamples = (seconds: number) => Math.round(seconds * RECOGNITION_RATE);

/** The recent audio of a stream, addressed in seconds from the stream's start. */
export class Tape {
  private buffer = new Float32Array(0);
  /** The places in the stream of the buffer's first sample, of the first that is wanted, and after the last. */
  private origin = 0;
  private first = 0;
  private last = 0;

  get start(): number {
    return this.first / RECOGNITION_RATE;
  }

  get end(): number {
    return this.last / RECOGNITION_RATE;
  }

  append(samples: Float32Array): void {
    if (this.last + samples.length - this.origin > this.buffer.length) {
      const kept = this.slice(this.start, this.end);
      this.buffer = new Float32Array(Math.ceil(1.5 * (kept.length + samples.length)));
      this.buffer.set(kept);
      this.origin = this.first;
    }
    this.buffer.set(samples, this.last - this.origin);
    this.last += samples.length;
  }

  /** A view that stays valid, since samples are never written twice. */
  slice(from: number, to: number): Float32Array {
    return this.buffer.subarray(this.place(from) - this.origin, this.place(to) - this.origin);
  }

  /** Exactly this much, with silence in place of what there is not. */
  latest(seconds: number): Float32Array {
    const kept = this.slice(this.end - seconds, this.end);
    const samples = new Float32Array(Math.max(toSamples(seconds), kept.length));
    samples.set(kept, samples.length - kept.length);
    return samples;
  }

  forgetBefore(seconds: number): void {
    this.first = this.place(seconds);
  }

  /** Gives back the memory. */
  forgetAll(): void {
    this.buffer = new Float32Array(0);
    this.origin = this.first = this.last;
  }

  private place(seconds: number): number {
    return Math.min(Math.max(toSamples(seconds), this.first), this.last);
  }
}
