import { once } from 'node:events';
import pino from 'pino';
import { listenForWyoming } from '../adapters/wyoming/server.js';
import { ServiceError } from '../errors.js';
import { issueOwnerKeyOnce, manageAsOwner } from '../management/owner.js';
import type { ProgressListener } from '../progress.js';
import { Runtime } from '../runtime/runtime.js';
import { listen, type Listener } from '../server/listener.js';
import type { Settings } from '../settings.js';
import { openStore, type Store } from '../store/store.js';
import { createApp } from './app.js';
import { startServices } from './services.js';
import { welcomeOwner } from './welcome.js';

/** Runs the service until `stop` aborts. It listens at once, and takes speech work when its models are loaded. */
export async function serve(settings: Settings, stop: AbortSignal, onProgress: ProgressListener): Promise<void> {
  const log = pino(
    { level: settings.logLevel, base: null, timestamp: pino.stdTimeFunctions.isoTime },
    // A slow reader of the log must not hold up requests.
    pino.destination({ sync: false }),
  );
  const onFault = (err: unknown) => {
    log.warn({ err }, 'a model is unavailable, so the features that need it are skipped');
  };
  const runtime = new Runtime(settings, { onFault });
  let ready = false;
  const requireReady = () => {
    if (!ready)
      throw new ServiceError('service_unavailable', 'The service is loading its models.', { retryAfterSeconds: 2 });
  };

  let store: Store | undefined;
  let services: Awaited<ReturnType<typeof startServices>> | undefined;
  const listeners: Listener[] = [];
  const started = (listener: Listener) => {
    listeners.push(listener);
    return listener.url;
  };
  try {
    store = await openStore(settings.dataDirectory);
    const owner = await manageAsOwner(store, settings, 'service');
    services = await startServices(store, runtime, log, requireReady);
    const handle = createApp(services).callback();
    // TLS has the main port, unless it has been given one of its own.
    const ownTls = settings.tls?.port === undefined ? undefined : settings.tls;
    const url = started(await listen(handle, settings, ownTls ? undefined : settings.tls));
    const tls_url = ownTls && started(await listen(handle, settings, ownTls));
    await issueOwnerKeyOnce(owner, (key) => welcomeOwner(key, url, settings.dataDirectory));
    const wyoming_url = settings.wyoming && started(await listenForWyoming(services, settings.wyoming));
    log.info(
      { url, tls_url, wyoming_url, history: { days: settings.history.days, max_bytes: settings.history.maxBytes } },
      'listening',
    );

    await runtime.library.setUp(runtime.catalogue.all, { signal: stop, onProgress }, onFault);
    for (const model of runtime.catalogue.models) {
      if (model.default) await runtime.load(model, { signal: stop, onProgress });
    }
    const scanners = await runtime.decoder.scanners();
    if (scanners.some(({ ok }) => !ok)) log.warn({ scanners }, 'a scanner is down, so uploads get 503');
    ready = true;
    log.info({ url, ...runtime.engine.description, scanners }, 'ready');
    if (!stop.aborted) await once(stop, 'abort');
    log.info('stopping');
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    const listenersClosed = Promise.all(listeners.map((listener) => listener.close()));
    await services?.connections.close(settings.shutdownSeconds, listenersClosed);
    await services?.close();
    await Promise.all([runtime.close(), store?.destroy()]);
  }
}
