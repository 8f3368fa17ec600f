import { once } from 'node:events';
import pino from 'pino';
import { ServiceError } from '../errors.js';
import { issueOwnerKeyOnce, manageAsOwner } from '../management/owner.js';
import type { ProgressListener } from '../progress.js';
import type { Settings } from '../settings.js';
import { Runtime } from '../speech/runtime.js';
import { openStore, type Store } from '../store/store.js';
import { createApp } from './app.js';
import { type HttpListener, listen } from './listener.js';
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
  let listener: HttpListener | undefined;
  try {
    store = await openStore(settings.dataDirectory);
    const owner = await manageAsOwner(store, settings, 'service');
    services = await startServices(store, runtime, log, requireReady);
    listener = await listen(createApp(services).callback(), settings);
    const { url } = listener;
    await issueOwnerKeyOnce(owner, (key) => welcomeOwner(key, url, settings.dataDirectory));
    log.info({ url, history: { days: settings.history.days, max_bytes: settings.history.maxBytes } }, 'listening');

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
    await listener?.close();
    await services?.close();
    await Promise.all([runtime.close(), store?.destroy()]);
  }
}
