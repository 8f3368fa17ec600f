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

/** A report whose rows are read as they are sent, so that it is never whole in memory. A batch may be empty. */
export interface UsageReport extends Omit<Usage, 'data'> {
  batches: AsyncIterable<Usage['data']>;
}

async function report(
  { store, settings, actor }: Manager,
  organisation: string | undefined,
  given: UsageQuery,
): Promise<UsageReport> {
  const { to = dayOf(Date.now()), from = `${monthOf(Date.parse(to))}-01`, key, model } = given;
  if (from > to) throw new ServiceError('validation_error', `from (${from}) is after to (${to}).`);
  const matches = store
    .selectFrom('daily_usage as usage')
    .where('day', '<=', to)
    .where((row) => row.and({ 'usage.organisation_id': organisation, key_id: key, model }))
    .where(madeBy(store, actor));
  if (await matches.where('day', '>=', from).select('day').limit(1).offset(MAX_ROWS).executeTakeFirst()) {
    throw new ServiceError('validation_error', `The report has over ${MAX_ROWS} rows. Ask for fewer days.`);
  }
  const rows = matches
    .innerJoin('organisations', 'organisations.id', 'usage.organisation_id')
    .select(['day', 'usage.organisation_id', 'organisations.name as organisation_name', 'key_id'])
    .select((row) => nameOf(store, row.ref('usage.key_id')).as('key_name'))
    .select(['model', 'requests', 'ticks', 'cost'])
    .orderBy('day')
    .orderBy('key_id')
    .orderBy('model')
    .limit(BATCH);

  async function* batches() {
    let last: Record<'day' | 'key_id' | 'model', string> | undefined = { day: from, key_id: '', model: '' };
    while (last) {
      const after: [string, string, string] = [last.day, last.key_id, last.model];
      const batch = await rows
        .where((row) => row(row.refTuple('day', 'key_id', 'model'), '>', row.tuple(...after)))
        .execute();
      yield batch.map(({ ticks, cost, ...row }) => ({
        ...row,
        audio_seconds: ticks / TICKS_PER_SECOND,
        cost: formatMoney(cost),
      }));
      last = batch[BATCH - 1];
      // Waiting for SQLite's thread is no pause: Node takes all of its prompt replies in one turn.
      await nextTurn();
    }
  }
  return { from, to, currency: settings.currency, batches: batches() };
}

type AdminQuery = UsageQuery & { organisation?: string };

/** Of one organisation or, for an operator, of all. */
export async function openUsage(manager: Manager, query: AdminQuery): Promise<UsageReport> {
  return report(manager, await reportedOrganisation(manager, query.organisation), query);
}

/** Of the caller's key, of a member and their keys or, for an admin, of the organisation. */
export function openOwnUsage(manager: Manager, query: UsageQuery): Promise<UsageReport> {
  return report(manager, manager.actor.organisationId, query);
}

/** All of `openUsage` at once, for the command line. */
export async function getUsage(manager: Manager, query: AdminQuery): Promise<Usage> {
  const { batches, ...heading } = await openUsage(manager, query);
  const data = [];
  for await (const rows of batches) data.push(...rows);
  return { ...heading, data };
}

export async function* usageAsJson({ batches, ...heading }: UsageReport): AsyncGenerator<string> {
  yield `${JSON.stringify(heading).slice(0, -1)},"data":[`;
  let separator = '';
  for await (const rows of batches) {
    if (rows.length > 0) yield separator + JSON.stringify(rows).slice(1, -1);
    separator = ',';
  }
  yield ']}';
}

/** A spreadsheet that is set to split at semicolons starts a cell after each of those too. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/gu;

export async function* usageAsCsv({ batches }: UsageReport): AsyncGenerator<string> {
  let header = true;
  for await (const rows of batches) {
    yield stringify(rows, {
      header,
      columns: Object.keys(rowSchema.shape),
      record_delimiter: 'windows',
      cast: { string: (text) => text.replace(FORMULA_START, "'") },
    });
    header = false;
  }
}
