import type { RouterContext } from '@koa/router';
import type { Logger } from 'pino';
import type { Authenticator, Caller } from '../accounts/authenticator.js';
import type { Admission } from '../admission/admission.js';
import type { Runtime } from '../speech/runtime.js';

/** What the routes of every adapter work with. */
export interface Services {
  runtime: Runtime;
  admission: Admission;
  authenticator: Authenticator;
  log: Logger;
  /** Whether the default models are loaded. */
  isReady: () => boolean;
}

export interface RequestState {
  requestId: string;
  startedAtMs: number;
  caller?: Caller;
  /** Why the request failed, for the log. */
  failure?: { code: string; cause?: unknown };
}

export type Context = RouterContext<RequestState>;

export const elapsedMs = (ctx: Context): number => Math.round(performance.now() - ctx.state.startedAtMs);
