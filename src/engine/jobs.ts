import type { JobTimes } from '../measurements.js';
import {
  type NativeDescription,
  type NativeDevice,
  type NativeEngine,
  type NativeEvent,
  openNativeEngine,
} from './native.js';

/** The engine failed, or was given something that it cannot use, such as a damaged model file. */
export class EngineError extends Error {
  override name = 'EngineError';
}

export interface JobHandlers {
  signal?: AbortSignal | undefined;
  onProgress?: ((fraction: number) => void) | undefined;
  onAudio?: (samples: Float32Array) => void;
  onTiming?: (seconds: Float32Array) => void;
  onEnd?: (times: JobTimes) => void;
}

export interface Job<Result> {
  /** Rejects with an EngineError, or with the signal's reason as soon as it aborts. */
  result: Promise<Result>;
  acknowledge: (samples: number) => void;
  /** Ends the job without an error and without a result. */
  abandon: () => void;
}

interface OpenJob extends JobHandlers {
  resolve: (result: unknown) => void;
  reject: (reason: unknown) => void;
}

/** Turns one device's calls and events into promises. The process stays alive while a job is open. */
export class Jobs {
  readonly native: NativeEngine;
  readonly #open = new Map<number, OpenJob>();
  #lastId = 0;
  #lastDescription: NativeDescription | undefined;

  constructor(device: NativeDevice) {
    this.native = openNativeEngine((...event) => {
      this.#hear(event);
    }, device);
  }

  get description(): NativeDescription {
    return this.#lastDescription ?? this.native.describe();
  }

  get isClosed(): boolean {
    return this.#lastDescription !== undefined;
  }

  get count(): number {
    return this.#open.size;
  }

  start<Result>(submit: (id: number) => void, handlers: JobHandlers): Job<Result> {
    const id = ++this.#lastId;
    const { signal } = handlers;
    const result = new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      try {
        submit(id);
      } catch (cause) {
        throw new EngineError((cause as Error).message, { cause });
      }
      const abort = (): void => this.#open.get(id)?.reject(signal?.reason);
      const settling = (settle: (value: never) => void) => (value: unknown) => {
        signal?.removeEventListener('abort', abort);
        this.#open.delete(id);
        const times = this.native.release(id);
        if (times) handlers.onEnd?.(times);
        this.native.keepAlive(this.#open.size > 0);
        settle(value as never);
      };
      signal?.addEventListener('abort', abort);
      this.#open.set(id, { ...handlers, resolve: settling(resolve), reject: settling(reject) });
      this.native.keepAlive(true);
    });
    return {
      result,
      acknowledge: (samples) => {
        if (this.#open.has(id)) this.native.acknowledge(id, samples);
      },
      abandon: () => this.#open.get(id)?.resolve(undefined),
    };
  }

  close(): void {
    for (const job of this.#open.values()) job.reject(new EngineError('the engine is closed'));
    this.#lastDescription = { ...this.description, heldBytes: 0 };
    this.native.close();
  }

  #hear([id, kind, payload]: NativeEvent): void {
    const job = this.#open.get(id);
    if (kind === 'progress') job?.onProgress?.(payload);
    else if (kind === 'audio') job?.onAudio?.(payload);
    else if (kind === 'timing') job?.onTiming?.(payload);
    else if (kind === 'result') job?.resolve(payload);
    else job?.reject(new EngineError(payload));
  }
}
