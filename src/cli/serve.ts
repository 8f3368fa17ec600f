import { logFatal, openLog } from '../app/log.js';
import { readSettings } from '../settings/index.js';
import { showProgress } from './progress.js';

/** For the last charges, once the time for requests is up. */
const CLOSING_SECONDS = 10;

function crash(error: unknown): never {
  logFatal(error);
  process.exit(1);
}

async function run(): Promise<void> {
  const stop = new AbortController();
  // A repeat changes nothing: under npm, one Ctrl-C arrives twice.
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      stop.abort();
    });
  }
  const settings = readSettings();
  const log = openLog(settings.logLevel);
  process.removeAllListeners('warning').on('warning', (err) => {
    log.warn({ err }, 'Node gave a warning');
  });
  stop.signal.addEventListener('abort', () => {
    const seconds = settings.shutdownDelaySeconds + settings.shutdownSeconds + CLOSING_SECONDS;
    setTimeout(() => crash(new Error(`The service had not stopped after ${seconds} s.`)), seconds * 1000).unref();
  });
  const onProgress = showProgress((line) => {
    log.info(line);
  });
  // Only now, so that an addon or a library that will not load is reported like any other failure.
  const { serve } = await import('../app/serve.js');
  await serve(settings, log, stop.signal, onProgress);
}

/** Without a terminal, all that this writes is JSON, since a program will read it. */
export async function serveUntilSignalled(): Promise<void> {
  if (process.stderr.isTTY) return run();
  process.on('uncaughtException', crash);
  await run().catch((error: unknown) => {
    logFatal(error);
    process.exitCode = 1;
  });
}
