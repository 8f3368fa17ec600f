import { isPerson } from '../accounts/caller.js';
import type { LimitOverrides } from '../accounts/limits.js';
import { ServiceError } from '../errors.js';
import type { Store } from '../store/store.js';
import { dayOf } from '../time.js';
import { openLinks } from './links.js';
import { isOperator, type Manager } from './manager.js';

// Limits are counted for each key and person. Whoever could add those without end, or swap spent ones for new, would
// have no limits.

const billedToday = (store: Store, organisationId: string, kind: 'key' | 'user') =>
  store
    .selectFrom('daily_usage')
    .select('key_id as id')
    .where((row) => row.and({ organisation_id: organisationId, day: dayOf(Date.now()) }))
    .where('key_id', 'like', `${kind}%`);

export async function requireRoomForKey({ store, settings, actor }: Manager, organisationId: string): Promise<void> {
  if (isOperator(actor)) return;
  const keys = await store
    .selectFrom('api_keys')
    .select('id')
    .where('organisation_id', '=', organisationId)
    .union(billedToday(store, organisationId, 'key'))
    .execute();
  if (keys.length < settings.maxKeys) return;
  throw new ServiceError(
    'conflict',
    `An organisation may have ${settings.maxKeys} keys. Delete one first; one used today counts until midnight UTC.`,
  );
}

export async function requireRoomForMember({ store, settings, actor }: Manager, organisationId: string): Promise<void> {
  if (isOperator(actor)) return;
  const members = await store
    .selectFrom('users')
    .select('id')
    .where('organisation_id', '=', organisationId)
    .union(openLinks(store).select('id').where('organisation_id', '=', organisationId).where('kind', '=', 'invite'))
    .union(billedToday(store, organisationId, 'user'))
    .execute();
  if (members.length < settings.maxMembers) return;
  throw new ServiceError(
    'conflict',
    `An organisation may have ${settings.maxMembers} members and invites. Remove one first; ` +
      'a member who was billed today counts until midnight UTC.',
  );
}

/** An actor's own limits pass to the keys and invites that it makes, or it could shed them by making one. */
export async function inheritedLimits({ store, actor }: Manager): Promise<LimitOverrides> {
  if (isOperator(actor)) return {};
  const { limits } = await store
    .selectFrom(isPerson(actor) ? 'users' : 'api_keys')
    .select('limits')
    .where('id', '=', actor.keyId)
    .executeTakeFirstOrThrow(() => new ServiceError('unauthorized', 'Your access has been removed.'));
  return JSON.parse(limits) as LimitOverrides;
}
