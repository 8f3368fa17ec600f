import { z } from 'zod';
import { ROLES } from '../accounts/roles.js';
import { generateToken, hashToken } from '../accounts/tokens.js';
import { ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { DAY_MS, MINUTE_MS, timestamp } from '../time.js';

// A link lets its holder choose a password once: as the first operator, as an invited member, or in place of a lost one.

export type Link = Schema['links'];

const LIFE_MS: Record<Link['kind'], number> = { setup: 60 * MINUTE_MS, invite: 7 * DAY_MS, reset: 60 * MINUTE_MS };

export const tokenSchema = z.string().trim().max(200).describe('What follows the # in the link');

export const linkSchema = z.object({
  kind: z.enum(['setup', 'invite', 'reset']),
  email: z.string().nullable(),
  role: z.enum(ROLES),
  organisation_name: z.string(),
  expires_at: z.string(),
});

type NewLink = Pick<Link, 'kind' | 'organisation_id' | 'role'> & Partial<Pick<Link, 'email' | 'user_id' | 'limits'>>;

/** `site` is where the dashboard is. The token goes in the fragment, which browsers send to no server or proxy. */
export async function createLink(store: Store, site: string, fields: NewLink) {
  const token = generateToken();
  const link = await store
    .insertInto('links')
    .values({
      limits: '{}',
      ...fields,
      id: newId('link'),
      hash: hashToken(token),
      created_at: timestamp(),
      expires_at: timestamp(Date.now() + LIFE_MS[fields.kind]),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return { link, token, url: `${site}/${fields.kind}#${token}` };
}

export const openLinks = (store: Store) => store.selectFrom('links').where('links.expires_at', '>', timestamp());

export async function findLink(store: Store, token: string, kind?: Link['kind']) {
  const link = await openLinks(store)
    .innerJoin('organisations', 'organisations.id', 'organisation_id')
    .selectAll('links')
    .select('organisations.name as organisation_name')
    .where('hash', '=', hashToken(token))
    .executeTakeFirst();
  if (link && link.kind === (kind ?? link.kind)) return link;
  throw new ServiceError('not_found', 'This link has expired or has been used. Ask for a new one.');
}

/** None may outlive the coming of an operator, however they came. */
export async function voidSetUpLinks(store: Store): Promise<void> {
  await store.deleteFrom('links').where('kind', '=', 'setup').execute();
}

export async function describeLink(store: Store, token: string): Promise<z.infer<typeof linkSchema>> {
  const { kind, email, role, organisation_name, expires_at } = await findLink(store, token);
  return { kind, email, role, organisation_name, expires_at };
}
