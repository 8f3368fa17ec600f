import { Child, ChildError, type Program } from './child.js';
import type { Message } from './messages.js';

export interface JobOptions {
  signal?: AbortSignal;
  /** Long jobs take at most half of the children, so that short ones never wait behind them. */
  long?: boolean;
}

interface Job extends JobOptions {
  request: Message;
  resolve: (reply: Message) => void;
  reject: (error: unknown) => void;
  child?: Child;
}

/** Most jobs end sooner than a child starts. So wait this long before adding one, or killing one whose caller left. */
const PATIENCE_MS = 25;
const SPARE_CHILD_IDLE_MS = 30_000;

/** Runs jobs in a few long-lived children of one program. They start on demand, and one stays warm. */
export class ChildPool {
  readonly #program: Program;
  readonly #maxChildren: number;
  readonly #children = new Set<Child>();
  /** The last is used first, so that spare ones fall out of use. */
  readonly #idle = new Map<Child, NodeJS.Timeout>();
  readonly #waiting = new Set<Job>();
  #longJobs = 0;
  #starting?: Promise<void>;
  #growthTimer?: NodeJS.Timeout;
  #closed = false;

  constructor(program: Program, maxChildren: number) {
    this.#program = program;
    this.#maxChildren = maxChildren;
  }

  /** Rejects with a ChildError, or with the signal's reason. */
  async run(request: Message, options: JobOptions = {}): Promise<Message> {
    const { signal } = options;
    signal?.throwIfAborted();
    if (this.#closed) throw closedError();
    let onAbort!: () => void;
    try {
      return await new Promise((resolve, reject) => {
        const job: Job = { ...options, request, resolve, reject };
        onAbort = () => {
          this.#abandon(job);
        };
        signal?.addEventListener('abort', onAbort);
        this.#waiting.add(job);
        this.#dispatch();
      });
    } finally {
      signal?.removeEventListener('abort', onAbort);
    }
  }

  /** Fails the open jobs, and waits until every child has gone. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#growthTimer);
    this.#failWaiting(closedError());
    for (const child of this.#children) child.kill('the service is closing');
    await Promise.all([...this.#children].map((child) => child.ended));
  }

  #dispatch(): void {
    for (let job = this.#nextJob(); job; job = this.#nextJob()) {
      const child = [...this.#idle.keys()].findLast((candidate) => candidate.alive);
      if (!child) {
        this.#grow();
        return;
      }
      this.#leaveIdle(child);
      this.#waiting.delete(job);
      void this.#work(job, child);
    }
    clearTimeout(this.#growthTimer);
    this.#growthTimer = undefined;
  }

  #nextJob(): Job | undefined {
    const roomForLong = this.#longJobs < this.#maxChildren / 2;
    for (const job of this.#waiting) if (!job.long || roomForLong) return job;
    return undefined;
  }

  async #work(job: Job, child: Child): Promise<void> {
    job.child = child;
    if (job.long) this.#longJobs++;
    await child.ask(job.request).then(job.resolve, (error: unknown) => {
      job.reject(this.#closed ? closedError() : error);
    });
    job.child = undefined;
    if (job.long) this.#longJobs--;
    this.#release(child);
  }

  #abandon(job: Job): void {
    job.reject(job.signal?.reason);
    if (this.#waiting.delete(job)) return;
    setTimeout(() => job.child?.kill('its caller left'), PATIENCE_MS).unref();
  }

  #grow(): void {
    if (this.#starting || this.#children.size >= this.#maxChildren) return;
    if (this.#children.size === 0) this.#start();
    else this.#growthTimer ??= setTimeout(this.#start.bind(this), PATIENCE_MS);
  }

  #start(): void {
    clearTimeout(this.#growthTimer);
    this.#growthTimer = undefined;
    this.#starting ??= this.#addChild().then(
      (child) => {
        this.#starting = undefined;
        this.#release(child);
      },
      (error: unknown) => {
        this.#starting = undefined;
        if (this.#children.size === 0) this.#failWaiting(error);
      },
    );
  }

  async #addChild(): Promise<Child> {
    const child = new Child(this.#program);
    this.#children.add(child);
    try {
      await child.ready;
    } catch (error) {
      this.#children.delete(child);
      throw error;
    }
    void child.ended.then(() => {
      this.#children.delete(child);
      this.#leaveIdle(child);
      if (this.#closed) return;
      if (this.#children.size === 0) this.#start();
      else this.#dispatch();
    });
    return child;
  }

  #release(child: Child): void {
    if (child.alive) {
      const retire = () => {
        if ([...this.#idle.keys()].some((other) => other !== child && other.alive)) child.kill('it was spare');
      };
      this.#idle.set(child, setTimeout(retire, SPARE_CHILD_IDLE_MS).unref());
    }
    this.#dispatch();
  }

  #leaveIdle(child: Child): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }

  #failWaiting(error: unknown): void {
    for (const job of this.#waiting) job.reject(error);
    this.#waiting.clear();
  }
}

function closedError(): ChildError {
  return new ChildError('unavailable', 'The child processes have been closed.');
}
