import { openLocalRuntime } from './embedded/local.js';
import { syrinxOn } from './embedded/syrinx.js';
import type { OpenOptions, Syrinx } from './embedded/types.js';
import { readSettings } from './settings/index.js';
import { isSetting } from './settings/variables.js';

export type { OutputFormat } from './audio/encoder.js';
export type * from './embedded/types.js';
export { type ErrorCode, ServiceError } from './errors.js';
export type { SpokenWord } from './speech/spoken-word.js';
export type { Pronunciation } from './text/pronunciations.js';
export { toSrt, toVtt } from './transcription/subtitles.js';
export type { Segment, Transcript, Word } from './transcription/types.js';
export type { ListedVoice } from './voices/types.js';

/** Starts the engine in this process. Models are downloaded and loaded when they are first needed. */
export function openSyrinx(options: OpenOptions = {}): Syrinx {
  const { modelsDirectory, threads, settings, onProgress, onWarning } = options;
  const given = Object.entries({ SYRINX_MODELS_DIR: modelsDirectory, SYRINX_THREADS: threads, ...settings });
  const environment = { ...process.env };
  for (const [name, value] of given) {
    if (!isSetting(name) && name !== 'SYRINX_SETTINGS_FILE') throw new Error(`There is no setting ${name}.`);
    if (value !== undefined) environment[name] = String(value);
  }
  const onFault = (fault: unknown) => onWarning?.(fault as Error);
  return syrinxOn(openLocalRuntime(readSettings(environment), { onProgress, onFault }));
}
