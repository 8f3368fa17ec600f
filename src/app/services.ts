import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import { Authenticator, REFRESH_MS } from '../accounts/authenticator.js';
import { Admission } from '../admission/admission.js';
import { createCapacity } from '../admission/capacity.js';
import { Limiter } from '../admission/limiter.js';
import { SharedKeeper } from '../admission/shared-keeper.js';
import { Backlog } from '../billing/backlog.js';
import { Ledger } from '../billing/ledger.js';
import { ClonedVoices } from '../cloning/cloned-voices.js';
import { Enroller } from '../cloning/enroller.js';
import { Archive } from '../history/archive.js';
import { removeExpired } from '../management/sessions.js';
import { repeat } from '../repeat.js';
import { Downloads } from '../runtime/downloads.js';
import type { Runtime } from '../runtime/runtime.js';
import { Connections } from '../server/connections.js';
import type { Services } from '../server/context.js';
import { Health } from '../server/health.js';
import { Metrics } from '../server/metrics.js';
import { sweepFiles } from '../store/files.js';
import type { Store } from '../store/store.js';
import { MINUTE_MS } from '../time.js';

const SAVE_COUNTS_MS = 2000;
const FIND_ENROLMENTS_MS = 500;
const BACKLOG_MS = 1000;
const RENEWALS_PER_LEASE = 3;

/** Joins the parts that routes use, and starts their upkeep. `close` waits for every charge and saves what is unsaved. */
export async function startServices(
  store: Store,
  runtime: Runtime,
  log: Logger,
): Promise<Services & { close: () => Promise<void> }> {
  const { settings } = runtime;
  const authenticator = new Authenticator(store, settings);
  const leaseMs = settings.reservationSeconds * 1000;
  const limiter = new Limiter(store, settings.cluster && new SharedKeeper(store, leaseMs));
  const ledger = new Ledger(store, settings);
  const backlog = new Backlog(log);
  const archive = new Archive(store, settings, log);
  const health = new Health(store, runtime, log);
  const requireReady = health.requireModels.bind(health);
  const admission = new Admission({
    authenticator,
    limiter,
    ledger,
    backlog,
    capacity: createCapacity(settings),
    requireReady,
  });
  const connections = new Connections();
  const metrics = new Metrics({
    load: () => admission.load(),
    gpus: () => runtime.engine.description.gpus,
    sockets: () => connections.size,
    isReady: () => health.isReady,
  });
  const enroller = new Enroller(store, runtime, log);
  runtime.voices.add(new ClonedVoices(store, runtime));
  await authenticator.refresh();

  // While the database is down, the same failure comes many times a second.
  const reported = new LRUCache<string, true>({ max: 100, ttl: MINUTE_MS });
  const report = (err: unknown) => {
    if (reported.has(String(err))) return;
    reported.set(String(err), true);
    log.error({ err }, 'upkeep failed');
  };
  const closing = new AbortController();
  const enrolWhenReady = async () => {
    if (health.phase === 'serving') await enroller.enrolWaiting(closing.signal);
  };
  const stops = [
    repeat(REFRESH_MS, () => authenticator.refresh(), report),
    repeat(SAVE_COUNTS_MS, () => limiter.save(), report),
    repeat(leaseMs / RENEWALS_PER_LEASE, () => limiter.renew(), report),
    repeat(leaseMs / RENEWALS_PER_LEASE, () => ledger.renew(), report),
    repeat(BACKLOG_MS, () => backlog.workOff(), report),
    repeat(MINUTE_MS, () => archive.sweep(), report),
    repeat(10 * MINUTE_MS, () => removeExpired(store), report),
    repeat(FIND_ENROLMENTS_MS, enrolWhenReady, report),
    repeat(MINUTE_MS, () => sweepFiles(store, settings, closing.signal), report),
  ];

  async function close(): Promise<void> {
    closing.abort();
    await admission.drain();
    await Promise.all([archive.close(), health.close(), ...stops.map((stop) => stop())]);
    await Promise.all([limiter.save().catch(report), backlog.close().catch(report)]);
  }
  return {
    runtime,
    store,
    admission,
    authenticator,
    archive,
    downloads: new Downloads(runtime.library, closing.signal),
    connections,
    log,
    health,
    metrics,
    close,
  };
}
