/** Other jobs may keep coming, so one that is too large cannot count on ever being alone. */
const MOST_ATTEMPTS = 5;

export interface Entrant {
  /** Whether it may be kept behind the jobs that already wait. */
  patient: boolean;
  submit: () => void;
}

/** Which jobs a device has memory for. All of them, until one finds it full. Then they take turns. */
export class Room {
  readonly #running = new Set<Entrant>();
  readonly #attempts = new WeakMap<Entrant, number>();
  #waiting: Entrant[] = [];
  /** How many ran when memory last ran out. It holds only while some wait. */
  #capacity = 0;
  /** The job that has had the device to itself since it was submitted. */
  #sole: Entrant | undefined;

  enter(job: Entrant): void {
    if (job.patient && this.#waiting.length > 0) this.#waiting.push(job);
    else this.#submit(job);
  }

  /** Whether a job that ran out of memory might fit when there are fewer. */
  mayRetry(job: Entrant): boolean {
    return job !== this.#sole && (this.#attempts.get(job) ?? 0) < MOST_ATTEMPTS;
  }

  retry(job: Entrant): void {
    this.#running.delete(job);
    this.#capacity = Math.max(this.#running.size, 1);
    if (job.patient) this.#waiting.push(job);
    else this.#waiting.unshift(job);
    this.#admit();
  }

  leave(job: Entrant): void {
    if (!this.#running.delete(job)) this.#waiting = this.#waiting.filter((other) => other !== job);
    this.#admit();
  }

  /** Those that wait are never submitted. */
  close(): void {
    this.#waiting = [];
  }

  #admit(): void {
    while (this.#running.size < this.#capacity) {
      const next = this.#waiting.shift();
      if (!next) return;
      this.#submit(next);
    }
  }

  #submit(job: Entrant): void {
    this.#sole = this.#running.size === 0 ? job : undefined;
    this.#running.add(job);
    this.#attempts.set(job, (this.#attempts.get(job) ?? 0) + 1);
    job.submit();
  }
}
