import { z } from 'zod';
import { madeBy } from '../accounts/ownership.js';
import { formatMoney, TICKS_PER_SECOND } from '../billing/units.js';
import { moneySchema } from './fields.js';
import { type Manager, notFound } from './manager.js';
import { entrySchema } from './money.js';

export const chargeSchema = entrySchema
  .pick({ audio_seconds: true, allowance_seconds: true, price_per_minute: true })
  .extend({
    request_id: z.string(),
    model: z.string(),
    cost: moneySchema,
    currency: z.string(),
    history_id: z.string().nullable(),
  });
export type Charge = z.infer<typeof chargeSchema>;

/** What the ledger holds for one request: a single charge, or the instalments of one that paid as it went. */
export async function getCharge({ store, settings, actor }: Manager, id: string): Promise<Charge> {
  const notBilled = notFound('billed request');
  if (!/^req_[0-9a-f]{32}$/.test(id)) throw notBilled;
  const entries = await store
    .selectFrom('ledger')
    .selectAll()
    .where((row) => row.and({ organisation_id: actor.organisationId, kind: 'charge' }))
    // Instalments add a number to the id, and a range finds them in the index.
    .where((row) => row.between('reference', id, `${id}z`))
    .where(madeBy(store, actor))
    .execute();
  const [first] = entries;
  if (!first) throw notBilled;
  const stored = await store.selectFrom('history').select('id').where('request_id', '=', id).executeTakeFirst();
  const total = (column: 'ticks' | 'allowance_ticks' | 'amount') => entries.reduce((sum, row) => sum + row[column], 0);
  return {
    request_id: id,
    model: first.model ?? '',
    audio_seconds: total('ticks') / TICKS_PER_SECOND,
    allowance_seconds: total('allowance_ticks') / TICKS_PER_SECOND,
    price_per_minute: formatMoney(first.price),
    cost: formatMoney(-total('amount')),
    currency: settings.currency,
    history_id: stored?.id ?? null,
  };
}
