/** Recognisers take mono audio at this rate. */
export const RECOGNITION_RATE = 16_000;
/** Synthesisers give mono audio at this rate. */
export const SYNTHESIS_RATE = 24_000;

/** `auto` takes the narrowest arithmetic that keeps quality on this processor; `fp32` matches the reference, the model's silences included. */
export type Precision = 'auto' | 'fp32';

/** Who is waiting for a job: a listener to a stream, the sender of a short request, or nobody in particular. */
export type Urgency = 'live' | 'short' | 'bulk';

export interface JobOptions {
  signal?: AbortSignal;
  /** Jobs of equal urgency share the cores evenly between owners, such as API keys. */
  owner?: string;
  /** `short` by default. */
  urgency?: Urgency;
  /** For `live` jobs: the seconds of audio that the listener has yet to play. 0, the default, asks for first audio. */
  bufferedSeconds?: number;
}

export interface LoadOptions {
  /** The folder with the model's published files. */
  directory: string;
  /** The weights in that folder, for a family with one file for each voice. */
  file?: string;
  /** Where converted weights are kept between starts. When empty, they are not kept. */
  cacheDirectory: string;
  precision?: Precision;
  signal?: AbortSignal | undefined;
  /** Called with 0 to 1 while weights are converted, which only a first start does. */
  onProgress?: ((fraction: number) => void) | undefined;
}

export interface Token {
  /** A word or part of one; the first token of a word begins with a space, in scripts that have spaces. */
  text: string;
  /** Seconds from the start of the samples. */
  start: number;
  end: number;
  probability: number;
}

/** What a caller knows of a recording, or wants of it. A model heeds the parts that it can. */
export interface Guidance {
  /** For a model that names the language: factors on the odds of some, and whether the name is all that is wanted. */
  languageOdds?: Record<string, number>;
  languageOnly?: boolean;
  /** Into English. */
  translate?: boolean;
  /** Text that came before the recording. */
  prompt?: string;
  /** For a model that does not: the ISO 15924 code of the only script to write, and spellings to favour. */
  script?: string;
  terms?: readonly string[];
}

export interface Hearing {
  tokens: Token[];
  /** Empty unless the model names it. */
  language: string;
  /** The probability that there is no speech at all, if the model gives one. */
  silence: number;
  /** False when the model was stopped, because it repeated itself or ran out of room. */
  complete: boolean;
}

interface AudioModel {
  /** The longest audio that one call takes. */
  readonly maxSeconds: number;
  /** How long this much audio would keep all cores busy, from the speed measured so far. */
  estimateSeconds(audioSeconds: number): number;
}

export interface Recognizer extends AudioModel {
  recognize(samples: Float32Array, options?: JobOptions & Guidance): Promise<Hearing>;
}

/** Turns audio at RECOGNITION_RATE into numbers, whose meaning is the model's own. */
export interface Analyzer extends AudioModel {
  analyze(samples: Float32Array, options?: JobOptions): Promise<Float32Array>;
}

/** A voice made from a model's own. */
export interface Blend {
  /** Of each voice's sound, and of its way of speaking. Either kind adds up to 1, and may be negative. */
  shares: { voice: string; timbre: number; manner: number }[];
  /** Factors on the pitch, on the width of its melody, on the tempo and on the formants. */
  pitchLevel?: number;
  pitchRange?: number;
  pace?: number;
  formants?: number;
  /** Decibels at evenly spaced frequencies, from zero to half the sample rate. */
  gains?: number[];
}

export interface Utterance {
  /** One sentence, in the model's own phoneme symbols, with its spaces and punctuation. */
  phonemes: string;
  voice: string | Blend;
  /** 1 is the voice's own tempo. */
  speed: number;
}

export interface Synthesis extends AsyncIterableIterator<Float32Array> {
  /**
   * When each phoneme starts and the last one ends, in seconds of this audio. It is settled no later than the first
   * audio, and is empty if the job ends before that.
   */
  readonly timing: Promise<Float32Array>;
}

export interface Synthesizer {
  /** The most symbols that one utterance may hold. */
  readonly maxPhonemes: number;
  /** Every symbol that the model knows. Any other is an error. */
  readonly symbols: ReadonlySet<string>;
  /**
   * Yields the utterance as it is made, without the model's silence before and after it. Work starts at the call,
   * runs only a few seconds of audio ahead of the reader, and stops when the reader leaves or the signal aborts.
   */
  synthesize(utterance: Utterance, options?: JobOptions): Synthesis;
  /** How long this many phonemes at normal speed would keep all cores busy, from the speed measured so far. */
  estimateSeconds(phonemes: number): number;
}

export interface Unloadable {
  /** Frees the model once the jobs under way have ended. It takes no new ones. */
  unload(): void;
}

export type Device = 'auto' | 'cpu' | 'cuda' | `cuda:${number}`;

export interface DeviceOptions {
  /** `auto` by default. */
  device?: Device;
  /** For each device. On the processor, by default the cores that the affinity mask and the cgroup's quota allow. */
  threads?: number | undefined;
  /** The most that models and their work may take of each GPU. */
  gpuMemoryBytes?: number | undefined;
  /** A model that has had no job for this long leaves memory until its next. */
  unloadIdleSeconds?: number | undefined;
}

/** What this machine has. A version is empty for what is missing. */
export interface GpuSurvey {
  /** The CUDA that the engine was built with, and the newest that the driver runs. */
  toolkit: string;
  driver: string;
  cublas: string;
  cudnn: string;
  gpus: number;
  /** Why no GPU can be used, and what to install. Empty if one can. */
  obstacle: string;
}

export interface EngineDescription {
  device: 'cpu' | 'cuda';
  threads: number;
  instructionSet: string;
  /** The number types in use, narrowest first. */
  arithmetic: string;
  /** Those in use, with the memory that the engine holds of each now, and the most that it may. */
  gpus: { index: number; name: string; heldBytes: number; limitBytes: number }[];
  /** Why other GPUs are not used, and what would help. */
  declined: string[];
}
