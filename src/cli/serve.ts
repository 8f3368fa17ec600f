import { serve } from '../app/serve.js';
import { readSettings } from '../settings.js';
import { showProgress } from './progress.js';

export async function serveUntilSignalled(): Promise<void> {
  const stop = new AbortController();
  // A repeat changes nothing: under npm, one Ctrl-C arrives twice.
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      stop.abort();
    });
  }
  await serve(readSettings(), stop.signal, showProgress());
}
