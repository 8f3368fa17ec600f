import { z } from 'zod';
import { requireScope } from '../accounts/caller.js';
import { nameOf } from '../accounts/ownership.js';
import { credit, type Entry } from '../billing/ledger.js';
import {
  formatMoney,
  minutesToTicks,
  MONEY_PATTERN,
  parseMoney,
  TICKS_PER_MINUTE,
  TICKS_PER_SECOND,
} from '../billing/units.js';
import { Catalogue } from '../models/catalogue.js';
import { type NumberedPageQuery, readPage } from '../store/paging.js';
import { monthOf, timestamp } from '../time.js';
import { moneySchema, nameSchema } from './fields.js';
import { atomically, findOrganisation, type Manager, record } from './manager.js';

const AMOUNT_EXPECTED = 'Expected an amount other than 0 with at most six decimals, such as "25.00".';

export const topUpSchema = z.strictObject({
  amount: z
    .union([z.string().trim(), z.number().transform(String)], AMOUNT_EXPECTED)
    .refine((text) => MONEY_PATTERN.test(text) && parseMoney(text) !== 0, AMOUNT_EXPECTED)
    .describe('A negative amount corrects an earlier one'),
  reference: nameSchema.describe('Such as the id of the payment. A repeat with the same reference adds nothing.'),
});

export const entrySchema = z.object({
  number: z.int(),
  kind: z.enum(['charge', 'top_up']),
  reference: z.string().describe("A charge's request id"),
  key_id: z.string().nullable(),
  key_name: z.string().nullable().describe("The key's name or the person's email"),
  model: z.string().nullable(),
  audio_seconds: z.number(),
  allowance_seconds: z.number().describe('The part of the audio that the one-time allowance covered'),
  price_per_minute: moneySchema,
  amount: moneySchema,
  balance: moneySchema,
  created_at: z.string(),
});

export const balanceSchema = z.object({
  organisation_id: z.string(),
  billing: z.enum(['prepaid', 'metered']),
  currency: z.string(),
  balance: moneySchema,
  allowance_minutes: z.object({ tts: z.number(), stt: z.number() }),
  free_minutes: z.record(z.string(), z.number()).describe('What is left this month, for each free model'),
  open_reservations: z.int(),
});

function describe(entry: Entry & { key_name?: string | null }): z.infer<typeof entrySchema> {
  const { number, kind, reference, key_id, key_name = null, model, created_at } = entry;
  return {
    number,
    kind,
    reference,
    key_id,
    key_name,
    model,
    audio_seconds: entry.ticks / TICKS_PER_SECOND,
    allowance_seconds: entry.allowance_ticks / TICKS_PER_SECOND,
    price_per_minute: formatMoney(entry.price),
    amount: formatMoney(entry.amount),
    balance: formatMoney(entry.balance),
    created_at,
  };
}

export function topUp(outer: Manager, organisationId: string, { amount, reference }: z.output<typeof topUpSchema>) {
  return atomically(outer, async (manager) => {
    requireScope(manager.actor, 'operator');
    await findOrganisation(manager, organisationId);
    const { entry, isNew } = await credit(manager.store, organisationId, reference, parseMoney(amount));
    if (isNew) await record(manager, { organisationId, action: 'top_up', subject: reference, details: { amount } });
    return describe(entry);
  });
}

export async function listLedger(manager: Manager, organisationId: string, page: NumberedPageQuery) {
  await findOrganisation(manager, organisationId);
  const entries = manager.store
    .selectFrom('ledger')
    .selectAll()
    .select((row) => nameOf(manager.store, row.ref('ledger.key_id')).as('key_name'))
    .where('organisation_id', '=', organisationId);
  return readPage(entries, 'number', page, describe);
}

/** Any key may read its own organisation's. */
export async function getBalance(
  manager: Manager,
  id: string,
  catalogue = new Catalogue(manager.settings),
): Promise<z.infer<typeof balanceSchema>> {
  const { store, settings, actor } = manager;
  if (id !== actor.organisationId) await findOrganisation(manager, id);
  const [account, freeUsage, { reservations }] = await Promise.all([
    store
      .selectFrom('accounts')
      .innerJoin('organisations', 'id', 'organisation_id')
      .select(['billing', 'balance', 'tts_allowance', 'stt_allowance'])
      .where('id', '=', id)
      .executeTakeFirstOrThrow(),
    store
      .selectFrom('monthly_free_usage')
      .selectAll()
      .where('organisation_id', '=', id)
      .where('month', '=', monthOf(Date.now()))
      .execute(),
    store
      .selectFrom('reservations')
      .select((row) => row.fn.countAll<number>().as('reservations'))
      .where('organisation_id', '=', id)
      .where('expires_at', '>', timestamp())
      .executeTakeFirstOrThrow(),
  ]);
  const minutesLeft = (model: string) => {
    const used = freeUsage.find((row) => row.model === model)?.ticks ?? 0;
    return Math.max(0, minutesToTicks(settings.freeMinutes) - used) / TICKS_PER_MINUTE;
  };
  const freeModels = catalogue.models.filter(({ pricePerMinute }) => pricePerMinute === 0);
  return {
    organisation_id: id,
    billing: account.billing,
    currency: settings.currency,
    balance: formatMoney(account.balance),
    allowance_minutes: { tts: account.tts_allowance / TICKS_PER_MINUTE, stt: account.stt_allowance / TICKS_PER_MINUTE },
    free_minutes: Object.fromEntries(freeModels.map((model) => [model.id, minutesLeft(model.id)])),
    open_reservations: reservations,
  };
}
