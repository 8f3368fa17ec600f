import { randomBytes, scrypt, type ScryptOptions, timingSafeEqual } from 'node:crypto';
import { ServiceError } from '../errors.js';

/** One of the equally strong settings that OWASP lists for scrypt. It takes 32 MB. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const MAX_MEMORY_BYTES = 2 ** 26;
const SALT_BYTES = 16;
const HASH_BYTES = 32;
/** A few seconds of work. */
const MAX_WAITING = 32;

let waiting = 0;
let lastTurn: Promise<unknown> = Promise.resolve();

/** One at a time, so that a flood of attempts takes one hash's memory, and one of the threads that codecs share. */
async function derive(password: string, salt: Buffer, cost: ScryptOptions): Promise<Buffer> {
  if (waiting >= MAX_WAITING) {
    throw new ServiceError('service_unavailable', 'Many people are signing in. Try again shortly.', {
      retryAfterSeconds: 5,
    });
  }
  const run = () =>
    new Promise<Buffer>((resolve, reject) => {
      // Keyboards differ in how they compose the same letter.
      scrypt(password.normalize('NFKC'), salt, HASH_BYTES, { ...cost, maxmem: MAX_MEMORY_BYTES }, (error, key) => {
        if (error) reject(error);
        else resolve(key);
      });
    });
  const turn = lastTurn.then(run, run);
  lastTurn = turn;
  waiting++;
  try {
    return await turn;
  } finally {
    waiting--;
  }
}

const format = (salt: Buffer, key: Buffer) =>
  ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64'), key.toString('base64')].join('$');

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES);
  return format(salt, await derive(password, salt, COST));
}

const NOBODY = format(randomBytes(SALT_BYTES), randomBytes(HASH_BYTES));

/** With no stored hash it does the same work, so that its time does not tell whether an account exists. */
export async function verifyPassword(password: string, stored = NOBODY): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = stored.split('$');
  const derived = await derive(password, Buffer.from(salt, 'base64'), { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'base64'));
}
