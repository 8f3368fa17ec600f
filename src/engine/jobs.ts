import type { JobTimes } from '../measurements.js';
import {
  freeGpuBytes,
  type NativeDescription,
  type NativeDevice,
  type NativeEngine,
  type NativeEvent,
  openNativeEngine,
} from './native.js';
import { type Entrant, Room } from './room.js';

/** The engine failed, or was given something that it cannot use, such as a damaged model file. */
export class EngineError extends Error {
  override name = 'EngineError';
}

export interface JobHandlers {
  signal?: AbortSignal | undefined;
  /** Whether it can wait behind other jobs while the device is short of memory. */
  patient?: boolean;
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

interface OpenJob extends Omit<JobHandlers, 'patient'>, Entrant {
  /** Audio that has been handed on cannot be taken back, so the job cannot start again. */
  hasSpoken?: boolean;
  resolve: (result: unknown) => void;
  reject: (reason: unknown) => void;
}

/** Turns one device's calls and events into promises. The process stays alive while a job is open. */
export class Jobs {
  readonly native: NativeEngine;
  readonly #open = new Map<number, OpenJob>();
  readonly #room = new Room();
  #lastId = 0;
  #fault: string | undefined;
  #lastDescription: NativeDescription | undefined;

  constructor(private readonly device: NativeDevice) {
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

  /** What has made its GPU useless to this process, if anything has. */
  get fault(): string | undefined {
    return this.#fault;
  }

  get count(): number {
    return this.#open.size;
  }

  start<Result>(submit: (id: number) => void, handlers: JobHandlers): Job<Result> {
    const id = ++this.#lastId;
    const { signal, patient = false } = handlers;
    const result = new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.isClosed) throw new EngineError('the engine is closed');
      const abort = (): void => this.#open.get(id)?.reject(signal?.reason);
      const settling = (settle: (value: never) => void) => (value: unknown) => {
        signal?.removeEventListener('abort', abort);
        this.#open.delete(id);
        const times = this.native.release(id);
        if (times) handlers.onEnd?.(times);
        this.#room.leave(job);
        this.native.keepAlive(this.#open.size > 0);
        settle(value as never);
      };
      const attempt = (): void => {
        try {
          submit(id);
        } catch (cause) {
          this.#open.get(id)?.reject(new EngineError((cause as Error).message, { cause }));
        }
      };
      const job: OpenJob = {
        ...handlers,
        patient,
        submit: attempt,
        resolve: settling(resolve),
        reject: settling(reject),
      };
      signal?.addEventListener('abort', abort);
      this.#open.set(id, job);
      this.native.keepAlive(true);
      this.#room.enter(job);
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
    this.#room.close();
    for (const job of this.#open.values()) job.reject(new EngineError('the engine is closed'));
    this.#lastDescription = { ...this.description, heldBytes: 0 };
    this.native.close();
  }

  #hear([id, kind, payload]: NativeEvent): void {
    const job = this.#open.get(id);
    if (!job) return;
    if (kind === 'audio') job.hasSpoken = true;
    if (kind === 'failure') this.#lookForFault();

    if (kind === 'progress') job.onProgress?.(payload);
    else if (kind === 'audio') job.onAudio?.(payload);
    else if (kind === 'timing') job.onTiming?.(payload);
    else if (kind === 'result') job.resolve(payload);
    else if (kind === 'shortage' && !job.hasSpoken && this.#room.mayRetry(job)) this.#room.retry(job);
    else job.reject(new EngineError(payload));
  }

  /** After some faults the driver refuses every call, even this one. */
  #lookForFault(): void {
    try {
      if (this.device.gpu !== undefined) freeGpuBytes(this.device.gpu);
    } catch (error) {
      this.#fault ??= (error as Error).message;
    }
  }
}
