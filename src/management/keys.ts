import { z } from 'zod';
import { isPerson, requireScope } from '../accounts/caller.js';
import { DEFAULT_SCOPES, generateKey, grants, hashKey, type Scope, SCOPES } from '../accounts/keys.js';
import { type LimitOverrides, limitsSchema } from '../accounts/limits.js';
import { ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import { type PageQuery, readPage } from '../store/paging.js';
import type { Schema } from '../store/schema.js';
import { timestamp } from '../time.js';
import { allowlistSchema, nameSchema, requireKnownModels, toJson } from './fields.js';
import { type Actor, atomically, findOrganisation, type Manager, notFound, reaches, record } from './manager.js';
import { inheritedLimits, requireRoomForKey } from './room.js';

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
  user_id: z.string().nullable().describe('The person whose key it is. Removing them revokes it.'),
  user_email: z.string().nullable(),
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

function describe(row: Schema['api_keys'] & { user_email: string | null }): Key {
  const { id, organisation_id, user_id, user_email, name, hint, created_at, expires_at, revoked_at, last_used_at } =
    row;
  const hasExpired = expires_at !== null && expires_at <= timestamp();
  return {
    id,
    organisation_id,
    user_id,
    user_email,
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

/** Nobody gives or touches a key that outranks them. An admin may give any scope for speech. */
function requireRightToScopes(actor: Actor, scopes: Scope[]): void {
  for (const rank of ['operator', 'admin'] as const) if (scopes.includes(rank)) requireScope(actor, rank);
}

function checkChanges({ actor, settings }: Manager, { scopes, limits, expires_at }: KeyChanges): void {
  if (limits) requireScope(actor, 'operator');
  requireRightToScopes(actor, scopes ?? []);
  requireKnownModels(limits ?? {}, settings);
  if (expires_at && expires_at <= timestamp()) {
    throw new ServiceError('validation_error', 'expires_at is in the past. To stop a key now, revoke it.');
  }
}

const isMember = (actor: Actor) => isPerson(actor) && !grants(actor.scopes, 'admin');

/** A member manages their own keys, and an admin the organisation's. */
function keysOpenTo({ store, actor }: Manager) {
  const keys = store
    .selectFrom('api_keys')
    .selectAll()
    .select((key) => key.selectFrom('users').select('email').whereRef('users.id', '=', 'user_id').as('user_email'));
  if (isMember(actor)) return keys.where('user_id', '=', actor.keyId);
  requireScope(actor, 'admin');
  return keys;
}

async function requireOrganisation(manager: Manager, id: string): Promise<void> {
  if (!isMember(manager.actor) || id !== manager.actor.organisationId) await findOrganisation(manager, id);
}

export async function getKey(manager: Manager, id: string): Promise<Key> {
  const row = await keysOpenTo(manager).where('id', '=', id).executeTakeFirst();
  if (!row || !reaches(manager.actor, row.organisation_id)) throw notFound('key');
  return describe(row);
}

export async function listKeys(manager: Manager, organisationId: string, page: PageQuery) {
  await requireOrganisation(manager, organisationId);
  return readPage(keysOpenTo(manager).where('organisation_id', '=', organisationId), 'id', page, describe);
}

/** A key is its maker's, unless an operator makes it for a customer, whose work must not stop when that person leaves. */
const ownerOf = (actor: Actor, organisationId: string, scopes: readonly Scope[]) =>
  organisationId === actor.organisationId || scopes.includes('operator') ? actor.userId : undefined;

/** The result holds the key itself, which is never stored and cannot be shown again. */
export function createKey(outer: Manager, organisationId: string, fields: z.output<typeof newKeySchema>) {
  return atomically(outer, async (manager): Promise<z.infer<typeof issuedKeySchema>> => {
    await requireOrganisation(manager, organisationId);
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
        user_id: ownerOf(manager.actor, organisationId, scopes),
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

async function keyToChange(manager: Manager, id: string): Promise<Key> {
  const key = await getKey(manager, id);
  requireRightToScopes(manager.actor, key.scopes);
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

/** Cuts a person's keys down to `allowed`, and revokes those that are left with nothing. */
export async function confineKeysOf(manager: Manager, userId: string, allowed: readonly Scope[]): Promise<void> {
  const { store } = manager;
  const keys = store.selectFrom('api_keys').selectAll().where('user_id', '=', userId).where('revoked_at', 'is', null);
  for (const { id, organisation_id: organisationId, ...key } of await keys.execute()) {
    const had = JSON.parse(key.scopes) as Scope[];
    const scopes = had.filter((scope) => allowed.includes(scope));
    if (scopes.length === had.length) continue;
    const [action, change] =
      scopes.length > 0
        ? ['key.update', { scopes: JSON.stringify(scopes) }]
        : ['key.revoke', { revoked_at: timestamp() }];
    await store.updateTable('api_keys').set(change).where('id', '=', id).execute();
    await record(manager, { organisationId, action, subject: id, details: { scopes } });
  }
}

/** Its charges, usage and History stay, under its id. */
export function deleteKey(outer: Manager, id: string): Promise<void> {
  return atomically(outer, async (manager) => {
    const { organisation_id, name } = await keyToChange(manager, id);
    await manager.store.deleteFrom('api_keys').where('id', '=', id).execute();
    await record(manager, { organisationId: organisation_id, action: 'key.delete', subject: id, details: { name } });
  });
}
