import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { RECOGNITION_RATE } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { repeat } from '../repeat.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Store } from '../store/store.js';

/** While `leaving`, it asks load balancers for no more work, but takes what they still send. */
export type Phase = 'loading' | 'serving' | 'leaving' | 'stopping';

type Part = 'database' | 'engine';

const PROBE_MS = 500;
const DATABASE_PATIENCE_MS = 3000;

const LOADING = 'The service is loading its models.';
const SHUTTING_DOWN = 'The service is shutting down.';
const TROUBLE_BY_PART = {
  database: 'The database cannot be read or written.',
  engine: 'The speech engine is failing.',
};

function refuseFor(...reasons: (string | false)[]): void {
  const message = reasons.filter(Boolean).join(' ');
  if (message) throw new ServiceError('service_unavailable', message, { retryAfterSeconds: 2 });
}

/** Two changes that cancel out, since SQLite does not write a row that stays the same. */
function writeTo(store: Store): Promise<void> {
  return store.transaction().execute(async (transaction) => {
    for (const step of [1, -1]) {
      await transaction
        .updateTable('service')
        .set((row) => ({ revision: row('revision', '+', step) }))
        .execute();
    }
  });
}

/**
 * Whether the service can do its work. Probes run in the background, so an answer never waits for what it is about.
 * An idle service only reads its database. Writes and the engine are tried after a request has failed.
 */
export class Health {
  phase: Phase = 'loading';
  private readonly failing = new Set<Part>();
  private readonly doubted = new Set<Part>();
  private readonly stops: (() => Promise<void>)[];

  constructor(
    private readonly store: Store,
    private readonly runtime: Runtime,
    private readonly log: Logger,
  ) {
    this.stops = [
      this.watch('database', (isInDoubt) => this.probeDatabase(isInDoubt)),
      this.watch('engine', (isInDoubt) => this.probeEngine(isInDoubt)),
    ];
  }

  get isReady(): boolean {
    return this.phase === 'serving' && this.failing.size === 0;
  }

  get isShuttingDown(): boolean {
    return this.phase === 'leaving' || this.phase === 'stopping';
  }

  /** Says why no work should be sent here. A full queue is no reason: the others' queues would only fill too. */
  requireReady(): void {
    const troubles = [...this.failing].map((part) => TROUBLE_BY_PART[part]);
    refuseFor(this.phase === 'loading' && LOADING, this.isShuttingDown && SHUTTING_DOWN, ...troubles);
  }

  /** Fails only for what a restart may cure. After some faults, a GPU is of no more use to the process. */
  requireLive(): void {
    refuseFor(this.failing.has('engine') && TROUBLE_BY_PART.engine);
  }

  requireModels(): void {
    refuseFor(this.phase === 'loading' && LOADING);
  }

  requireOpen(): void {
    refuseFor(this.phase === 'stopping' && SHUTTING_DOWN);
  }

  /** For a request that failed through no fault of its own. */
  doubt(code: string): void {
    this.doubted.add(code === 'endpoint_unavailable' ? 'engine' : 'database');
  }

  async close(): Promise<void> {
    await Promise.all(this.stops.map((stop) => stop()));
  }

  private watch(part: Part, probe: (isInDoubt: boolean) => Promise<void>): () => Promise<void> {
    const check = async () => {
      await probe(this.doubted.delete(part) || this.failing.has(part));
      if (this.failing.delete(part)) this.log.info(`the ${part} works again`);
    };
    return repeat(PROBE_MS, check, (err) => {
      if (!this.failing.has(part)) this.log.error({ err }, `the ${part} is failing, so the service is not ready`);
      this.failing.add(part);
    });
  }

  private async probeDatabase(isInDoubt: boolean): Promise<void> {
    const probe = isInDoubt ? writeTo(this.store) : this.store.selectFrom('service').select('revision').execute();
    const isSilent = await Promise.race([probe.then(() => false), sleep(DATABASE_PATIENCE_MS, true, { ref: false })]);
    if (isSilent) throw new Error(`The database gave no answer in ${DATABASE_PATIENCE_MS} ms.`);
  }

  private async probeEngine(isInDoubt: boolean): Promise<void> {
    if (!isInDoubt || this.phase !== 'serving') return;
    const recognizer = await this.runtime.recognizer(this.runtime.catalogue.choose('stt'));
    await recognizer.recognize(new Float32Array(RECOGNITION_RATE / 2), { urgency: 'live' });
  }
}
