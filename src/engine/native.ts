import { loadAddon } from './addon.js';
import type { Blend, EngineDescription, Urgency } from './types.js';

export interface NativeModel {
  handle: number;
  kind: 'recognizer' | 'synthesizer';
  /** Indexed by id. Ids that stand for nothing are empty. */
  vocabulary: string[];
  /** Seconds of audio for a recogniser, and phonemes for a synthesiser. */
  largestSize: number;
}

export interface NativeToken {
  id: number;
  start: number;
  end: number;
  probability: number;
}

export interface NativeJobOptions {
  owner: string;
  urgency: Urgency;
  bufferedSeconds: number;
}

/** A job ends with one result or one failure. */
export type NativeEvent =
  | [id: number, kind: 'progress', fraction: number]
  | [id: number, kind: 'audio', samples: Float32Array]
  | [id: number, kind: 'timing', seconds: Float32Array]
  | [id: number, kind: 'result', result: unknown]
  | [id: number, kind: 'failure', message: string];

/** native/addon/engine.cpp. The caller picks each job's id, and hears of the job through the listener. */
export interface NativeEngine {
  describe(): EngineDescription;
  /** Its result is a NativeModel. */
  load(id: number, family: string, settings: { directory: string; cacheDirectory: string; exact: boolean }): void;
  /** Its result is an array of NativeToken. */
  recognize(id: number, model: number, samples: Float32Array, options: NativeJobOptions): void;
  synthesize(
    id: number,
    model: number,
    utterance: { phonemes: Int32Array; voice: string | Required<Blend>; speed: number },
    options: NativeJobOptions,
  ): void;
  estimate(model: number, size: number): number;
  /** A job pauses while too much of its audio is unacknowledged. */
  acknowledge(id: number, samples: number): void;
  /** Forgets a job, and cancels it if it has not ended. */
  release(id: number): void;
  keepAlive(keep: boolean): void;
  close(): void;
}

interface Addon {
  Engine: new (listener: (...event: NativeEvent) => void, threads?: number) => NativeEngine;
}

export function openNativeEngine(listener: (...event: NativeEvent) => void, threads?: number): NativeEngine {
  return new (loadAddon() as Addon).Engine(listener, threads);
}
