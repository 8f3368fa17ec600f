import { SCOPES } from '../accounts/keys.js';
import type { Settings } from '../settings/index.js';
import type { Store } from '../store/store.js';
import { timestamp } from '../time.js';
import { createKey } from './keys.js';
import { createLink } from './links.js';
import { atomically, type Manager } from './manager.js';
import { countOperators } from './members.js';
import { createOrganisation } from './organisations.js';

export const OWNER_ORGANISATION = 'org_owner';

const OUT_OF_REACH = {
  requests_per_minute: 1e7,
  requests_per_day: 1e9,
  concurrency: 1e5,
  sockets: 1e5,
  discovery_per_minute: 1e7,
};

/** Runs `work` unless any process ever has. If it fails, nothing is kept and the next call tries again. */
function once(outer: Manager, name: string, work: (manager: Manager) => Promise<unknown>): Promise<void> {
  return atomically(outer, async (manager) => {
    const isFirst = await manager.store
      .insertInto('milestones')
      .values({ name, reached_at: timestamp() })
      .onConflict((conflict) => conflict.doNothing())
      .returning('name')
      .executeTakeFirst();
    if (isFirst) await work(manager);
  });
}

/** Management by whoever runs the service, who is an operator. Their organisation is made on first use. */
export async function manageAsOwner(store: Store, settings: Settings, name: 'cli' | 'service'): Promise<Manager> {
  const owner = { store, settings, actor: { keyId: name, organisationId: OWNER_ORGANISATION, scopes: SCOPES } };
  await once(owner, 'owner_made', (manager) =>
    createOrganisation(manager, { name: 'Owner', billing: 'metered', limits: OUT_OF_REACH }, OWNER_ORGANISATION),
  );
  return owner;
}

/** The address at which the first operator makes their account, or nothing if there is an operator. */
export function issueSetUpLink(owner: Manager, site: string): Promise<string | undefined> {
  return atomically(owner, async ({ store }) => {
    if ((await countOperators(store)) > 0) return undefined;
    return (await createLink(store, site, { kind: 'setup', organisation_id: OWNER_ORGANISATION, role: 'operator' }))
      .url;
  });
}

export function issueOwnerKeyOnce(owner: Manager, deliver: (key: string) => Promise<void>): Promise<void> {
  return once(owner, 'owner_key_issued', async (manager) => {
    const { key } = await createKey(manager, OWNER_ORGANISATION, { name: 'Owner', scopes: [...SCOPES] });
    await deliver(key);
  });
}
