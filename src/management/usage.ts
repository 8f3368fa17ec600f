import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { madeBy, nameOf } from '../accounts/ownership.js';
import { formatMoney, TICKS_PER_SECOND } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { dayOf, monthOf } from '../time.js';
import { moneySchema } from './fields.js';
import { type Manager, reportedOrganisation } from './manager.js';

const MAX_ROWS = 50_000;
/** A report is read and written this many rows at a time, each a few milliseconds of the event loop. */
const BATCH = 500;

const day = z.iso.date('Expected a date such as 2030-01-31.');

export const usageQuery = z.strictObject({
  from: day.optional().describe('The first day, in UTC. By default, the first of the month of `to`.'),
  to: day.optional().describe('The last day. By default, today.'),
  key: z.string().min(1).optional().describe('The id of a key or a person'),
  model: z.string().min(1).optional(),
});
type UsageQuery = z.output<typeof usageQuery>;

const rowSchema = z.object({
  day: z.string(),
  organisation_id: z.string(),
  organisation_name: z.string(),
  key_id: z.string().describe('The id of a key or a person'),
  key_name: z.string().nullable().describe("The key's name or the person's email, and null once they are gone"),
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
  { store, settings, actor }: Manager,
  organisation: string | undefined,
  given: UsageQuery,
): Promise<Usage> {
  const { to = dayOf(Date.now()), from = `${monthOf(Date.parse(to))}-01`, key, model } = given;
  if (from > to) throw new ServiceError('validation_error', `from (${from}) is after to (${to}).`);
  const rows = store
    .selectFrom('daily_usage as usage')
    .innerJoin('organisations', 'organisations.id', 'usage.organisation_id')
    .select(['day', 'usage.organisation_id', 'organisations.name as organisation_name', 'key_id'])
    .select((row) => nameOf(store, row.ref('usage.key_id')).as('key_name'))
    .select(['model', 'requests', 'ticks', 'cost'])
    .where('day', '<=', to)
    .where((row) => row.and({ 'usage.organisation_id': organisation, key_id: key, model }))
    .where(madeBy(store, actor))
    .orderBy('day')
    .orderBy('key_id')
    .orderBy('model')
    .limit(BATCH);
  const data: Usage['data'] = [];
  for (;;) {
    const last = data.at(-1) ?? { day: from, key_id: '', model: '' };
    const batch = await rows
      .where((row) => row(row.refTuple('day', 'key_id', 'model'), '>', row.tuple(last.day, last.key_id, last.model)))
      .execute();
    for (const { ticks, cost, ...row } of batch) {
      data.push({ ...row, audio_seconds: ticks / TICKS_PER_SECOND, cost: formatMoney(cost) });
    }
    if (data.length > MAX_ROWS) {
      throw new ServiceError('validation_error', `The report has over ${MAX_ROWS} rows. Ask for fewer days.`);
    }
    if (batch.length < BATCH) return { from, to, currency: settings.currency, data };
  }
}

/** Of one organisation or, for an operator, of all. */
export async function getUsage(manager: Manager, query: UsageQuery & { organisation?: string }): Promise<Usage> {
  return report(manager, await reportedOrganisation(manager, query.organisation), query);
}

/** Of the caller's key, of a member and their keys or, for an admin, of the organisation. */
export function getOwnUsage(manager: Manager, query: UsageQuery): Promise<Usage> {
  return report(manager, manager.actor.organisationId, query);
}

/** There is always a first batch, though it may be empty. */
async function* inBatches({ data }: Usage) {
  for (let start = 0; start === 0 || start < data.length; start += BATCH) {
    yield { rows: data.slice(start, start + BATCH), isFirst: start === 0 };
    await nextTurn();
  }
}

export async function* usageAsJson(usage: Usage): AsyncGenerator<string> {
  const { from, to, currency } = usage;
  yield `${JSON.stringify({ from, to, currency }).slice(0, -1)},"data":[`;
  for await (const { rows, isFirst } of inBatches(usage))
    yield (isFirst ? '' : ',') + JSON.stringify(rows).slice(1, -1);
  yield ']}';
}

/** A spreadsheet that is set to split at semicolons starts a cell after each of those too. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/gu;

export async function* usageAsCsv(usage: Usage): AsyncGenerator<string> {
  for await (const { rows, isFirst } of inBatches(usage)) {
    yield stringify(rows, {
      header: isFirst,
      columns: Object.keys(rowSchema.shape),
      record_delimiter: 'windows',
      cast: { string: (text) => text.replace(FORMULA_START, "'") },
    });
  }
}
