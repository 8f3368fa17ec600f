import { z } from 'zod';
import { countAttempt, networkOf, TALLIES, throttled } from '../accounts/attempts.js';
import { hashPassword, verifyPassword } from '../accounts/passwords.js';
import { ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import { timestamp } from '../time.js';
import { emailSchema, nameSchema } from './fields.js';
import { findLink, type Link, tokenSchema, voidSetUpLinks } from './links.js';
import { atomically, type Manager, record } from './manager.js';
import { describeMember, findUser, type Member } from './members.js';
import { createOrganisation } from './organisations.js';
import { actingAs, endOtherSessions, holderOf, openSession, type Tokens, type User, type Visitor } from './sessions.js';

export type { Session } from './sessions.js';

const typedPassword = z.string().max(256, 'Expected at most 256 characters.');
const password = typedPassword.min(10, 'Expected at least 10 characters.');

export const signInSchema = z.strictObject({ email: emailSchema, password: typedPassword });
export const resetSchema = z.strictObject({ token: tokenSchema, password });
export const joinSchema = resetSchema.extend({ name: nameSchema });
export const setUpSchema = joinSchema.extend({ email: emailSchema });
export const signUpSchema = setUpSchema.omit({ token: true }).extend({ organisation: nameSchema });
export const passwordChangeSchema = z.strictObject({ current_password: typedPassword, password });
export const profileSchema = z.strictObject({ name: nameSchema });

/** Runs `work` as a user whose password has been checked, unless it was changed while that took its time. */
function whileUnchanged<T>(
  visitor: Visitor,
  user: User,
  refusal: ServiceError,
  work: (manager: Manager) => Promise<T>,
) {
  return atomically(actingAs(visitor, user), async (manager) => {
    if ((await findUser(manager.store, 'id', user.id))?.password_hash !== user.password_hash) throw refusal;
    return work(manager);
  });
}

/**
 * An email without an account takes the same steps, and is throttled alike. A browser in which the person has signed in
 * before has a count of its own, so that no stranger's guesses can lock them out of it.
 */
export async function signIn(visitor: Visitor, { email, password }: z.output<typeof signInSchema>): Promise<Tokens> {
  const { store, address, tokens } = visitor;
  const tallies =
    (await holderOf(visitor, 'browser'))?.email === email
      ? [TALLIES.browser(tokens.browser ?? '')]
      : [TALLIES.network(networkOf(address)), TALLIES.email(email)];
  return throttled(store, tallies, async () => {
    const wrong = new ServiceError('unauthorized', 'The email or the password is wrong.');
    const user = await findUser(store, 'email', email);
    if (!(await verifyPassword(password, user?.password_hash)) || !user) throw wrong;
    return whileUnchanged(visitor, user, wrong, (manager) => openSession(manager, visitor));
  });
}

type Newcomer = Pick<User, 'organisation_id' | 'role' | 'limits' | 'email' | 'name'> & { password: string };

/** Makes an account and signs it in. `prepare` runs first in the same transaction. */
async function addUser(visitor: Visitor, newcomer: Newcomer, prepare: (manager: Manager) => Promise<unknown>) {
  const { organisation_id, role, limits, email, name } = newcomer;
  const password_hash = await hashPassword(newcomer.password);
  const user = { id: newId('user'), organisation_id, role, limits, email, name, password_hash };
  return atomically(actingAs(visitor, user), async (manager) => {
    const { store } = manager;
    await prepare(manager);
    if (await findUser(store, 'email', email)) {
      throw new ServiceError('conflict', 'This email has an account already. Sign in with it, or use another.');
    }
    await store
      .insertInto('users')
      .values({ ...user, created_at: timestamp() })
      .execute();
    const details = { email, role };
    await record(manager, { organisationId: organisation_id, action: 'user.create', subject: user.id, details });
    if (role === 'operator') await voidSetUpLinks(store);
    return openSession(manager, visitor);
  });
}

/** The link is looked up again, since another request may have spent it while the password was hashed. */
async function spend({ store }: Manager, token: string, kind: Link['kind']): Promise<void> {
  const { id } = await findLink(store, token, kind);
  await store.deleteFrom('links').where('id', '=', id).execute();
}

export async function setUp(visitor: Visitor, { token, ...person }: z.output<typeof setUpSchema>): Promise<Tokens> {
  const link = await findLink(visitor.store, token, 'setup');
  return addUser(visitor, { ...link, ...person }, (manager) => spend(manager, token, 'setup'));
}

/** Throttled, since its refusal shows the inviter that an email has an account. */
export async function join(visitor: Visitor, { token, ...person }: z.output<typeof joinSchema>): Promise<Tokens> {
  const link = await findLink(visitor.store, token, 'invite');
  return throttled(visitor.store, [TALLIES.joining(link.organisation_id)], () =>
    addUser(visitor, { ...link, ...person, email: link.email ?? '' }, (manager) => spend(manager, token, 'invite')),
  );
}

export async function signUp(visitor: Visitor, { organisation, ...person }: z.output<typeof signUpSchema>) {
  if (!visitor.settings.signUp) throw new ServiceError('forbidden', 'Sign-up is off. Ask an admin for an invite.');
  await countAttempt(visitor.store, TALLIES.signUp(networkOf(visitor.address)));
  const id = newId('org');
  return addUser(visitor, { ...person, organisation_id: id, role: 'admin', limits: '{}' }, (manager) => {
    const service = { keyId: 'service', organisationId: id, scopes: ['operator' as const] };
    return createOrganisation({ ...manager, actor: service }, { name: organisation }, id);
  });
}

async function setPassword(manager: Manager, password_hash: string, kept: Partial<Tokens>): Promise<void> {
  const { store, actor } = manager;
  await store.updateTable('users').set({ password_hash }).where('id', '=', actor.keyId).execute();
  await store.deleteFrom('links').where('user_id', '=', actor.keyId).where('kind', '=', 'reset').execute();
  await endOtherSessions(manager, kept);
  await record(manager, { organisationId: actor.organisationId, action: 'user.password', subject: actor.keyId });
}

/** Never throttled, so that whoever has the command line can always get in. */
export async function resetPassword(visitor: Visitor, { token, password }: z.output<typeof resetSchema>) {
  const link = await findLink(visitor.store, token, 'reset');
  const hash = await hashPassword(password);
  return atomically(actingAs(visitor, { ...link, id: link.user_id ?? '' }), async (manager) => {
    await spend(manager, token, 'reset');
    await setPassword(manager, hash, {});
    return openSession(manager, visitor);
  });
}

async function signedIn(visitor: Visitor): Promise<User> {
  const user = await holderOf(visitor, 'session');
  if (!user) throw new ServiceError('unauthorized', 'Sign in first.');
  return user;
}

export async function changePassword(visitor: Visitor, asked: z.output<typeof passwordChangeSchema>): Promise<void> {
  const user = await signedIn(visitor);
  await throttled(visitor.store, [TALLIES.passwordChange(user.id)], async () => {
    const wrong = new ServiceError('forbidden', 'The current password is wrong.');
    if (!(await verifyPassword(asked.current_password, user.password_hash))) throw wrong;
    const hash = await hashPassword(asked.password);
    await whileUnchanged(visitor, user, wrong, (manager) => setPassword(manager, hash, visitor.tokens));
  });
}

export async function updateProfile(visitor: Visitor, { name }: z.output<typeof profileSchema>): Promise<Member> {
  const user = await signedIn(visitor);
  await visitor.store.updateTable('users').set({ name }).where('id', '=', user.id).execute();
  return describeMember({ ...user, name });
}
