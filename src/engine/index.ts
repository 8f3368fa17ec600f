import { type Devices, openDevices } from './devices.js';
import { EngineError, type Jobs } from './jobs.js';
import { asAnalyzer, asRecognizer, asSynthesizer } from './models.js';
import type { NativeModel } from './native.js';
import { Replicas } from './replicas.js';
import type {
  Analyzer,
  DeviceOptions,
  EngineDescription,
  LoadOptions,
  Recognizer,
  Synthesizer,
  Unloadable,
} from './types.js';

export { freeGpuBytes, surveyGpus } from './native.js';
export { EngineError };
export * from './types.js';

/** The models, and the devices and threads that run them. A process needs only one. */
export class Engine {
  /** How many jobs it takes to keep the devices busy. */
  readonly parallelism: number;
  readonly #devices: Devices;
  readonly #jobs: Jobs[];

  constructor(private readonly options: DeviceOptions = {}) {
    this.#devices = openDevices(options);
    this.#jobs = this.#devices.open.map(({ jobs }) => jobs);
    const each = this.#jobs.map(({ description }) => description);
    this.parallelism = each.reduce((sum, { threads, breadth }) => sum + threads * breadth, 0);
  }

  get description(): EngineDescription {
    const { open } = this.#devices;
    const lost = open.flatMap(({ gpu, jobs: { fault } }) =>
      fault ? [`GPU ${gpu} is lost until a restart: ${fault}.`] : [],
    );
    const declined = [...this.#devices.declined, ...lost];
    const gpus = open.flatMap(({ gpu, jobs }) => {
      const { name, heldBytes, limitBytes } = jobs.description;
      return gpu === undefined ? [] : [{ index: gpu, name, heldBytes, limitBytes }];
    });
    const { threads, instructionSet, arithmetic } = (this.#jobs[0] as Jobs).description;
    return { device: gpus.length > 0 ? 'cuda' : 'cpu', threads, instructionSet, arithmetic, gpus, declined };
  }

  async loadRecognizer(family: string, options: LoadOptions): Promise<Recognizer> {
    return asRecognizer(await this.#load('recognizer', family, options));
  }

  async loadAnalyzer(family: string, options: LoadOptions): Promise<Analyzer> {
    return asAnalyzer(await this.#load('analyzer', family, options));
  }

  async loadSynthesizer(family: string, options: LoadOptions): Promise<Synthesizer & Unloadable> {
    return asSynthesizer(await this.#load('synthesizer', family, options));
  }

  /** Fails every open job, stops the threads and frees the models. */
  close(): void {
    for (const jobs of this.#jobs) jobs.close();
  }

  async #load(kind: NativeModel['kind'], family: string, options: LoadOptions): Promise<Replicas> {
    const replicas = await Replicas.load(this.#jobs, family, options, this.options.unloadIdleSeconds);
    if (replicas.model.kind === kind) return replicas;
    replicas.unload();
    throw new EngineError(`a ${family} model is a ${replicas.model.kind}, not a ${kind}`);
  }
}
