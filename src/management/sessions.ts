import { z } from 'zod';
import type { Address } from '../addresses.js';
import { SCOPES_OF } from '../accounts/roles.js';
import { generateToken, hashToken } from '../accounts/tokens.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { DAY_MS, timestamp } from '../time.js';
import { atomically, type Manager, record } from './manager.js';
import { countOperators, describeMember, memberSchema } from './members.js';

/**
 * What a browser holds. `session` signs it in. `browser` outlasts that, and shows only that the person has signed in
 * there before.
 */
export type Tokens = Record<'session' | 'browser', string>;

export const TOKEN_LIFE_MS: Record<keyof Tokens, number> = { session: 14 * DAY_MS, browser: 365 * DAY_MS };

const TABLES = { session: 'sessions', browser: 'known_browsers' } as const;

/** Someone at a browser, who need not be signed in. */
export interface Visitor extends Pick<Manager, 'store' | 'settings'> {
  address: Address | undefined;
  tokens: Partial<Tokens>;
}

export type User = Schema['users'];

export const sessionSchema = z.object({
  user: memberSchema.nullable().describe('null when nobody is signed in'),
  organisation: z.object({ id: z.string(), name: z.string() }).nullable(),
  setup_pending: z.boolean().describe('Whether the service still waits for its first operator'),
  sign_up: z.boolean().describe('Whether anyone may make an account'),
});
export type Session = z.infer<typeof sessionSchema>;

export function actingAs({ store, settings }: Visitor, user: Pick<User, 'id' | 'organisation_id' | 'role'>): Manager {
  const { id, organisation_id, role } = user;
  return {
    store,
    settings,
    actor: { keyId: id, userId: id, organisationId: organisation_id, scopes: SCOPES_OF[role] },
  };
}

/** The person to whom one of the visitor's tokens was given, while it lasts. */
export function holderOf({ store, tokens }: Visitor, kind: keyof Tokens): Promise<User | undefined> {
  const holder = store
    .selectFrom(TABLES[kind])
    .select('user_id')
    .where('hash', '=', hashToken(tokens[kind] ?? ''))
    .where('expires_at', '>', timestamp());
  return store.selectFrom('users').selectAll().where('id', 'in', holder).executeTakeFirst();
}

export async function getSession(visitor: Visitor): Promise<Session> {
  const { store, settings } = visitor;
  const service = { setup_pending: (await countOperators(store)) === 0, sign_up: settings.signUp };
  const user = await holderOf(visitor, 'session');
  if (!user) return { user: null, organisation: null, ...service };
  const organisation = await store
    .selectFrom('organisations')
    .select(['id', 'name'])
    .where('id', '=', user.organisation_id)
    .executeTakeFirstOrThrow();
  return { user: describeMember(user), organisation, ...service };
}

async function withdraw(store: Store, kind: keyof Tokens, token = ''): Promise<void> {
  await store.deleteFrom(TABLES[kind]).where('hash', '=', hashToken(token)).execute();
}

/** Signs the actor in, within the open transaction. The new tokens take the place of those that the browser had. */
export async function openSession(manager: Manager, { tokens }: Visitor): Promise<Tokens> {
  const { store, actor } = manager;
  async function replace(kind: keyof Tokens): Promise<string> {
    await withdraw(store, kind, tokens[kind]);
    const token = generateToken();
    await store
      .insertInto(TABLES[kind])
      .values({ hash: hashToken(token), user_id: actor.keyId, expires_at: timestamp(Date.now() + TOKEN_LIFE_MS[kind]) })
      .execute();
    return token;
  }
  await store.updateTable('users').set({ last_signed_in_at: timestamp() }).where('id', '=', actor.keyId).execute();
  await record(manager, { organisationId: actor.organisationId, action: 'user.sign_in', subject: actor.keyId });
  return { session: await replace('session'), browser: await replace('browser') };
}

export async function signOut(visitor: Visitor): Promise<void> {
  const user = await holderOf(visitor, 'session');
  if (!user) return;
  await atomically(actingAs(visitor, user), async (manager) => {
    await withdraw(manager.store, 'session', visitor.tokens.session);
    await record(manager, { organisationId: user.organisation_id, action: 'user.sign_out', subject: user.id });
  });
}

/** Signs the actor out of every browser but the one that holds `kept`, and has those forgotten. */
export async function endOtherSessions({ store, actor }: Manager, kept: Partial<Tokens>): Promise<void> {
  for (const kind of ['session', 'browser'] as const) {
    await store
      .deleteFrom(TABLES[kind])
      .where('user_id', '=', actor.keyId)
      .where('hash', '!=', hashToken(kept[kind] ?? ''))
      .execute();
  }
}

export async function removeExpired(store: Store): Promise<void> {
  for (const table of ['sessions', 'known_browsers', 'links', 'attempts'] as const) {
    await store.deleteFrom(table).where('expires_at', '<=', timestamp()).execute();
  }
}
