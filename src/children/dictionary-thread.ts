import { Tinypool } from 'tinypool';

/** Dictionaries take some 150 MB, and under a second to load again. */
const IDLE_MS = 10 * 60_000;

/**
 * Runs a module's default export on a thread of its own. The thread starts with the first job, leaves when it has long
 * been idle, and keeps the process alive only while it works.
 */
export class DictionaryThread<Job, Result> {
  #pool: Tinypool | undefined;

  constructor(private readonly module: URL) {}

  run(job: Job): Promise<Result> {
    const filename = this.module.href;
    this.#pool ??= new Tinypool({ filename, minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS, execArgv: [] });
    return this.#pool.run(job) as Promise<Result>;
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }
}
