import { randomUUID } from 'node:crypto';

export const KEY_PREFIX = 'syx_live_';

export type Kind = 'org' | 'key' | 'user' | 'link' | 'req' | 'gen' | 'voice';

/** Sorts before every id of its kind that was made at `timeMs` or later, and after all others. */
export const idFloor = (kind: Kind, timeMs: number): string =>
  `${kind}_${Math.max(0, timeMs).toString(16).padStart(12, '0')}`;

let lastTimeMs = 0;
let withinMillisecond = 0;

/** An id that shows its kind, such as `req_01a3…`. Ids sort by time, so lists are in order and indexes grow at their end. */
export function newId(kind: Kind): string {
  const timeMs = Date.now();
  withinMillisecond = timeMs === lastTimeMs ? withinMillisecond + 1 : 0;
  lastTimeMs = timeMs;
  const random = randomUUID();
  return (
    idFloor(kind, timeMs) + withinMillisecond.toString(16).padStart(4, '0') + random.slice(0, 4) + random.slice(-12)
  );
}
