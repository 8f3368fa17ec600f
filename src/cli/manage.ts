import type { z } from 'zod';
import { othersCatchUp } from '../accounts/authenticator.js';
import type { Manager } from '../management/manager.js';
import { manageAsOwner } from '../management/owner.js';
import { readSettings } from '../settings/index.js';
import type { Page } from '../store/paging.js';
import { withStore } from '../store/store.js';

/** Runs management functions on the installation, as an operator. */
export async function manage<T>(work: (manager: Manager) => Promise<T>): Promise<T> {
  const settings = readSettings();
  return withStore(settings, async (store) => work(await manageAsOwner(store, settings, 'cli')));
}

/** Like `manage`, but ends only when a running service has had time to see the change. */
export async function change<T>(work: (manager: Manager) => Promise<T>): Promise<T> {
  const result = await manage(work);
  await othersCatchUp();
  return result;
}

/** The options that take "none" for null. */
const CLEARABLE = ['expiresAt', 'historyDays', 'historyMaxBytes'];

/** Checks options with the schema of the admin API, whose fields they are named after. */
export function parseOptions<T>(schema: z.ZodType<T>, options: object): T {
  const fields = Object.entries(options).map(([name, value]: [string, unknown]) => [
    name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    value === 'none' && CLEARABLE.includes(name) ? null : value,
  ]);
  const { data, error } = schema.safeParse(Object.fromEntries(fields), { reportInput: true });
  if (!error) return data;
  const faults = error.issues.map(({ path: [field, ...inner], message, input }) => {
    const option = `--${String(field).replaceAll('_', '-')}`;
    if (inner.length === 0) return `${option}: ${message}`;
    // An item of a list is known by its value, and a field of an object by its name.
    return `${option} ${typeof inner[0] === 'number' ? JSON.stringify(input) : inner.join('.')}: ${message}`;
  });
  throw new Error(faults.join('\n'));
}

export async function allPages<T>(list: (query: { limit: number; before?: string }) => Promise<Page<T>>): Promise<T[]> {
  const items = [];
  let before: string | undefined;
  do {
    const page = await list({ limit: 200, before });
    items.push(...page.data);
    before = page.next ?? undefined;
  } while (before !== undefined);
  return items;
}
