import { z } from 'zod';
import { requireScope } from '../accounts/caller.js';
import { ROLES } from '../accounts/roles.js';
import { type PageQuery, readPage } from '../store/paging.js';
import type { Store } from '../store/store.js';
import { emailSchema } from './fields.js';
import { createLink, type Link, openLinks } from './links.js';
import { atomically, findOrganisation, type Manager, notFound, reaches, record } from './manager.js';
import { inheritedLimits, requireRoomForMember } from './room.js';

export const newInviteSchema = z.strictObject({ email: emailSchema, role: z.enum(ROLES).default('member') });

export const inviteSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(ROLES),
  created_at: z.string(),
  expires_at: z.string(),
});
export const issuedInviteSchema = inviteSchema.extend({
  token: z.string().describe('Shown only this once'),
  url: z.string().describe('The link to pass on. The service sends no mail.'),
});
export type Invite = z.infer<typeof inviteSchema>;

function describe({ id, email, role, created_at, expires_at }: Link): Invite {
  return { id, email: email ?? '', role, created_at, expires_at };
}

const openInvites = (store: Store) => openLinks(store).selectAll().where('kind', '=', 'invite');

export async function listInvites(manager: Manager, organisationId: string, page: PageQuery) {
  await findOrganisation(manager, organisationId);
  return readPage(openInvites(manager.store).where('organisation_id', '=', organisationId), 'id', page, describe);
}

/** It does not look whether the email has an account, which would tell an admin of other organisations' people. */
export function createInvite(
  outer: Manager,
  organisationId: string,
  { email, role }: z.output<typeof newInviteSchema>,
  site: string,
): Promise<z.infer<typeof issuedInviteSchema>> {
  return atomically(outer, async (manager) => {
    const { store, actor } = manager;
    await findOrganisation(manager, organisationId);
    if (role === 'operator') requireScope(actor, 'operator');
    const invite = { kind: 'invite', organisation_id: organisationId, email } as const;
    const earlier = await openInvites(store)
      .where((row) => row.and(invite))
      .executeTakeFirst();
    if (earlier) await deleteInvite(manager, earlier.id);
    await requireRoomForMember(manager, organisationId);
    const limits = JSON.stringify(await inheritedLimits(manager));
    const { link, token, url } = await createLink(store, site, { ...invite, role, limits, user_id: actor.userId });
    await record(manager, { organisationId, action: 'invite.create', subject: link.id, details: { email, role } });
    return { ...describe(link), token, url };
  });
}

export function deleteInvite(outer: Manager, id: string): Promise<void> {
  return atomically(outer, async (manager) => {
    const { store, actor } = manager;
    requireScope(actor, 'admin');
    const invite = await openInvites(store).where('id', '=', id).executeTakeFirst();
    if (!invite || !reaches(actor, invite.organisation_id)) throw notFound('invite');
    const { organisation_id: organisationId, email, role } = invite;
    if (role === 'operator') requireScope(actor, 'operator');
    await store.deleteFrom('links').where('id', '=', id).execute();
    await record(manager, { organisationId, action: 'invite.delete', subject: id, details: { email } });
  });
}
