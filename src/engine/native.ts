import type { JobTimes } from '../measurements.js';
import { loadAddon } from './addon.js';
import type { Blend, GpuSurvey, Guidance, Urgency } from './types.js';

export interface NativeModel {
  handle: number;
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

export interface NativeDevice {
  threads?: number | undefined;
  /** Left out for the processor. */
  gpu?: number;
  gpuMemoryBytes?: number | undefined;
}

export interface NativeDescription {
  threads: number;
  instructionSet: string;
  arithmetic: string;
  /** How many times more work each thread takes on than a processor's would. */
  breadth: number;
  name: string;
  heldBytes: number;
  limitBytes: number;
}

/** A job ends with one result or one failure. A shortage is a failure for want of the device's memory. */
export type NativeEvent =
  | [id: number, kind: 'progress', fraction: number]
  | [id: number, kind: 'audio', samples: Float32Array]
  | [id: number, kind: 'timing', seconds: Float32Array]
  | [id: number, kind: 'result', result: unknown]
  | [id: number, kind: 'failure' | 'shortage', message: string];

/** native/addon/engine.cpp. The caller picks each job's id, and hears of the job through the listener. */
export interface NativeEngine {
  describe(): NativeDescription;
  /** Its result is a NativeModel. */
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
  Engine: new (listener: (...event: NativeEvent) => void, device: NativeDevice) => NativeEngine;
  surveyGpus: () => GpuSurvey;
  freeGpuBytes: (gpu: number) => number;
  leaveGpu: (gpu: number) => void;
}

const addon = () => loadAddon() as Addon;

/** Throws for a GPU whose results differ from the processor's. */
export function openNativeEngine(listener: (...event: NativeEvent) => void, device: NativeDevice = {}): NativeEngine {
  return new (addon().Engine)(listener, device);
}

export const surveyGpus = (): GpuSurvey => addon().surveyGpus();
export const freeGpuBytes = (gpu: number): number => addon().freeGpuBytes(gpu);

/** Gives back the memory that the driver took when it was asked about a GPU. */
export function leaveGpu(gpu: number): void {
  addon().leaveGpu(gpu);
}
