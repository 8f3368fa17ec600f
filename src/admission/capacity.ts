import type { Urgency } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import { Budget, type Usage } from './budget.js';

/** The bounds on work and uploads in progress. Each urgency has its own, so that bulk never locks out calls. */
export type Capacity = Record<Urgency | Call | 'memory', Budget>;

/** Work that must keep up with the clock. It is counted as a share of the engine, for as long as it lasts. */
export type Call = 'listening' | 'speaking';

/** Short requests wait for one another, so only those that are quick here, or small anywhere, go ahead of bulk. */
const SHORT_WORK_SECONDS = 0.5;
const SHORT_AUDIO_SECONDS = 30;

/** The class of a request that nobody listens to as it is made. */
export const urgencyOf = (workSeconds: number, audioSeconds: number): Urgency =>
  workSeconds <= SHORT_WORK_SECONDS || audioSeconds <= SHORT_AUDIO_SECONDS ? 'short' : 'bulk';

export function requireRoomForCall(excess: number): void {
  if (excess === 0) return;
  throw new ServiceError('service_unavailable', 'The service has as many calls as it can keep up with.', {
    retryAfterSeconds: 5,
  });
}

/** How much of each bound is in use: seconds of work for an urgency, a share of the engine for a call, or bytes. */
export type Load = Record<keyof Capacity, Usage>;

export const loadOf = (capacity: Capacity) =>
  Object.fromEntries(Object.entries(capacity).map(([name, { usage }]) => [name, usage])) as Load;

export function createCapacity({ queueSeconds, callLoad, uploadMemoryBytes, organisationShare }: Settings): Capacity {
  const budget = (limit: number) => new Budget(limit, organisationShare);
  return {
    live: budget(queueSeconds.live),
    short: budget(queueSeconds.short),
    bulk: budget(queueSeconds.bulk),
    listening: budget(callLoad),
    speaking: budget(callLoad),
    memory: budget(uploadMemoryBytes),
  };
}
