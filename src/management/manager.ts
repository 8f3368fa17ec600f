import { requireScope } from '../accounts/caller.js';
import type { Scope } from '../accounts/keys.js';
import { nameOf } from '../accounts/ownership.js';
import { ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import type { Store } from '../store/store.js';
import { exclusively } from '../store/transactions.js';
import { timestamp } from '../time.js';

/** Who asks: a key, a signed-in person, or whoever can run the command line on the data folder. */
export interface Actor {
  /** Its name in the audit log. */
  keyId: string;
  /** The person who is signed in, or whose key this is. */
  userId?: string;
  organisationId: string;
  scopes: readonly Scope[];
}

/** The first argument of every management function. Each of them checks what the actor may do. */
export interface Manager {
  store: Store;
  settings: Settings;
  actor: Actor;
}

export interface Change {
  organisationId: string | null;
  action: string;
  subject: string;
  details?: object;
}

export const isOperator = (actor: Actor): boolean => actor.scopes.includes('operator');

export const reaches = (actor: Actor, organisationId: string): boolean =>
  isOperator(actor) || organisationId === actor.organisationId;

export const notFound = (what: string) => new ServiceError('not_found', `There is no such ${what}.`);

/** To an admin, another organisation looks like one that does not exist. */
export async function findOrganisation({ store, actor }: Manager, id: string) {
  requireScope(actor, 'admin');
  const row = await store.selectFrom('organisations').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row || !reaches(actor, id)) throw notFound('organisation');
  return row;
}

/** The organisation that a report is kept to: the one asked for, or else an admin's own. An operator may see all. */
export async function reportedOrganisation(manager: Manager, id?: string): Promise<string | undefined> {
  const { actor } = manager;
  if (id === undefined && isOperator(actor)) return undefined;
  return (await findOrganisation(manager, id ?? actor.organisationId)).id;
}

/** Runs `work` in a transaction, or as part of the one that is open. Changes by management are made one at a time. */
export function atomically<T>(manager: Manager, work: (manager: Manager) => Promise<T>): Promise<T> {
  return exclusively(manager.store, (store) => work({ ...manager, store }));
}

/** Logs a change, in the transaction that makes it, and so tells running services of it. */
export async function record({ store, actor }: Manager, change: Change): Promise<void> {
  const { revision } = await store
    .updateTable('service')
    .set((row) => ({ revision: row('revision', '+', 1) }))
    .returning('revision')
    .executeTakeFirstOrThrow();
  await store
    .insertInto('audit_log')
    .values({
      number: revision,
      organisation_id: change.organisationId,
      actor: actor.keyId,
      actor_name: nameOf(store, actor.keyId),
      action: change.action,
      subject: change.subject,
      details: JSON.stringify(change.details ?? {}),
      created_at: timestamp(),
    })
    .execute();
}
