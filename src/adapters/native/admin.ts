import { z } from 'zod';
import { auditEntrySchema, listAuditLog } from '../../management/audit.js';
import * as keys from '../../management/keys.js';
import { getMaintenance, maintenanceSchema, setMaintenance } from '../../management/maintenance.js';
import * as money from '../../management/money.js';
import * as organisations from '../../management/organisations.js';
import { addressOf } from '../../server/admit.js';
import { numberedPageQuery, pageQuery, pageSchema } from '../../store/paging.js';
import { managementRoute as route } from '../route.js';
import { admin, member, operator } from './admin-contracts.js';

const { organisationSchema, newOrganisationSchema, organisationChangesSchema } = organisations;
const { keySchema, newKeySchema, keyChangesSchema, issuedKeySchema } = keys;

export const adminRoutes = [
  route(
    {
      ...admin('listOrganisations', 'GET', '/organisations', 'List organisations'),
      query: pageQuery,
      reply: pageSchema(organisationSchema),
    },
    ({ manager, query }) => organisations.listOrganisations(manager, query),
  ),
  route(
    {
      ...operator('createOrganisation', 'POST', '/organisations', 'Make an organisation'),
      json: newOrganisationSchema,
      status: 201,
      reply: organisationSchema,
    },
    ({ manager, body }) => organisations.createOrganisation(manager, body),
  ),
  route(
    { ...admin('getOrganisation', 'GET', '/organisations/:id', 'Read an organisation'), reply: organisationSchema },
    ({ manager, id }) => organisations.getOrganisation(manager, id),
  ),
  route(
    {
      ...admin('updateOrganisation', 'PATCH', '/organisations/:id', 'Change an organisation'),
      json: organisationChangesSchema,
      reply: organisationSchema,
    },
    ({ ctx, manager, id, body }) => {
      organisations.refuseLockOut(manager, id, body, addressOf(ctx, manager.settings));
      return organisations.updateOrganisation(manager, id, body);
    },
  ),

  route(
    { ...admin('getBalance', 'GET', '/organisations/:id/balance', 'Read its funds'), reply: money.balanceSchema },
    ({ manager, id, services }) => money.getBalance(manager, id, services.runtime.catalogue),
  ),
  route(
    {
      ...operator('topUp', 'POST', '/organisations/:id/top-ups', 'Add to its balance'),
      json: money.topUpSchema,
      reply: money.entrySchema,
    },
    ({ manager, id, body }) => money.topUp(manager, id, body),
  ),
  route(
    {
      ...admin('listLedger', 'GET', '/organisations/:id/ledger', 'List its charges and top-ups'),
      query: numberedPageQuery,
      reply: pageSchema(money.entrySchema),
    },
    ({ manager, id, query }) => money.listLedger(manager, id, query),
  ),

  route(
    {
      ...member('listKeys', 'GET', '/organisations/:id/keys', 'List its keys'),
      query: pageQuery,
      reply: pageSchema(keySchema),
    },
    ({ manager, id, query }) => keys.listKeys(manager, id, query),
  ),
  route(
    {
      ...member('createKey', 'POST', '/organisations/:id/keys', 'Make a key'),
      json: newKeySchema,
      status: 201,
      reply: issuedKeySchema,
    },
    ({ manager, id, body }) => keys.createKey(manager, id, body),
  ),
  route({ ...member('getKey', 'GET', '/keys/:id', 'Read a key'), reply: keySchema }, ({ manager, id }) =>
    keys.getKey(manager, id),
  ),
  route(
    { ...member('updateKey', 'PATCH', '/keys/:id', 'Change a key'), json: keyChangesSchema, reply: keySchema },
    ({ manager, id, body }) => keys.updateKey(manager, id, body),
  ),
  route(
    { ...member('revokeKey', 'POST', '/keys/:id/revoke', 'Stop a key for good'), reply: keySchema },
    ({ manager, id }) => keys.revokeKey(manager, id),
  ),
  route({ ...member('deleteKey', 'DELETE', '/keys/:id', 'Delete a key'), status: 204 }, ({ manager, id }) =>
    keys.deleteKey(manager, id),
  ),

  route(
    {
      ...admin('listAuditLog', 'GET', '/audit', 'List changes'),
      query: numberedPageQuery.extend({ organisation: z.string().optional() }),
      reply: pageSchema(auditEntrySchema),
    },
    ({ manager, query }) => listAuditLog(manager, query),
  ),
  route(
    { ...operator('getMaintenance', 'GET', '/maintenance', 'Read maintenance mode'), reply: maintenanceSchema },
    ({ manager }) => getMaintenance(manager),
  ),
  route(
    {
      ...operator('setMaintenance', 'PUT', '/maintenance', 'Turn maintenance mode on or off'),
      json: maintenanceSchema,
      reply: maintenanceSchema,
    },
    ({ manager, body }) => setMaintenance(manager, body),
  ),
];
