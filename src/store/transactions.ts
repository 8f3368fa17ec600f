import type { Store } from './store.js';

/**
 * Runs `work` in a transaction that no other such transaction overlaps, in any process, so that what it has read is
 * still true when it writes. Within one of them, `work` simply joins it.
 */
export function exclusively<T>(store: Store, work: (transaction: Store) => Promise<T>): Promise<T> {
  if (store.isTransaction) return work(store);
  return store.transaction().execute(async (transaction) => {
    await transaction
      .updateTable('service')
      .set((row) => ({ revision: row.ref('revision') }))
      .execute();
    return work(transaction);
  });
}

/** Runs reads that all see the database as it was at one moment, without holding up any writer. */
export function inSnapshot<T>(store: Store, work: (snapshot: Store) => Promise<T>): Promise<T> {
  return store.transaction().setIsolationLevel('repeatable read').setAccessMode('read only').execute(work);
}
