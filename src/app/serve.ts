import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { listenForMetrics } from '../adapters/native/metrics.js';
import { listenForWyoming } from '../adapters/wyoming/server.js';
import { issueOwnerKeyOnce, issueSetUpLink, manageAsOwner } from '../management/owner.js';
import type { ProgressListener } from '../progress.js';
import { Runtime } from '../runtime/runtime.js';
import { type Endpoint, listen, type Listener } from '../server/listener.js';
import type { Settings } from '../settings/index.js';
import { checkBucket } from '../store/files.js';
import { openStore, type Store } from '../store/store.js';
import { loadDetectorOf } from '../transcription/transcribe.js';
import { createApp } from './app.js';
import { startServices } from './services.js';
import { offerSetUp, welcomeOwner } from './welcome.js';

/** TLS has the main port, unless it has been given one of its own. */
function endpointsOf({
  host,
  port,
  tls,
  shutdownSeconds: graceSeconds,
  stallSeconds,
}: Settings): [Endpoint, Endpoint?] {
  const main = { host, port, graceSeconds, stallSeconds, names: 'SYRINX_HOST or SYRINX_PORT' };
  if (tls?.port === undefined) return [{ ...main, tls }];
  return [main, { ...main, tls, port: tls.port, names: 'SYRINX_HOST or SYRINX_TLS_PORT' }];
}

/** A line as each step begins and ends, since a terminal has room for only one bar. */
function logSteps(log: Logger): ProgressListener {
  let current: string | undefined;
  return (step, fraction) => {
    if (step !== current || fraction === 1) log.info(fraction === 1 ? `${step}: done` : step);
    current = step;
  };
}

/** Runs the service until `stop` aborts. It listens at once, and takes speech work when its models are loaded. */
export async function serve(
  settings: Settings,
  log: Logger,
  stop: AbortSignal,
  onProgress: ProgressListener,
): Promise<void> {
  const onFault = (err: unknown) => {
    log.warn({ err }, 'a model is unavailable, so the features that need it are skipped');
  };
  const runtime = new Runtime(settings, { onFault });

  let store: Store | undefined;
  let services: Awaited<ReturnType<typeof startServices>> | undefined;
  let metrics: Listener | undefined;
  const listeners: Listener[] = [];
  const started = (listener: Listener) => {
    listeners.push(listener);
    return listener.url;
  };
  try {
    store = await openStore(settings);
    await checkBucket(store, settings);
    const owner = await manageAsOwner(store, settings, 'service');
    services = await startServices(store, runtime, log);
    const handle = createApp(services).callback();
    const [main, secure] = endpointsOf(settings);
    const url = started(await listen(handle, main));
    const tls_url = secure && started(await listen(handle, secure));
    metrics = settings.metrics && (await listenForMetrics(services, settings.metrics));
    await issueOwnerKeyOnce(owner, (key) => welcomeOwner(key, url, settings.dataDirectory, log));
    await offerSetUp(await issueSetUpLink(owner, settings.publicUrl ?? tls_url ?? url), settings.dataDirectory, log);
    const wyoming_url = settings.wyoming && started(await listenForWyoming(services, settings.wyoming));
    const history = { days: settings.history.days, max_bytes: settings.history.maxBytes };
    log.info({ url, tls_url, wyoming_url, metrics_url: metrics?.url, history }, 'listening');

    await runtime.supply.fetchRequired({ signal: stop, onProgress });
    // Only the requests that need an optional model wait for it.
    void runtime.supply.fetchOptional({ signal: stop, onProgress: logSteps(log) }, onFault);
    for (const model of runtime.catalogue.models) {
      if (model.default) await Promise.all([runtime.load(model, { signal: stop, onProgress }), loadDetectorOf(model)]);
    }
    const scanners = await runtime.decoder.scanners();
    if (scanners.some(({ ok }) => !ok)) log.warn({ scanners }, 'a scanner is down, so uploads get 503');
    services.health.phase = 'serving';
    log.info({ url, ...runtime.engine.description, scanners }, 'ready');
    if (!stop.aborted) await once(stop, 'abort');
    services.health.phase = 'leaving';
    log.info('stopping');
    await sleep(settings.shutdownDelaySeconds * 1000);
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    if (services) services.health.phase = 'stopping';
    const listenersClosed = Promise.all(listeners.map((listener) => listener.close()));
    await services?.connections.close(settings.shutdownSeconds, listenersClosed);
    await services?.close();
    await Promise.all([runtime.close(), store?.destroy(), metrics?.close()]);
  }
  log.info('stopped');
}
