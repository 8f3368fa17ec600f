import { once } from 'node:events';
import pino from 'pino';
import { Authenticator } from '../accounts/authenticator.js';
import { issueOwnerKeyOnce } from '../accounts/owner.js';
import { Admission } from '../admission/admission.js';
import type { ProgressListener } from '../progress.js';
import type { Settings } from '../settings.js';
import { Runtime } from '../speech/runtime.js';
import { openStore } from '../store/store.js';
import { createApp } from './app.js';
import { type HttpListener, listen } from './listener.js';
import { welcomeOwner } from './welcome.js';

/** Runs the service until `stop` aborts. It listens at once, and takes speech work when its models are loaded. */
export async function serve(settings: Settings, stop: AbortSignal, onProgress: ProgressListener): Promise<void> {
  const log = pino(
    { level: settings.logLevel, base: null, timestamp: pino.stdTimeFunctions.isoTime },
    // A slow reader of the log must not hold up requests.
    pino.destination({ sync: false }),
  );
  const store = await openStore(settings.dataDirectory);
  const runtime = new Runtime(settings);
  let ready = false;
  const app = createApp({
    runtime,
    admission: new Admission(settings),
    authenticator: new Authenticator(store),
    log,
    isReady: () => ready,
  });

  let listener: HttpListener | undefined;
  try {
    listener = await listen(app.callback(), settings);
    const { url } = listener;
    await issueOwnerKeyOnce(store, (key) => welcomeOwner(key, url, settings.dataDirectory));
    log.info({ url }, 'listening');

    for (const model of runtime.catalogue.models) {
      if (model.default) await runtime.load(model, { signal: stop, onProgress });
    }
    ready = true;
    log.info({ url, ...runtime.engine.description }, 'ready');
    if (!stop.aborted) await once(stop, 'abort');
    log.info('stopping');
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    await listener?.close();
    await Promise.all([runtime.close(), store.destroy()]);
  }
}
