import type { JobTimes } from '../measurements.js';
import { loadAddon } from './addon.js';
import type { Blend, EngineDescription, Guidance, Urgency } from './types.js';

export interface NativeModel {
  handle: number;
  family: string;
  kind: 'recognizer' | 'analyzer' | 'synthesizer';
  /** A synthesiser's symbols, indexed by id. Ids that stand for nothing are empty. */
  vocabulary: string[];
  /** Phonemes for a synthesiser, and otherwise seconds of audio. */
  largestSize: number;
}

export type NativeGuidance = Required<Omit<Guidance, 'languageOdds'>> & { languageOdds: [string, number][] };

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
  /** Its result is a NativeModel, but for the family. */
  load(
    id: number,
    family: string,
    settings: { directory: string; cacheDirectory: string; exact: boolean; file: string },
  ): void;
  unload(model: number): void;
  /** Its result is a Hearing. */
  recognize(
    id: number,
    model: number,
    samples: Float32Array,
    options: NativeJobOptions,
    guidance: NativeGuidance,
  ): void;
  /** Its result is a Float32Array. */
  analyze(id: number, model: number, samples: Float32Array, options: NativeJobOptions): void;
  synthesize(
    id: number,
    model: number,
    utterance: { phonemes: Int32Array; voice: string | Required<Blend>; speed: number },
    options: NativeJobOptions,
  ): void;
  estimate(model: number, size: number): number;
  /** A job pauses while too much of its audio is unacknowledged. */
  acknowledge(id: number, samples: number): void;
  /** Forgets a job, and cancels it if it has not ended. Gives nothing for one that it does not know. */
  release(id: number): JobTimes | undefined;
  keepAlive(keep: boolean): void;
  close(): void;
}

interface Addon {
  Engine: new (listener: (...event: NativeEvent) => void, threads?: number) => NativeEngine;
}

export function openNativeEngine(listener: (...event: NativeEvent) => void, threads?: number): NativeEngine {
  return new (loadAddon() as Addon).Engine(listener, threads);
}
