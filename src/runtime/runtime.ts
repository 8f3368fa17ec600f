import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { AudioDecoder } from '../audio/decoder.js';
import { Engine } from '../engine/index.js';
import type { Analyzer, LoadOptions, Recognizer, Synthesizer } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { Catalogue } from '../models/catalogue.js';
import { type InstallOptions, ModelLibrary } from '../models/library.js';
import type { Aid, Installable, Manifest } from '../models/manifest.js';
import { Supply } from '../models/supply.js';
import { PiperVoices } from '../piper/voices.js';
import type { ProgressListener } from '../progress.js';
import type { Settings } from '../settings/index.js';
import { Phonemizer, warmUp } from '../text/script.js';
import { KokoroVoices } from '../voices/kokoro.js';
import { Voices } from '../voices/voices.js';

const DECODERS = 4;
const PHONEMIZERS = 2;

export interface RuntimeOptions {
  /** Told how far a model that is first needed has been downloaded or converted. */
  onProgress?: ProgressListener;
  /** Told of a failure that a request went on without. */
  onFault?: (fault: unknown) => void;
}

/** What `speak` and `transcribe` run on: the engine, its loaded models and the child processes. */
export class Runtime {
  readonly catalogue: Catalogue;
  readonly decoder: AudioDecoder;
  readonly phonemizer: Phonemizer;
  readonly engine: Engine;
  readonly voices: Voices;
  readonly library: ModelLibrary;
  readonly supply: Supply;
  private readonly instances = new Map<string, Promise<unknown>>();

  constructor(
    readonly settings: Settings,
    readonly options: RuntimeOptions = {},
  ) {
    this.catalogue = new Catalogue(settings);
    this.engine = new Engine(settings);
    // A GPU leaves the cores free, and takes many of them to feed.
    const cores = this.engine.description.device === 'cuda' ? availableParallelism() : 0;
    const { rulesDirectory, clamd } = settings;
    this.decoder = new AudioDecoder({
      rulesDirectory,
      clamd,
      maxChildren: Math.max(DECODERS, Math.floor(cores * 0.75)),
    });
    this.phonemizer = new Phonemizer({ maxChildren: Math.max(PHONEMIZERS, Math.floor(cores / 4)) });
    this.library = new ModelLibrary(settings);
    this.supply = new Supply(this.library, this.catalogue.all);
    this.voices = new Voices(this.catalogue, [new KokoroVoices(this), new PiperVoices(this)]);
  }

  /** Downloads the model if it is missing, and makes it ready for requests. */
  async load(model: Manifest, options: InstallOptions = {}): Promise<void> {
    await this.supply.fetch(model, options);
    await (model.task === 'tts'
      ? Promise.all([this.synthesizer(model, options), warmUp(this.phonemizer)])
      : Promise.all([this.recognizer(model, options), this.decoder.warm()]));
  }

  /** Like the two below, it loads an installed model on first use, and answers 503 for one that is not installed. */
  synthesizer(model: Manifest, options?: InstallOptions): Promise<Synthesizer> {
    return this.instance(model, (settings) => this.engine.loadSynthesizer(model.family, settings), options);
  }

  recognizer(model: Manifest, options?: InstallOptions): Promise<Recognizer> {
    return this.instance(model, (settings) => this.engine.loadRecognizer(model.family, settings), options);
  }

  async analyzer(task: Aid['task']): Promise<Analyzer> {
    const aid = this.catalogue.aids.find((candidate) => candidate.task === task);
    if (!aid) throw new ServiceError('service_unavailable', `No model is configured for the task "${task}".`);
    return this.instance(aid, (settings) => this.engine.loadAnalyzer(aid.family, settings));
  }

  /** Whether a request could use the model now, or after a download that this runtime would make for it. */
  async has(model: Installable): Promise<boolean> {
    return this.instances.has(model.id) || (await this.library.isInstalled(model)) || this.supply.isDue(model);
  }

  /** The models that a request may name and expect an answer. */
  async offered(): Promise<Manifest[]> {
    const { models } = this.catalogue;
    const usable = await Promise.all(models.map(async (model) => model.default || this.has(model)));
    return models.filter((_, index) => usable[index]);
  }

  /** Makes a model's cache folder, and says where the engine finds the model. */
  async loadOptionsOf(model: Installable, { signal, onProgress }: InstallOptions = {}): Promise<LoadOptions> {
    const cacheDirectory = this.library.cacheDirectoryOf(model);
    await mkdir(cacheDirectory, { recursive: true }).catch((cause: unknown) => {
      throw new Error(`Could not make ${cacheDirectory}. Set SYRINX_CACHE_DIR to a writable folder.`, { cause });
    });
    return {
      directory: this.library.directoryOf(model),
      cacheDirectory,
      precision: this.settings.precision,
      signal,
      onProgress: (fraction) => onProgress?.(`Converting ${model.id} for this device`, fraction),
    };
  }

  async close(): Promise<void> {
    this.engine.close();
    await Promise.all([this.decoder.close(), this.phonemizer.close(), this.supply.close()]);
  }

  /** Callers share one load. One that fails is forgotten, so that the next request tries again. */
  private instance<T>(
    model: Installable,
    open: (settings: LoadOptions) => Promise<T>,
    options: InstallOptions = this.options,
  ): Promise<T> {
    const load = async () => {
      await this.supply.fetchIfDue(model, options);
      await this.library.requireInstalled(model);
      return open(await this.loadOptionsOf(model, options));
    };
    if (!this.instances.has(model.id)) {
      const loading = load();
      this.instances.set(model.id, loading);
      loading.catch(() => this.instances.delete(model.id));
    }
    return this.instances.get(model.id) as Promise<T>;
  }
}
