import type { Job, JobHandlers } from './jobs.js';
import type { Synthesis } from './types.js';

/** A job's audio as an async iterator. The job may make more only as its pieces are taken. */
export class AudioReader implements Synthesis {
  readonly timing: Promise<Float32Array>;
  readonly #job: Job<unknown>;
  readonly #signal: AbortSignal | undefined;
  readonly #pieces: Float32Array[] = [];
  #waiting: (() => void)[] = [];
  #ended = false;

  constructor(start: (handlers: JobHandlers) => Job<unknown>, signal?: AbortSignal) {
    this.#signal = signal;
    let onTiming!: (seconds: Float32Array) => void;
    this.timing = new Promise((resolve) => (onTiming = resolve));
    const onAudio = (samples: Float32Array): void => {
      this.#pieces.push(samples);
      this.#wake();
    };
    this.#job = start({ signal, onAudio, onTiming });
    const end = (): void => {
      onTiming(new Float32Array());
      this.#ended = true;
      this.#wake();
    };
    this.#job.result.then(end, end);
  }

  async next(): Promise<IteratorResult<Float32Array, undefined>> {
    while (this.#pieces.length === 0 && !this.#ended) await new Promise<void>((wake) => this.#waiting.push(wake));
    this.#signal?.throwIfAborted();
    const value = this.#pieces.shift();
    if (!value) {
      await this.#job.result;
      return { done: true, value };
    }
    this.#job.acknowledge(value.length);
    return { done: false, value };
  }

  return(): Promise<IteratorResult<Float32Array, undefined>> {
    this.#pieces.length = 0;
    this.#job.abandon();
    return Promise.resolve({ done: true, value: undefined });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #wake(): void {
    for (const wake of this.#waiting) wake();
    this.#waiting = [];
  }
}
