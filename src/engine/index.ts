import { EngineError, Jobs } from './jobs.js';
import { asAnalyzer, asRecognizer, asSynthesizer } from './models.js';
import type { NativeModel } from './native.js';
import type { Analyzer, EngineDescription, LoadOptions, Recognizer, Synthesizer, Unloadable } from './types.js';

export { EngineError };
export * from './types.js';

/** The models and the threads that run them. A process needs only one. */
export class Engine {
  readonly description: EngineDescription;
  readonly #jobs: Jobs;

  /** `threads` defaults to the cores that the affinity mask and the cgroup's quota allow. */
  constructor({ threads }: { threads?: number | undefined } = {}) {
    this.#jobs = new Jobs(threads);
    this.description = this.#jobs.native.describe();
  }

  async loadRecognizer(family: string, options: LoadOptions): Promise<Recognizer> {
    return asRecognizer(this.#jobs, await this.#load('recognizer', family, options));
  }

  async loadAnalyzer(family: string, options: LoadOptions): Promise<Analyzer> {
    return asAnalyzer(this.#jobs, await this.#load('analyzer', family, options));
  }

  async loadSynthesizer(family: string, options: LoadOptions): Promise<Synthesizer & Unloadable> {
    const model = await this.#load('synthesizer', family, options);
    const unload = (): void => {
      this.#jobs.native.unload(model.handle);
    };
    return { ...asSynthesizer(this.#jobs, model), unload };
  }

  /** Fails every open job, stops the threads and frees the models. */
  close(): void {
    this.#jobs.close();
  }

  async #load(kind: NativeModel['kind'], family: string, options: LoadOptions): Promise<NativeModel> {
    const { directory, file = '', cacheDirectory, precision, signal, onProgress } = options;
    const submit = (id: number): void => {
      this.#jobs.native.load(id, family, { directory, file, cacheDirectory, exact: precision === 'fp32' });
    };
    const model = await this.#jobs.start<NativeModel>(submit, { signal, onProgress }).result;
    if (model.kind !== kind) throw new EngineError(`a ${family} model is a ${model.kind}, not a ${kind}`);
    return { ...model, family };
  }
}
