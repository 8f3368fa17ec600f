import type { RouterContext } from '@koa/router';
import type { Logger } from 'pino';
import type { Authenticator } from '../accounts/authenticator.js';
import type { Caller } from '../accounts/caller.js';
import type { Admission } from '../admission/admission.js';
import type { Pass } from '../admission/pass.js';
import type { Archive } from '../history/archive.js';
import type { Downloads } from '../runtime/downloads.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Store } from '../store/store.js';
import type { Connections } from './connections.js';
import type { Dialect } from './dialect.js';
import type { Health } from './health.js';
import type { Metrics } from './metrics.js';

/** What the routes of every adapter work with. */
export interface Services {
  runtime: Runtime;
  admission: Admission;
  authenticator: Authenticator;
  store: Store;
  archive: Archive;
  downloads: Downloads;
  connections: Connections;
  log: Logger;
  health: Health;
  metrics: Metrics;
}

export interface RequestState {
  requestId: string;
  startedAtMs: number;
  /** Left out on the native routes. */
  dialect?: Dialect;
  caller?: Caller;
  pass?: Pick<Pass, 'standing'>;
  /** Why the request failed, for the log. */
  failure?: { code: string; cause?: unknown };
}

export type Context = RouterContext<RequestState>;

export const elapsedMs = (ctx: Context): number => Math.round(performance.now() - ctx.state.startedAtMs);
