import { getBalance, listLedger, topUp as addTopUp, topUpSchema } from '../management/money.js';
import * as organisations from '../management/organisations.js';
import { numberedPageQuery } from '../store/paging.js';
import { allPages, change, manage, parseOptions } from './manage.js';
import { printJson, printRecords } from './table.js';

export async function create(options: object): Promise<void> {
  const fields = parseOptions(organisations.newOrganisationSchema, options);
  console.log((await manage((manager) => organisations.createOrganisation(manager, fields))).id);
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const all = await manage((manager) => allPages((query) => organisations.listOrganisations(manager, query)));
  printRecords(all, ['id', 'name', 'billing', 'created_at'], json);
}

export function show(id: string): Promise<void> {
  return manage(async (manager) => {
    printJson({ ...(await organisations.getOrganisation(manager, id)), funds: await getBalance(manager, id) });
  });
}

export async function update(id: string, options: object): Promise<void> {
  const changes = parseOptions(organisations.organisationChangesSchema, options);
  printJson(await change((manager) => organisations.updateOrganisation(manager, id, changes)));
}

export async function topUp(id: string, options: object): Promise<void> {
  const fields = parseOptions(topUpSchema, options);
  printJson(await manage((manager) => addTopUp(manager, id, fields)));
}

export async function ledger(id: string, { json, ...options }: { json?: boolean }): Promise<void> {
  const query = parseOptions(numberedPageQuery, options);
  const { data } = await manage((manager) => listLedger(manager, id, query));
  printRecords(data, ['number', 'created_at', 'kind', 'reference', 'audio_seconds', 'amount', 'balance'], json);
}
