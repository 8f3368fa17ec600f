// What a program that imports the package sees. Nothing here may import a type from a package that only we install.
import type { Readable } from 'node:stream';
import type { OutputFormat } from '../audio/encoder.js';
import type { ProgressListener } from '../progress.js';
import type { SpokenWord } from '../speech/spoken-word.js';
import type { Pronunciation } from '../text/pronunciations.js';
import type { Hints, Transcript } from '../transcription/types.js';
import type { ListedVoice } from '../voices/types.js';

export interface OpenOptions {
  /** SYRINX_MODELS_DIR: where the models are, or are to be downloaded. */
  modelsDirectory?: string;
  /** SYRINX_THREADS: how many cores the engine uses. */
  threads?: number;
  /** Any other setting, by the name of its variable. What is not given comes from the environment. */
  settings?: Record<string, string | number>;
  /** Told how far a model's download or conversion has come. */
  onProgress?: ProgressListener;
  /** Told of a failure that a call went on without, such as that of an optional model. */
  onWarning?: (warning: Error) => void;
}

export interface SpeakOptions {
  /** A voice's id, or a mix. By default, the model's first voice. */
  voice?: string;
  /** By default, the voice's own. */
  model?: string;
  /** A BCP 47 tag. By default, the voice's own. */
  language?: string;
  /** From 0.5 to 2. */
  speed?: number;
  /** `wav` by default. `pcm` is bare 16-bit little-endian samples. All are mono, at 24 kHz. */
  format?: OutputFormat;
  pronunciations?: Pronunciation[];
  signal?: AbortSignal;
}

export interface Speech {
  /** A whole file in the format that was asked for. */
  audio: Buffer;
  seconds: number;
  words: SpokenWord[];
}

/** Audio as it is made. Destroy the stream to stop the work. */
export interface SpeechStream extends Readable {
  /** Grows as the stream is read: a sentence's words are here no later than its first audio. */
  readonly words: readonly SpokenWord[];
  [Symbol.asyncIterator](): NodeJS.AsyncIterator<Buffer>;
}

export interface TranscribeOptions extends Hints {
  model?: string;
  /** Tells the speakers apart. */
  diarize?: boolean;
  /** Removes noise first. */
  denoise?: boolean;
  /** Finds the language of each segment. */
  languageTags?: boolean;
  /** Writes English, whatever is spoken. */
  translate?: boolean;
  /** Called with 0 to 1 as the speech is heard. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

/** The engine, in this process. Calls may overlap. They reject with a `ServiceError`, or with their signal's reason. */
export interface Syrinx {
  speak(text: string, options?: SpeakOptions): Promise<Speech>;
  /** Resolves once the first audio exists. */
  speakStream(text: string, options?: SpeakOptions): Promise<SpeechStream>;
  /** Takes the bytes of a WAV, MP3, M4A, FLAC, Ogg or WebM file. */
  transcribe(file: Uint8Array, options?: TranscribeOptions): Promise<Transcript>;
  voices(): Promise<ListedVoice[]>;
  /** Downloads and loads a model now, to spare the first call that. `tts` and `stt` stand for the default models. */
  load(model: string): Promise<void>;
  /** Fails the open calls, and frees the models, threads and child processes. */
  close(): Promise<void>;
}
