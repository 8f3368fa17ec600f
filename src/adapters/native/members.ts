import * as invites from '../../management/invites.js';
import * as members from '../../management/members.js';
import { siteOf } from '../../server/browser.js';
import { pageQuery, pageSchema } from '../../store/paging.js';
import { managementRoute as route } from '../route.js';
import { admin } from './admin-contracts.js';

export const memberRoutes = [
  route(
    {
      ...admin('listMembers', 'GET', '/organisations/:id/members', 'List its members'),
      query: pageQuery,
      reply: pageSchema(members.memberSchema),
    },
    ({ manager, id, query }) => members.listMembers(manager, id, query),
  ),
  route(
    {
      ...admin('updateMember', 'PATCH', '/members/:id', "Change a member's role or limits"),
      json: members.memberChangesSchema,
      reply: members.memberSchema,
    },
    ({ manager, id, body }) => members.updateMember(manager, id, body),
  ),
  route(
    { ...admin('removeMember', 'DELETE', '/members/:id', 'Remove a member, and revoke their keys'), status: 204 },
    ({ manager, id }) => members.removeMember(manager, id),
  ),

  route(
    {
      ...admin('listInvites', 'GET', '/organisations/:id/invites', 'List its open invites'),
      query: pageQuery,
      reply: pageSchema(invites.inviteSchema),
    },
    ({ manager, id, query }) => invites.listInvites(manager, id, query),
  ),
  route(
    {
      ...admin('createInvite', 'POST', '/organisations/:id/invites', 'Make an invite link'),
      json: invites.newInviteSchema,
      status: 201,
      reply: invites.issuedInviteSchema,
    },
    ({ ctx, manager, id, body }) => invites.createInvite(manager, id, body, siteOf(ctx, manager.settings)),
  ),
  route({ ...admin('deleteInvite', 'DELETE', '/invites/:id', 'Withdraw an invite'), status: 204 }, ({ manager, id }) =>
    invites.deleteInvite(manager, id),
  ),
];
