import type { Store } from '../store/store.js';
import { createKey, SCOPES } from './keys.js';

const OWNER_ORGANISATION = 'org_owner';

/** The id of the organisation of whoever runs the service, made on first use. */
export async function ownerOrganisation(store: Store): Promise<string> {
  await store
    .insertInto('organisations')
    .values({ id: OWNER_ORGANISATION, name: 'Owner', billing: 'metered', created_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return OWNER_ORGANISATION;
}

/** Makes the owner's key unless an earlier start did. If `deliver` fails, nothing is kept and the next start retries. */
export async function issueOwnerKeyOnce(store: Store, deliver: (key: string) => Promise<void>): Promise<void> {
  await store.transaction().execute(async (transaction) => {
    const isFirst = await transaction
      .insertInto('milestones')
      .values({ name: 'owner_key_issued', reached_at: new Date().toISOString() })
      .onConflict((conflict) => conflict.doNothing())
      .returning('name')
      .executeTakeFirst();
    if (!isFirst) return;
    const organisationId = await ownerOrganisation(transaction);
    await deliver(await createKey(transaction, { organisationId, name: 'Owner', scopes: SCOPES }));
  });
}
