import { Readable } from 'node:stream';
import { z } from 'zod';
import { SCOPES } from '../../accounts/keys.js';
import { limitsSchema } from '../../accounts/limits.js';
import { balanceSchema, getBalance } from '../../management/money.js';
import { chargeSchema, getCharge } from '../../management/requests.js';
import {
  openOwnUsage,
  openUsage,
  type UsageReport,
  usageAsCsv,
  usageAsJson,
  usageQuery,
  usageSchema,
} from '../../management/usage.js';
import type { Context } from '../../server/context.js';
import { managementRoute } from '../route.js';

export const accountSchema = balanceSchema.extend({
  key_id: z.string().describe('The id of the key, or of the person who is signed in'),
  scopes: z.array(z.enum(SCOPES)),
  limits: limitsSchema,
});

const reportQuery = usageQuery.extend({ format: z.enum(['json', 'csv']).default('json') });
const report = { method: 'GET', reply: usageSchema, media: ['text/csv'] } as const;

async function* asSpreadsheet(usage: UsageReport) {
  // Without the mark, Excel reads names in a legacy code page.
  yield '\ufeff';
  yield* usageAsCsv(usage);
}

function sendReport(ctx: Context, usage: UsageReport, format: 'json' | 'csv'): void {
  if (format === 'csv') ctx.attachment(`usage-${usage.from}-${usage.to}.csv`);
  ctx.type = format;
  ctx.body = Readable.from(format === 'csv' ? asSpreadsheet(usage) : usageAsJson(usage));
}

export const accountRoutes = [
  managementRoute(
    {
      id: 'getAccount',
      summary: "The caller's balance, allowances, scopes and limits",
      method: 'GET',
      path: '/v1/account',
      reply: accountSchema,
    },
    async ({ manager, caller, services }) => ({
      ...(await getBalance(manager, caller.organisationId, services.runtime.catalogue)),
      key_id: caller.keyId,
      scopes: [...caller.scopes],
      limits: caller.limits,
    }),
  ),
  managementRoute(
    {
      ...report,
      id: 'getOwnUsage',
      summary: "The caller's usage, or the organisation's for an admin",
      path: '/v1/usage',
      query: reportQuery,
    },
    async ({ ctx, manager, query }) => {
      sendReport(ctx, await openOwnUsage(manager, query), query.format);
    },
  ),
  managementRoute(
    {
      ...report,
      id: 'getUsage',
      summary: 'Usage by day, key and model',
      path: '/v1/admin/usage',
      scope: 'admin',
      query: reportQuery.extend({ organisation: z.string().optional() }),
    },
    async ({ ctx, manager, query }) => {
      sendReport(ctx, await openUsage(manager, query), query.format);
    },
  ),
  managementRoute(
    {
      id: 'getRequest',
      summary: 'What a request cost, by its X-Request-Id',
      method: 'GET',
      path: '/v1/requests/:id',
      reply: chargeSchema,
    },
    async ({ manager, services, id }) => {
      // History is stored after the reply, and its caller may ask at once.
      await services.archive.settled(id);
      return getCharge(manager, id);
    },
  ),
];
