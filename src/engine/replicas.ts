import { EngineError, type Job, type JobHandlers, type Jobs } from './jobs.js';
import type { NativeEngine, NativeModel } from './native.js';
import type { LoadOptions } from './types.js';

interface Replica {
  jobs: Jobs;
  model: NativeModel;
}

type Submit = (native: NativeEngine, id: number, handle: number) => void;

/** A GPU that is lost fails its jobs at once, so it would always have the fewest. If all are lost, jobs fail with why. */
function working<Each extends { jobs: Jobs }>(all: readonly Each[]): readonly Each[] {
  const sound = all.filter(({ jobs }) => jobs.fault === undefined);
  return sound.length > 0 ? sound : all;
}

/** One device after another, so that the first converts the weights and the rest find them in the cache. */
async function loadEach(devices: readonly Jobs[], family: string, options: LoadOptions): Promise<Replica[]> {
  const { directory, file = '', cacheDirectory, precision, signal, onProgress } = options;
  const replicas: Replica[] = [];
  try {
    for (const { jobs } of working(devices.map((jobs) => ({ jobs })))) {
      const submit = (id: number): void => {
        jobs.native.load(id, family, { directory, file, cacheDirectory, exact: precision === 'fp32' });
      };
      replicas.push({ jobs, model: await jobs.start<NativeModel>(submit, { signal, onProgress }).result });
    }
    return replicas;
  } catch (error) {
    unloadEach(replicas);
    throw error;
  }
}

function unloadEach(replicas: readonly Replica[]): void {
  for (const { jobs, model } of replicas) jobs.native.unload(model.handle);
}

/** A model on every device. Its jobs go to the one with the fewest. When idle it may leave them, until the next job. */
export class Replicas {
  #loaded: Replica[];
  #returning: Promise<void> | undefined;
  #retired = false;
  #openJobs = 0;
  #idleTimer: NodeJS.Timeout | undefined;
  /** The seconds that the smallest and the largest input took, when it was last loaded. */
  #lastPace = [0, 0] as [number, number];

  private constructor(
    readonly model: NativeModel & { family: string },
    loaded: Replica[],
    private readonly reload: () => Promise<Replica[]>,
    private readonly idleSeconds: number | undefined,
  ) {
    this.#loaded = loaded;
    this.#watchForIdleness();
  }

  static async load(devices: readonly Jobs[], family: string, options: LoadOptions, idleSeconds?: number) {
    const loaded = await loadEach(devices, family, options);
    const reload = () => loadEach(devices, family, { ...options, signal: undefined, onProgress: undefined });
    return new Replicas({ ...(loaded[0] as Replica).model, family }, loaded, reload, idleSeconds);
  }

  start<Result>(submit: Submit, handlers: JobHandlers): Job<Result> {
    const job =
      this.#loaded.length > 0 ? this.#startNow<Result>(submit, handlers) : this.#startLater<Result>(submit, handlers);
    this.#openJobs++;
    const end = (): void => {
      this.#openJobs--;
      this.#watchForIdleness();
    };
    job.result.then(end, end);
    return job;
  }

  /** How long an input of this size would keep all the devices busy. */
  estimateSeconds(size: number): number {
    if (this.#loaded.length === 0) {
      const [least, most] = this.#lastPace;
      return least + ((most - least) * size) / this.model.largestSize;
    }
    const rates = working(this.#loaded).map(({ jobs, model }) => 1 / jobs.native.estimate(model.handle, size));
    return 1 / rates.reduce((sum, rate) => sum + rate);
  }

  /** Frees the model for good, once the jobs under way have ended. */
  unload(): void {
    this.#retired = true;
    clearTimeout(this.#idleTimer);
    unloadEach(this.#loaded.splice(0));
  }

  #startNow<Result>(submit: Submit, handlers: JobHandlers): Job<Result> {
    const { jobs, model } = working(this.#loaded).reduce((best, other) =>
      other.jobs.count < best.jobs.count ? other : best,
    );
    return jobs.start<Result>((id) => {
      submit(jobs.native, id, model.handle);
    }, handlers);
  }

  #startLater<Result>(submit: Submit, handlers: JobHandlers): Job<Result> {
    let job: Job<Result> | undefined;
    let abandoned = false;
    const result = this.#bringBack().then(() => {
      job = this.#startNow<Result>(submit, handlers);
      if (abandoned) job.abandon();
      return job.result;
    });
    const abandon = (): void => {
      abandoned = true;
      job?.abandon();
    };
    return { result, acknowledge: (samples) => job?.acknowledge(samples), abandon };
  }

  #bringBack(): Promise<void> {
    const load = async (): Promise<void> => {
      if (!this.#retired) this.#loaded = await this.reload();
      if (!this.#retired) return;
      this.unload();
      throw new EngineError('there is no such model any more');
    };
    return (this.#returning ??= load().finally(() => (this.#returning = undefined)));
  }

  #watchForIdleness(): void {
    if (this.idleSeconds === undefined || this.#retired) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => {
      if (this.#openJobs > 0 || this.#loaded.some(({ jobs }) => jobs.isClosed)) return;
      this.#lastPace = [this.estimateSeconds(0), this.estimateSeconds(this.model.largestSize)];
      unloadEach(this.#loaded.splice(0));
    }, this.idleSeconds * 1000).unref();
  }
}
