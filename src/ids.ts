import { randomUUID } from 'node:crypto';

type Kind = 'org' | 'key' | 'req' | 'gen';

/** Sorts before every id of its kind that was made at `timeMs` or later, and after all others. */
export const idFloor = (kind: Kind, timeMs: number): string =>
  `${kind}_${Math.max(0, timeMs).toString(16).padStart(12, '0')}`;

/** An id that shows its kind, such as `req_01a3…`. It begins with the time, so that indexes grow at their end. */
export function newId(kind: Kind): string {
  const random = randomUUID();
  return idFloor(kind, Date.now()) + random.slice(0, 8) + random.slice(-12);
}
