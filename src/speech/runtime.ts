import { mkdir } from 'node:fs/promises';
import { AudioDecoder } from '../audio/decoder.js';
import { Engine } from '../engine/index.js';
import type { Recognizer, Synthesizer } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { Catalogue } from '../models/catalogue.js';
import { type InstallOptions, ModelLibrary } from '../models/library.js';
import type { Manifest } from '../models/manifest.js';
import type { Settings } from '../settings.js';
import { Phonemizer } from '../text/script.js';
import { KokoroVoices } from '../voices/kokoro.js';
import { Voices } from '../voices/voices.js';
import { type LanguageDetector, loadLanguageDetector } from './language-detector.js';

interface Listener {
  recognizer: Recognizer;
  detectLanguage: LanguageDetector;
}

function loaded<T>(instances: Map<string, T>, model: Manifest): T {
  const instance = instances.get(model.id);
  if (instance) return instance;
  throw new ServiceError('service_unavailable', `The model ${model.id} is still loading.`, { retryAfterSeconds: 2 });
}

/** What `speak` and `transcribe` run on: the engine, its loaded models and the child processes. */
export class Runtime {
  readonly catalogue: Catalogue;
  readonly decoder: AudioDecoder;
  readonly phonemizer = new Phonemizer();
  readonly engine: Engine;
  readonly voices: Voices;
  private readonly library: ModelLibrary;
  private readonly listeners = new Map<string, Listener>();
  private readonly synthesizers = new Map<string, Synthesizer>();

  constructor(readonly settings: Settings) {
    this.catalogue = new Catalogue(settings.prices);
    this.decoder = new AudioDecoder({ rulesDirectory: settings.rulesDirectory, clamd: settings.clamd });
    this.engine = new Engine({ threads: settings.threads });
    this.library = new ModelLibrary(settings);
    this.voices = new Voices(this.catalogue, [new KokoroVoices(this)]);
  }

  /** Downloads the model if it is missing, and makes it ready for requests. */
  async load(model: Manifest, { signal, onProgress }: InstallOptions = {}): Promise<void> {
    await this.library.install(model, { signal, onProgress });
    const cacheDirectory = this.library.cacheDirectoryOf(model);
    await mkdir(cacheDirectory, { recursive: true }).catch((cause: unknown) => {
      throw new Error(`Could not make ${cacheDirectory}. Set SYRINX_CACHE_DIR to a writable folder.`, { cause });
    });
    const options = {
      directory: this.library.directoryOf(model),
      cacheDirectory,
      precision: this.settings.precision,
      signal,
      onProgress: (fraction: number) => onProgress?.(`Converting ${model.id} for this processor`, fraction),
    };
    if (model.task === 'tts') {
      const [synthesizer] = await Promise.all([
        this.engine.loadSynthesizer(model.family, options),
        this.phonemizer.warm(),
      ]);
      this.synthesizers.set(model.id, synthesizer);
    } else {
      const [recognizer, detectLanguage] = await Promise.all([
        this.engine.loadRecognizer(model.family, options),
        loadLanguageDetector(model.languages),
        this.decoder.warm(),
      ]);
      this.listeners.set(model.id, { recognizer, detectLanguage });
    }
  }

  synthesizer(model: Manifest): Synthesizer {
    return loaded(this.synthesizers, model);
  }

  listener(model: Manifest): Listener {
    return loaded(this.listeners, model);
  }

  async close(): Promise<void> {
    this.engine.close();
    await Promise.all([this.decoder.close(), this.phonemizer.close()]);
  }
}
