import { openLocalRuntime } from '../embedded/local.js';
import { syrinxOn } from '../embedded/syrinx.js';
import type { Syrinx } from '../embedded/types.js';
import type { Runtime } from '../runtime/runtime.js';
import { readSettings } from '../settings/index.js';
import { showProgress } from './progress.js';

/** Runs speech work in this process, with no server or key. */
export async function runLocally(work: (syrinx: Syrinx, runtime: Runtime) => Promise<void>): Promise<void> {
  const onFault = (fault: unknown) => {
    console.error((fault as Error).message);
  };
  const runtime = openLocalRuntime(readSettings(), { onProgress: showProgress(), onFault });
  const syrinx = syrinxOn(runtime);
  try {
    await work(syrinx, runtime);
  } finally {
    await syrinx.close();
  }
}
