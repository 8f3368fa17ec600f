import { z } from 'zod';
import { requireScope } from '../accounts/caller.js';
import { DEFAULT_SCOPES, generateKey, hashKey, type Scope, SCOPES } from '../accounts/keys.js';
import { type LimitOverrides, limitsSchema } from '../accounts/limits.js';
import { ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import { type PageQuery, pageOf } from '../store/paging.js';
import type { Schema } from '../store/schema.js';
import { dayOf, timestamp } from '../time.js';
import { allowlistSchema, nameSchema, requireKnownModels, toJson } from './fields.js';
import { atomically, findOrganisation, isOperator, type Manager, notFound, record } from './manager.js';

export const keyChangesSchema = z
  .strictObject({
    name: nameSchema,
    scopes: z.array(z.enum(SCOPES)).min(1).max(SCOPES.length),
    allowlist: allowlistSchema,
    limits: limitsSchema.describe("Operators only. Replaces the key's own limits."),
    expires_at: z
      .union(
        [z.iso.datetime({ offset: true }), z.iso.date()],
        'Expected a date or a time such as 2030-01-31T12:00:00Z.',
      )
      .transform((time) => timestamp(Date.parse(time)))
      .nullable(),
  })
  .partial();
export const newKeySchema = keyChangesSchema.required({ name: true });
type KeyChanges = z.output<typeof keyChangesSchema>;

export const keySchema = z.object({
  id: z.string(),
  organisation_id: z.string(),
  name: z.string(),
  hint: z.string().describe("The key's last four characters"),
  state: z.enum(['active', 'expired', 'revoked']),
  scopes: z.array(z.enum(SCOPES)),
  allowlist: z.array(z.string()),
  limits: limitsSchema,
  created_at: z.string(),
  expires_at: z.string().nullable(),
  revoked_at: z.string().nullable(),
  last_used_at: z.string().nullable(),
});
export const issuedKeySchema = keySchema.extend({ key: z.string().describe('Shown only this once') });
export type Key = z.infer<typeof keySchema>;

function describe(row: Schema['api_keys']): Key {
  const { id, organisation_id, name, hint, created_at, expires_at, revoked_at, last_used_at } = row;
  const hasExpired = expires_at !== null && expires_at <= timestamp();
  return {
    id,
    organisation_id,
    name,
    hint,
    state: revoked_at ? 'revoked' : hasExpired ? 'expired' : 'active',
    scopes: JSON.parse(row.scopes) as Scope[],
    allowlist: JSON.parse(row.allowlist) as string[],
    limits: JSON.parse(row.limits) as LimitOverrides,
    created_at,
    expires_at,
    revoked_at,
    last_used_at,
  };
}

function checkChanges({ actor, settings }: Manager, { scopes, limits, expires_at }: KeyChanges): void {
  if (limits ?? scopes?.includes('operator')) requireScope(actor, 'operator');
  requireKnownModels(limits ?? {}, settings);
  if (expires_at && expires_at <= timestamp()) {
    throw new ServiceError('validation_error', 'expires_at is in the past. To stop a key now, revoke it.');
  }
}

export async function getKey({ store, actor }: Manager, id: string): Promise<Key> {
  requireScope(actor, 'admin');
  const row = await store.selectFrom('api_keys').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row || !(isOperator(actor) || row.organisation_id === actor.organisationId)) throw notFound('key');
  return describe(row);
}

export async function listKeys(manager: Manager, organisationId: string, { limit, before }: PageQuery) {
  await findOrganisation(manager, organisationId);
  let query = manager.store.selectFrom('api_keys').selectAll().where('organisation_id', '=', organisationId);
  if (before !== undefined) query = query.where('id', '<', before);
  const rows = await query
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return pageOf(rows.map(describe), limit, 'id');
}

