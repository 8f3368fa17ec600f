import { z } from 'zod';
import { SCOPES } from '../../accounts/keys.js';
import { limitsSchema } from '../../accounts/limits.js';
import { balanceSchema, getBalance } from '../../management/money.js';
import { getOwnUsage, getUsage, type Usage, usageAsCsv, usageQuery, usageSchema } from '../../management/usage.js';
import type { Context } from '../../server/context.js';
import { managementRoute } from '../route.js';

const reportQuery = usageQuery.extend({ format: z.enum(['json', 'csv']).default('json') });
const report = { method: 'GET', reply: usageSchema, media: ['text/csv'] } as const;

function inFormat(ctx: Context, usage: Usage, format: 'json' | 'csv'): Usage | undefined {
  if (format === 'json') return usage;
  ctx.attachment(`usage-${usage.from}-${usage.to}.csv`);
  // Without the mark, Excel reads names in a legacy code page.
  ctx.body = `\ufeff${usageAsCsv(usage)}`;
  return undefined;
}

export const accountRoutes = [
  managementRoute(
    {
      id: 'getAccount',
      summary: "The caller's balance, allowances, scopes and limits",
      method: 'GET',
      path: '/v1/account',
      reply: balanceSchema.extend({ key_id: z.string(), scopes: z.array(z.enum(SCOPES)), limits: limitsSchema }),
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
      summary: "The key's usage, or its organisation's for an admin",
      path: '/v1/usage',
      query: reportQuery,
    },
    async ({ ctx, manager, query }) => inFormat(ctx, await getOwnUsage(manager, query), query.format),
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
    async ({ ctx, manager, query }) => inFormat(ctx, await getUsage(manager, query), query.format),
  ),
];
