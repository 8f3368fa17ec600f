import { z } from 'zod';
import { requireScope } from '../accounts/caller.js';
import { type LimitOverrides, limitsSchema } from '../accounts/limits.js';
import { type Role, ROLES, SCOPES_OF } from '../accounts/roles.js';
import { quote, ServiceError } from '../errors.js';
import { type PageQuery, readPage } from '../store/paging.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { requireKnownModels, toJson } from './fields.js';
import { confineKeysOf } from './keys.js';
import { createLink, voidSetUpLinks } from './links.js';
import { atomically, findOrganisation, type Manager, notFound, reaches, record } from './manager.js';

export const memberChangesSchema = z
  .strictObject({
    role: z.enum(ROLES).describe('Only an operator gives or takes the role of operator'),
    limits: limitsSchema.describe("Operators only. Replaces the person's own limits."),
  })
  .partial();

export const memberSchema = z.object({
  id: z.string(),
  organisation_id: z.string(),
  email: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  limits: limitsSchema,
  created_at: z.string(),
  last_signed_in_at: z.string().nullable(),
});
export type Member = z.infer<typeof memberSchema>;

export function describeMember(row: Schema['users']): Member {
  const { id, organisation_id, email, name, role, created_at, last_signed_in_at } = row;
  const limits = JSON.parse(row.limits) as LimitOverrides;
  return { id, organisation_id, email, name, role, limits, created_at, last_signed_in_at };
}

export const findUser = (store: Store, by: 'id' | 'email', value: string) =>
  store.selectFrom('users').selectAll().where(by, '=', value).executeTakeFirst();

export async function countOperators(store: Store): Promise<number> {
  return (await store.selectFrom('users').select('id').where('role', '=', 'operator').execute()).length;
}

export async function listMembers(manager: Manager, organisationId: string, page: PageQuery) {
  await findOrganisation(manager, organisationId);
  const members = manager.store.selectFrom('users').selectAll().where('organisation_id', '=', organisationId);
  return readPage(members, 'id', page, describeMember);
}

export async function memberWithEmail({ store, actor }: Manager, email: string): Promise<Member> {
  requireScope(actor, 'operator');
  const user = await findUser(store, 'email', email);
  if (!user) throw new ServiceError('not_found', `Nobody signs in as ${quote(email)}.`);
  return describeMember(user);
}

/** An operator is out of an admin's reach, even in the admin's own organisation. */
async function memberToChange({ store, actor }: Manager, id: string): Promise<Member> {
  requireScope(actor, 'admin');
  const user = await findUser(store, 'id', id);
  if (!user || !reaches(actor, user.organisation_id)) throw notFound('member');
  if (user.role === 'operator') requireScope(actor, 'operator');
  return describeMember(user);
}

/** Takes back what a person's keys and links would let them keep beyond their new role. With none, that is all. */
async function demote(manager: Manager, member: Member, role?: Role): Promise<void> {
  if (member.role === 'operator' && (await countOperators(manager.store)) === 1) {
    throw new ServiceError('conflict', 'This is the last operator. Make someone else an operator first.');
  }
  await manager.store.deleteFrom('links').where('user_id', '=', member.id).execute();
  await confineKeysOf(manager, member.id, role ? SCOPES_OF[role] : []);
}

export function updateMember(outer: Manager, id: string, changes: z.output<typeof memberChangesSchema>) {
  return atomically(outer, async (manager) => {
    const member = await memberToChange(manager, id);
    const { role = member.role, limits } = changes;
    if (limits ?? role === 'operator') requireScope(manager.actor, 'operator');
    requireKnownModels(limits ?? {}, manager.settings);
    if (ROLES.indexOf(role) < ROLES.indexOf(member.role)) await demote(manager, member, role);
    const details = { email: member.email, ...changes };
    await record(manager, { organisationId: member.organisation_id, action: 'user.update', subject: id, details });
    if (role === 'operator') await voidSetUpLinks(manager.store);
    const changed = await manager.store
      .updateTable('users')
      .set({ role, limits: toJson(limits) })
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow();
    return describeMember(changed);
  });
}

/** Their sessions and links go with them. Their charges, usage and History stay, under their id. */
export function removeMember(outer: Manager, id: string): Promise<void> {
  return atomically(outer, async (manager) => {
    const member = await memberToChange(manager, id);
    const { organisation_id: organisationId, email } = member;
    await demote(manager, member);
    await record(manager, { organisationId, action: 'user.remove', subject: id, details: { email } });
    await manager.store.deleteFrom('users').where('id', '=', id).execute();
  });
}

/** Gives the address at which a person chooses a new password. The old one works until then. */
export function issueResetLink(outer: Manager, email: string, site: string): Promise<string> {
  return atomically(outer, async (manager) => {
    const { id, organisation_id, role } = await memberWithEmail(manager, email);
    const reset = { kind: 'reset', user_id: id } as const;
    await manager.store
      .deleteFrom('links')
      .where((row) => row.and(reset))
      .execute();
    await record(manager, { organisationId: organisation_id, action: 'user.reset_link', subject: id });
    return (await createLink(manager.store, site, { ...reset, organisation_id, email, role })).url;
  });
}