/** Limits are per key, so an admin who could make keys without end, or swap spent ones for new, would have none. */
async function requireRoomForKey({ store, settings, actor }: Manager, organisationId: string): Promise<void> {
  if (isOperator(actor)) return;
  const usedToday = store
    .selectFrom('daily_usage')
    .select('key_id as id')
    .where((row) => row.and({ organisation_id: organisationId, day: dayOf(Date.now()) }));
  const keys = await store
    .selectFrom('api_keys')
    .select('id')
    .where('organisation_id', '=', organisationId)
    .union(usedToday)
    .execute();
  if (keys.length < settings.maxKeys) return;
  throw new ServiceError(
    'conflict',
    `An organisation may have ${settings.maxKeys} keys. Delete one first; one used today counts until midnight UTC.`,
  );
}

/** An admin's own limits pass to the keys that it makes, or it could shed them by making one. */
async function inheritedLimits(manager: Manager): Promise<LimitOverrides> {
  return isOperator(manager.actor) ? {} : (await getKey(manager, manager.actor.keyId)).limits;
}

/** The result holds the key itself, which is never stored and cannot be shown again. */
export function createKey(outer: Manager, organisationId: string, fields: z.output<typeof newKeySchema>) {
  return atomically(outer, async (manager): Promise<z.infer<typeof issuedKeySchema>> => {
    await findOrganisation(manager, organisationId);
    checkChanges(manager, fields);
    await requireRoomForKey(manager, organisationId);
    const {
      name,
      scopes = DEFAULT_SCOPES,
      allowlist = [],
      limits = await inheritedLimits(manager),
      expires_at,
    } = fields;
    const id = newId('key');
    const key = generateKey();
    await manager.store
      .insertInto('api_keys')
      .values({
        id,
        organisation_id: organisationId,
        name,
        hash: hashKey(key),
        hint: key.slice(-4),
        scopes: JSON.stringify(scopes),
        allowlist: JSON.stringify(allowlist),
        limits: JSON.stringify(limits),
        created_at: timestamp(),
        expires_at,
      })
      .execute();
    await record(manager, {
      organisationId,
      action: 'key.create',
      subject: id,
      details: { ...fields, scopes, limits },
    });
    return { ...(await getKey(manager, id)), key };
  });
}

/** An operator's key is out of an admin's reach, even in the admin's own organisation. */
async function keyToChange(manager: Manager, id: string): Promise<Key> {
  const key = await getKey(manager, id);
  if (key.scopes.includes('operator')) requireScope(manager.actor, 'operator');
  return key;
}

export function updateKey(outer: Manager, id: string, changes: KeyChanges): Promise<Key> {
  return atomically(outer, async (manager) => {
    const key = await keyToChange(manager, id);
    checkChanges(manager, changes);
    const { name = key.name, scopes, allowlist, limits, expires_at } = changes;
    await manager.store
      .updateTable('api_keys')
      .set({ name, expires_at, scopes: toJson(scopes), allowlist: toJson(allowlist), limits: toJson(limits) })
      .where('id', '=', id)
      .execute();
    await record(manager, { organisationId: key.organisation_id, action: 'key.update', subject: id, details: changes });
    return getKey(manager, id);
  });
}

export function revokeKey(outer: Manager, id: string): Promise<Key> {
  return atomically(outer, async (manager) => {
    const key = await keyToChange(manager, id);
    if (key.revoked_at) return key;
    await manager.store.updateTable('api_keys').set({ revoked_at: timestamp() }).where('id', '=', id).execute();
    await record(manager, { organisationId: key.organisation_id, action: 'key.revoke', subject: id });
    return getKey(manager, id);
  });
}

/** Its charges, usage and History stay, under its id. */
export function deleteKey(outer: Manager, id: string): Promise<void> {
  return atomically(outer, async (manager) => {
    const { organisation_id, name } = await keyToChange(manager, id);
    await manager.store.deleteFrom('api_keys').where('id', '=', id).execute();
    await record(manager, { organisationId: organisation_id, action: 'key.delete', subject: id, details: { name } });
  });
}
