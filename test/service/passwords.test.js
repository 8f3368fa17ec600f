import test from 'ava';
import { verifyPassword } from '../../dist/accounts/passwords.js';

/** The first 32 bytes of the second test vector of RFC 7914, whose low cost keeps this quick. */
const KEY = Buffer.from('fdbabe1c9d3472007856e7190d01e9fe7c6ad7cbc8237830e77376634b373162', 'hex');
const STORED = `scrypt$1024$8$16$${btoa('NaCl')}$${KEY.toString('base64')}`;

test('a hash is checked at the cost that it states, and a flood is refused past a short queue', async (t) => {
  t.true(await verifyPassword('password', STORED));
  const flood = Array.from({ length: 40 }, () => verifyPassword('guess', STORED.replace('$16$', '$1$')));
  const outcomes = await Promise.all(flood.map((attempt) => attempt.catch(({ status }) => status)));
  t.deepEqual(outcomes, [...Array(32).fill(false), ...Array(8).fill(503)]);
  t.true(await verifyPassword('password', STORED));
});
