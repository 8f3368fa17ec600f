import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { grants } from '../accounts/keys.js';
import { formatMoney, TICKS_PER_SECOND } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { dayOf, monthOf } from '../time.js';
import { moneySchema } from './fields.js';
import { type Manager, reportedOrganisation } from './manager.js';

const MAX_ROWS = 50_000;

const day = z.iso.date('Expected a date such as 2030-01-31.');

export const usageQuery = z.strictObject({
  from: day.optional().describe('The first day, in UTC. By default, the first of the month of `to`.'),
  to: day.optional().describe('The last day. By default, today.'),
  key: z.string().min(1).optional().describe("A key's id"),
  model: z.string().min(1).optional(),
});
type UsageQuery = z.output<typeof usageQuery>;

const rowSchema = z.object({
  day: z.string(),
  organisation_id: z.string(),
  organisation_name: z.string(),
  key_id: z.string(),
  key_name: z.string().nullable().describe('null once the key is deleted'),
  model: z.string(),
  requests: z.int(),
  audio_seconds: z.number(),
  cost: moneySchema,
});

export const usageSchema = z.object({
  from: z.string(),
  to: z.string(),
  currency: z.string(),
  data: z.array(rowSchema),
});
export type Usage = z.infer<typeof usageSchema>;

async function report(
  { store, settings }: Manager,
  organisation: string | undefined,
  given: UsageQuery,
): Promise<Usage> {
  const { to = dayOf(Date.now()), from = `${monthOf(Date.parse(to))}-01`, key, model } = given;
  if (from > to) throw new ServiceError('validation_error', `from (${from}) is after to (${to}).`);
  const rows = await store
    .selectFrom('daily_usage as usage')
    .innerJoin('organisations', 'organisations.id', 'usage.organisation_id')
    .leftJoin('api_keys', 'api_keys.id', 'key_id')
    .select(['day', 'usage.organisation_id', 'organisations.name as organisation_name', 'key_id'])
    .select(['api_keys.name as key_name', 'model', 'requests', 'ticks', 'cost'])
    .where((row) => row.between('day', from, to))
    .where((row) => row.and({ 'usage.organisation_id': organisation, key_id: key, model }))
    .orderBy('day')
    .orderBy('key_id')
    .orderBy('model')
    .limit(MAX_ROWS + 1)
    .execute();
  if (rows.length > MAX_ROWS) {
    throw new ServiceError('validation_error', `The report has over ${MAX_ROWS} rows. Ask for fewer days.`);
  }
  const data = rows.map(({ ticks, cost, ...row }) => ({
    ...row,
    audio_seconds: ticks / TICKS_PER_SECOND,
    cost: formatMoney(cost),
  }));
  return { from, to, currency: settings.currency, data };
}

/** Of one organisation or, for an operator, of all. */
export async function getUsage(manager: Manager, query: UsageQuery & { organisation?: string }): Promise<Usage> {
  return report(manager, await reportedOrganisation(manager, query.organisation), query);
}

/** Of the caller's key or, for an admin, of its organisation. */
export function getOwnUsage(manager: Manager, query: UsageQuery): Promise<Usage> {
  const { keyId, organisationId, scopes } = manager.actor;
  return report(manager, organisationId, grants(scopes, 'admin') ? query : { ...query, key: keyId });
}

/** A spreadsheet that is set to split at semicolons starts a cell after each of those too. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/gu;

export function usageAsCsv({ data }: Usage): string {
  return stringify(data, {
    header: true,
    columns: Object.keys(rowSchema.shape),
    record_delimiter: 'windows',
    cast: { string: (text) => text.replace(FORMULA_START, "'") },
  });
}
