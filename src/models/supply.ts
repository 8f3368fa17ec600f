import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { InstallOptions, ModelLibrary } from './library.js';
import type { Installable } from './manifest.js';

/** A folder that cannot be written to fails the download too, and that says why. */
const ignore = () => undefined;

/**
 * Decides which models are downloaded unasked: the required ones, and in a folder that Syrinx began itself, each
 * optional one until a try succeeds or fails. So a folder that was filled elsewhere never causes a request for what it
 * lacks, and neither does a model that a firewall keeps out.
 */
export class Supply {
  readonly #fetches = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();
  readonly #optional: Installable[];
  #holdsModels = false;

  constructor(
    private readonly library: ModelLibrary,
    private readonly models: Installable[],
  ) {
    this.#optional = models.filter(({ install }) => install === 'setup');
  }

  async isDue(model: Installable): Promise<boolean> {
    if (model.install === 'request' || (await this.library.isInstalled(model))) return false;
    return model.install === 'required' || existsSync(this.#markOf(model)) || this.#isFolderNew();
  }

  /** Downloads what the model lacks, due or not. Callers share one download, which has the first one's options. */
  fetch(model: Installable, options: InstallOptions = {}): Promise<void> {
    const fetching =
      this.#fetches.get(model.id) ?? this.#fetch(model, options).finally(() => this.#fetches.delete(model.id));
    this.#fetches.set(model.id, fetching);
    return fetching;
  }

  async fetchIfDue(model: Installable, options?: InstallOptions): Promise<void> {
    if (await this.isDue(model)) await this.fetch(model, options);
  }

  async fetchRequired(options: InstallOptions): Promise<void> {
    for (const model of this.models) if (model.install === 'required') await this.fetch(model, options);
  }

  /** Fetches the optional models that are due, and tells `onFault` of each that is still missing. It never rejects. */
  async fetchOptional(options: InstallOptions, onFault: (fault: Error) => void): Promise<void> {
    for (const model of this.#optional) {
      try {
        await this.fetchIfDue(model, options);
        await this.library.requireInstalled(model);
      } catch (fault) {
        if (this.#closing.signal.aborted || options.signal?.aborted) return;
        onFault(fault as Error);
      }
    }
  }

  /** Stops the downloads. They stay due, and resume where they were. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#fetches.values());
  }

  async #fetch(model: Installable, options: InstallOptions): Promise<void> {
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
    if (await this.library.isInstalled(model)) return;
    signal.throwIfAborted();
    if (await this.#isFolderNew()) await Promise.all(this.#optional.map((each) => this.#mark(each).catch(ignore)));
    try {
      await this.library.install(model, { ...options, signal });
    } finally {
      if (!signal.aborted) await rm(this.#markOf(model)).catch(ignore);
    }
  }

  async #isFolderNew(): Promise<boolean> {
    for (const model of this.models) this.#holdsModels ||= await this.library.isInstalled(model);
    return !this.#holdsModels;
  }

  #markOf(model: Installable): string {
    return join(this.library.directoryOf(model), '.due');
  }

  async #mark(model: Installable): Promise<void> {
    await mkdir(this.library.directoryOf(model), { recursive: true });
    await writeFile(this.#markOf(model), '');
  }
}
