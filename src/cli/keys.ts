import * as keys from '../management/keys.js';
import { OWNER_ORGANISATION } from '../management/owner.js';
import { allPages, change, manage, parseOptions } from './manage.js';
import { printJson, printRecords } from './table.js';

export async function create({ org = OWNER_ORGANISATION, ...options }: { org?: string }): Promise<void> {
  const fields = parseOptions(keys.newKeySchema, options);
  console.log((await manage((manager) => keys.createKey(manager, org, fields))).key);
}

export async function list({ org = OWNER_ORGANISATION, json }: { org?: string; json?: boolean }): Promise<void> {
  const all = await manage((manager) => allPages((query) => keys.listKeys(manager, org, query)));
  printRecords(all, ['id', 'name', 'hint', 'scopes', 'state', 'last_used_at'], json);
}

export async function update(id: string, options: object): Promise<void> {
  const changes = parseOptions(keys.keyChangesSchema, options);
  printJson(await change((manager) => keys.updateKey(manager, id, changes)));
}

export async function revoke(id: string): Promise<void> {
  printJson(await change((manager) => keys.revokeKey(manager, id)));
}

export function remove(id: string): Promise<void> {
  return change((manager) => keys.deleteKey(manager, id));
}
