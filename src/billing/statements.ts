// The statements of a charge, which a caller waits for.
import { prepared } from '../store/prepared.js';
import type { Schema } from '../store/schema.js';

/** An update is the one way to lock a row that every dialect has. */
export const lockAccount = prepared((store, { id }: { id: string }) =>
  store
    .updateTable('accounts')
    .set((row) => ({ entries: row.ref('entries') }))
    .where('organisation_id', '=', id)
    .returningAll(),
);

export const saveAccount = prepared((store, { organisation_id, ...account }: Schema['accounts']) =>
  store.updateTable('accounts').set(account).where('organisation_id', '=', organisation_id),
);

export const insertEntry = prepared((store, entry: Schema['ledger']) =>
  store
    .insertInto('ledger')
    .values(entry)
    .onConflict((conflict) => conflict.columns(['organisation_id', 'kind', 'reference']).doNothing()),
);

export const addUsage = prepared((store, usage: Schema['daily_usage']) =>
  store
    .insertInto('daily_usage')
    .values(usage)
    .onConflict((conflict) =>
      conflict.columns(['organisation_id', 'day', 'key_id', 'model']).doUpdateSet((row) => ({
        requests: row('daily_usage.requests', '+', usage.requests),
        ticks: row('daily_usage.ticks', '+', usage.ticks),
        cost: row('daily_usage.cost', '+', usage.cost),
      })),
    ),
);

export const addFreeUsage = prepared((store, usage: Schema['monthly_free_usage']) =>
  store
    .insertInto('monthly_free_usage')
    .values(usage)
    .onConflict((conflict) =>
      conflict
        .columns(['organisation_id', 'month', 'model'])
        .doUpdateSet((row) => ({ ticks: row('monthly_free_usage.ticks', '+', usage.ticks) })),
    ),
);

export const deleteReservation = prepared((store, key: { organisation_id: string; request_id: string }) =>
  store
    .deleteFrom('reservations')
    .where('organisation_id', '=', key.organisation_id)
    .where('request_id', '=', key.request_id),
);
