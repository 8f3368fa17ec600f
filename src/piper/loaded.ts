import { basename, dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Engine, Synthesis, Synthesizer, Unloadable } from '../engine/index.js';
import { quote, ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import type { VoiceFile } from './voice-file.js';

type Loaded = Synthesizer & Unloadable;

const TYPICAL_PHONEMES = 100;

export const unusableVoice = (id: string, reason: string, cause?: unknown) =>
  new ServiceError('service_unavailable', `The voice ${quote(id)} cannot be used: ${reason}.`, { cause });

/** A synthesis that may first have to wait for its voice. */
function whenStarted(started: Promise<Synthesis>): Synthesis {
  const synthesis: Synthesis = {
    timing: started.then(
      ({ timing }) => timing,
      () => new Float32Array(),
    ),
    next: async () => (await started).next(),
    return: async () => (await (await started).return?.()) ?? { done: true, value: undefined },
    [Symbol.asyncIterator]: () => synthesis,
  };
  return synthesis;
}

/**
 * The voices in memory, within a bound. The one that has been idle longest goes first. A sentence under way keeps its
 * voice until it ends, and the next sentence loads it again if need be.
 */
export class LoadedVoices {
  readonly #loads: LRUCache<string, Promise<Loaded>>;

  constructor(
    private readonly engine: Engine,
    private readonly settings: Pick<Settings, 'piperMemoryBytes' | 'precision'>,
  ) {
    this.#loads = new LRUCache({
      maxSize: settings.piperMemoryBytes,
      // Callbacks run in the order of their adding, so whoever already waits for this load gets to start first.
      dispose: (load) => {
        load.then(
          (loaded) => {
            loaded.unload();
          },
          () => undefined,
        );
      },
    });
  }

  synthesizer(voice: VoiceFile): Promise<Synthesizer> {
    return this.#load(voice).then((loaded) => {
      const typicalSeconds = loaded.estimateSeconds(TYPICAL_PHONEMES);
      return {
        maxPhonemes: loaded.maxPhonemes,
        symbols: loaded.symbols,
        estimateSeconds: (phonemes) => (typicalSeconds * phonemes) / TYPICAL_PHONEMES,
        synthesize: (...request) => whenStarted(this.#load(voice).then((current) => current.synthesize(...request))),
      };
    });
  }

  #load({ id, path, version, bytes }: VoiceFile): Promise<Loaded> {
    const key = `${path} ${version}`;
    const known = this.#loads.get(key);
    if (known) return known;
    const directory = dirname(path);
    // Converting a voice takes hardly longer than reading it, so nothing is kept on disk.
    const options = { directory, file: basename(path), cacheDirectory: '', precision: this.settings.precision };
    const load: Promise<Loaded> = this.engine.loadSynthesizer('piper', options).catch((cause: unknown) => {
      if (this.#loads.peek(key) === load) this.#loads.delete(key);
      throw unusableVoice(id, (cause as Error).message.replaceAll(`${directory}/`, ''), cause);
    });
    // A voice larger than the bound is held alone.
    this.#loads.set(key, load, { size: Math.max(1, Math.min(bytes, this.#loads.maxSize)) });
    return load;
  }
}
