import { z } from 'zod';
import { isPerson, requireScope } from '../accounts/caller.js';
import { type LimitOverrides, limitsSchema } from '../accounts/limits.js';
import { type Address, isWithin, parseRange } from '../addresses.js';
import { openAccount } from '../billing/ledger.js';
import { ServiceError } from '../errors.js';
import { retentionOf, retentionSchema } from '../history/retention.js';
import { newId } from '../ids.js';
import { type PageQuery, readPage } from '../store/paging.js';
import type { Schema } from '../store/schema.js';
import { timestamp } from '../time.js';
import { allowlistSchema, nameSchema, requireKnownModels, toJson } from './fields.js';
import { atomically, findOrganisation, isOperator, type Manager, record } from './manager.js';

const billingSchema = z.enum(['prepaid', 'metered']);

export const organisationChangesSchema = z
  .strictObject({
    name: nameSchema,
    billing: billingSchema.describe('Operators only'),
    allowlist: allowlistSchema,
    limits: limitsSchema.describe("Operators only. Replaces the limits that the organisation's keys inherit."),
    history_days: z.int().min(0).max(36_500).nullable().describe('0 turns History off, and null follows the settings'),
    history_max_bytes: z
      .int()
      .min(0)
      .nullable()
      .describe(
        "An operator's null follows the settings. An admin may go up to what the operator gave, which null means.",
      ),
  })
  .partial();
export const newOrganisationSchema = organisationChangesSchema.required({ name: true });

export const organisationSchema = z.object({
  id: z.string(),
  name: z.string(),
  billing: billingSchema,
  allowlist: z.array(z.string()),
  limits: limitsSchema,
  history: retentionSchema,
  created_at: z.string(),
});
export type Organisation = z.infer<typeof organisationSchema>;

function describe({ settings }: Manager, row: Schema['organisations']): Organisation {
  const { id, name, billing, created_at } = row;
  const allowlist = JSON.parse(row.allowlist) as string[];
  const limits = JSON.parse(row.limits) as LimitOverrides;
  return { id, name, billing, allowlist, limits, history: retentionOf(row, settings), created_at };
}

export async function getOrganisation(manager: Manager, id: string): Promise<Organisation> {
  return describe(manager, await findOrganisation(manager, id));
}

export async function listOrganisations(manager: Manager, page: PageQuery) {
  const { store, actor } = manager;
  requireScope(actor, 'admin');
  const organisations = store
    .selectFrom('organisations')
    .selectAll()
    .$if(!isOperator(actor), (all) => all.where('id', '=', actor.organisationId));
  return readPage(organisations, 'id', page, (row) => describe(manager, row));
}

export async function createOrganisation(
  outer: Manager,
  fields: z.output<typeof newOrganisationSchema>,
  id = newId('org'),
) {
  requireScope(outer.actor, 'operator');
  const { billing = 'prepaid', allowlist = [], limits = {} } = fields;
  requireKnownModels(limits, outer.settings);
  return atomically(outer, async (manager) => {
    await manager.store
      .insertInto('organisations')
      .values({
        ...fields,
        id,
        billing,
        allowlist: JSON.stringify(allowlist),
        limits: JSON.stringify(limits),
        history_granted_bytes: fields.history_max_bytes,
        history_used_bytes: 0,
        created_at: timestamp(),
      })
      .execute();
    await openAccount(manager.store, id, manager.settings);
    await record(manager, { organisationId: id, action: 'organisation.create', subject: id, details: fields });
    return getOrganisation(manager, id);
  });
}

/** An organisation's allowlist binds its operators and their keys too, so with it an admin could lock the operator out. */
async function requireRightToAllowlist({ store, actor }: Manager, id: string): Promise<void> {
  if (isOperator(actor)) return;
  const operator = await store
    .selectFrom('api_keys')
    .select('id')
    .where('organisation_id', '=', id)
    .where('revoked_at', 'is', null)
    .where('scopes', 'like', '%"operator"%')
    .union(store.selectFrom('users').select('id').where('organisation_id', '=', id).where('role', '=', 'operator'))
    .executeTakeFirst();
  if (!operator) return;
  throw new ServiceError('forbidden', 'This organisation has an operator, so only an operator sets its allowlist.');
}

/** A person whose own allowlist shut them out could not take it back. */
export function refuseLockOut(
  { actor }: Manager,
  id: string,
  { allowlist = [] }: { allowlist?: string[] },
  address: Address | undefined,
): void {
  if (!isPerson(actor) || id !== actor.organisationId || allowlist.length === 0) return;
  const ranges = allowlist.map(parseRange).filter((range) => range !== undefined);
  if (address && isWithin(address, ranges)) return;
  throw new ServiceError(
    'conflict',
    `This allowlist would lock you out. Add your own address, ${address?.toString() ?? 'which is not known'}, to it.`,
  );
}

/** The disk is the operator's, so an admin chooses only within what the operator, or else the settings, gave. */
function historyCap({ actor, settings }: Manager, organisation: Schema['organisations'], wanted?: number | null) {
  if (wanted === undefined) return {};
  if (isOperator(actor)) return { history_max_bytes: wanted, history_granted_bytes: wanted };
  const granted = organisation.history_granted_bytes;
  const most = granted ?? settings.history.maxBytes;
  if (wanted === null || wanted <= most) return { history_max_bytes: wanted ?? granted };
  throw new ServiceError('forbidden', `Only an operator may raise history_max_bytes above ${most}.`);
}

export function updateOrganisation(outer: Manager, id: string, changes: z.output<typeof organisationChangesSchema>) {
  return atomically(outer, async (manager) => {
    const organisation = await findOrganisation(manager, id);
    if (changes.billing ?? changes.limits) requireScope(manager.actor, 'operator');
    if (changes.allowlist) await requireRightToAllowlist(manager, id);
    requireKnownModels(changes.limits ?? {}, manager.settings);
    await manager.store
      .updateTable('organisations')
      .set({
        ...changes,
        ...historyCap(manager, organisation, changes.history_max_bytes),
        name: changes.name ?? organisation.name,
        allowlist: toJson(changes.allowlist),
        limits: toJson(changes.limits),
      })
      .where('id', '=', id)
      .execute();
    await record(manager, { organisationId: id, action: 'organisation.update', subject: id, details: changes });
    return getOrganisation(manager, id);
  });
}
