import type { Migration } from 'kysely';
import * as accounts from './001-accounts.js';
import * as voices from './002-voices.js';
import * as users from './003-users.js';
import * as cluster from './004-cluster.js';

/** Run in the order of their names. A released migration never changes: add another. */
export const migrations: Record<string, Migration> = {
  '001-accounts': accounts,
  '002-voices': voices,
  '003-users': users,
  '004-cluster': cluster,
};
