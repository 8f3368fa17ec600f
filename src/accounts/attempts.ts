import type { Address } from '../addresses.js';
import { ServiceError } from '../errors.js';
import type { Store } from '../store/store.js';
import { DAY_MS, MINUTE_MS, secondsUntil, timestamp } from '../time.js';
import { hashToken } from './tokens.js';

/** A count of attempts, whose window starts with the first. Refused attempts do not lengthen it. */
export interface Tally {
  /** Hashed, since people type passwords into the field for their email. */
  name: string;
  most: number;
  windowMs: number;
}

const tally =
  (kind: string, most: number, windowMs = 15 * MINUTE_MS) =>
  (subject: string): Tally => ({ name: hashToken(`${kind} ${subject}`), most, windowMs });

export const TALLIES = {
  network: tally('network', 30),
  email: tally('email', 10),
  browser: tally('browser', 10),
  passwordChange: tally('password', 10),
  joining: tally('joining', 10),
  signUp: tally('sign-up', 5, DAY_MS),
};

/** One subscriber holds a whole /64 of IPv6. */
export const networkOf = (address: Address | undefined): string => address?.toByteArray().slice(0, 8).join('.') ?? '';

/** Counts an attempt, or refuses it. */
export async function countAttempt(store: Store, { name, most, windowMs }: Tally): Promise<void> {
  const nowMs = Date.now();
  const fresh = { count: 1, expires_at: timestamp(nowMs + windowMs) };
  const { count, expires_at } = await store
    .insertInto('attempts')
    .values({ name, ...fresh })
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet((row) => {
        const whileOpen = row.case().when('attempts.expires_at', '>', timestamp(nowMs));
        return {
          count: whileOpen
            .then(row('attempts.count', '+', 1))
            .else(row.ref('excluded.count'))
            .end(),
          expires_at: whileOpen.then(row.ref('attempts.expires_at')).else(row.ref('excluded.expires_at')).end(),
        };
      }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
  if (count <= most) return;
  const retryAfterSeconds = secondsUntil(Date.parse(expires_at), nowMs);
  const minutes = Math.ceil(retryAfterSeconds / 60);
  throw new ServiceError('rate_limited', `Too many attempts. Try again in ${minutes} min.`, { retryAfterSeconds });
}

/** Limits the failures of `attempt`. It is counted before it runs, so that guesses sent together gain nothing. */
export async function throttled<T>(store: Store, tallies: Tally[], attempt: () => Promise<T>): Promise<T> {
  for (const each of tallies) await countAttempt(store, each);
  const result = await attempt();
  for (const { name } of tallies) {
    await store
      .updateTable('attempts')
      .set((row) => ({ count: row('count', '-', 1) }))
      .where('name', '=', name)
      .where('count', '>', 0)
      .execute();
  }
  return result;
}
