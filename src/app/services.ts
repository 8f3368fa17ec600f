import type { Logger } from 'pino';
import { Authenticator, REFRESH_MS } from '../accounts/authenticator.js';
import { Admission } from '../admission/admission.js';
import { createCapacity } from '../admission/capacity.js';
import { Limiter } from '../admission/limiter.js';
import { Ledger } from '../billing/ledger.js';
import { ClonedVoices } from '../cloning/cloned-voices.js';
import { Enroller } from '../cloning/enroller.js';
import { Archive } from '../history/archive.js';
import { repeat } from '../repeat.js';
import type { Runtime } from '../runtime/runtime.js';
import { Connections } from '../server/connections.js';
import type { Services } from '../server/context.js';
import type { Store } from '../store/store.js';
import { MINUTE_MS } from '../time.js';

const SAVE_COUNTS_MS = 2000;
const FIND_ENROLMENTS_MS = 500;
const RENEWALS_PER_RESERVATION = 3;

/** Joins the parts that routes use, and starts their upkeep. `close` waits for every charge and saves what is unsaved. */
export async function startServices(
  store: Store,
  runtime: Runtime,
  log: Logger,
  requireReady: () => void,
): Promise<Services & { close: () => Promise<void> }> {
  const { settings } = runtime;
  const authenticator = new Authenticator(store, settings);
  const limiter = new Limiter(store);
  const ledger = new Ledger(store, settings);
  const archive = new Archive(store, settings, log);
  const admission = new Admission({ authenticator, limiter, ledger, capacity: createCapacity(settings), requireReady });
  const enroller = new Enroller(store, runtime, log);
  runtime.voices.add(new ClonedVoices(store, runtime));
  await authenticator.refresh();

  const report = (err: unknown) => {
    log.error({ err }, 'upkeep failed');
  };
  const closing = new AbortController();
  const orphanRemoval = Promise.all([
    archive.removeOrphans(closing.signal).catch(report),
    enroller.removeOrphans().catch(report),
  ]);
  const enrolWhenReady = async () => {
    try {
      requireReady();
    } catch {
      return;
    }
    await enroller.enrolWaiting(closing.signal);
  };
  const stops = [
    repeat(REFRESH_MS, () => authenticator.refresh(), report),
    repeat(SAVE_COUNTS_MS, () => limiter.save(), report),
    repeat((settings.reservationSeconds * 1000) / RENEWALS_PER_RESERVATION, () => ledger.renew(), report),
    repeat(MINUTE_MS, () => archive.sweep(), report),
    repeat(FIND_ENROLMENTS_MS, enrolWhenReady, report),
    repeat(10 * MINUTE_MS, () => enroller.removeOrphans(), report),
  ];

  async function close(): Promise<void> {
    closing.abort();
    await admission.drain();
    await Promise.all([orphanRemoval, archive.drain(), ...stops.map((stop) => stop())]);
    await limiter.save().catch(report);
  }
  return {
    runtime,
    store,
    admission,
    authenticator,
    archive,
    connections: new Connections(),
    log,
    requireReady,
    close,
  };
}
