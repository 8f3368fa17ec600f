import type { Span } from '../audio/spans.js';
import type { Analyzer, JobOptions } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { type Aid, filesOf, type Manifest, totalSize } from '../models/manifest.js';
import type { Runtime } from '../runtime/runtime.js';
import { findSpeech } from '../speakers/speech.js';
import { Clip } from './clip.js';
import { type LanguageHint, parseHint } from './languages.js';
import { addQuietSpeech } from './quiet-speech.js';
import type { Hints } from './types.js';

/** The models and wishes that every part of one request is heard with. */
export interface Listener {
  runtime: Runtime;
  model: Manifest;
  job: JobOptions;
  hint: LanguageHint | undefined;
  /** The language of the rest of the recording, where that is known. */
  expected?: string | undefined;
  prompt: string;
  terms: string[];
  translate?: boolean;
  /** One pass of one model, and no second thoughts. */
  quick?: boolean;
}

export const MOST_TERMS = 200;
export const LONGEST_TERM = 100;
/** More than Whisper has room for. It is the end that counts. */
const PROMPT_CHARACTERS = 2000;

export const isWhisper = (model: Manifest): boolean => model.family === 'whisper';

const tidy = (text: string) => text.normalize().replace(/\s+/g, ' ').trim();

function termsOf(vocabulary: readonly string[] = []): string[] {
  const terms = [...new Set(vocabulary.map(tidy))].filter(Boolean);
  if (terms.length <= MOST_TERMS && terms.every((term) => term.length <= LONGEST_TERM)) return terms;
  throw new ServiceError(
    'validation_error',
    `vocabulary may hold ${MOST_TERMS} terms, each of up to ${LONGEST_TERM} characters.`,
  );
}

/** Checks the hints. */
export function wishesOf({ catalogue }: Runtime, model: Manifest, { language, prompt = '', vocabulary }: Hints) {
  return {
    hint: parseHint(language, model, isWhisper(model) ? [] : catalogue.models.filter(isWhisper)),
    prompt: tidy(prompt.slice(-PROMPT_CHARACTERS)),
    terms: termsOf(vocabulary),
  };
}

/** The multilingual ones that are installed, from the quickest to the best. */
export async function whispersOf(runtime: Runtime): Promise<Manifest[]> {
  const known = runtime.catalogue.models.filter((model) => isWhisper(model) && model.languages.length > 1);
  const installed = await Promise.all(known.map((model) => runtime.has(model)));
  return known.filter((_, index) => installed[index]).sort((a, b) => totalSize(filesOf(a)) - totalSize(filesOf(b)));
}

/** For work that a request can go on without. Gives nothing if it fails. */
export async function attempt<T>({ runtime, job }: Listener, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (fault) {
    job.signal?.throwIfAborted();
    runtime.options.onFault?.(fault);
    return undefined;
  }
}

export const withAid = <T>(listener: Listener, task: Aid['task'], work: (aid: Analyzer) => Promise<T>) =>
  attempt(listener, async () => work(await listener.runtime.analyzer(task)));

/** Where anyone speaks, or nothing if that cannot be told. `loud` is speech that has been found already. */
export const speechIn = (listener: Listener, samples: Float32Array, loud?: Span[]) =>
  withAid(listener, 'segment', async (segmenter) =>
    addQuietSpeech(segmenter, samples, loud ?? (await findSpeech(segmenter, samples, listener.job)), listener.job),
  );

export const clipOf = (listener: Listener, samples: Float32Array, speech?: Span[]) =>
  new Clip(samples, (some) => speechIn(listener, some), speech);
