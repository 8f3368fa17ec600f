import { type Expression, expressionBuilder, sql, type SqlBool } from 'kysely';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { type Caller, isPerson } from './caller.js';
import { grants } from './keys.js';

// Charges, usage and History name their maker in `key_id`, which holds the id of a key or of a person.

export type Reader = Pick<Caller, 'keyId' | 'userId' | 'organisationId' | 'scopes'>;

/** The rows of its organisation that a reader may see: a key its own, a member also their keys', and an admin all. */
export function madeBy(store: Store, reader: Reader): Expression<SqlBool> {
  if (grants(reader.scopes, 'admin')) return sql.lit(true);
  const where = expressionBuilder<Schema, 'history'>();
  const own = where('key_id', '=', reader.keyId);
  if (!isPerson(reader)) return own;
  return own.or('key_id', 'in', store.selectFrom('api_keys').select('id').where('user_id', '=', reader.keyId));
}

/** A key's name or a person's email, and null once they are gone. */
export function nameOf(store: Store, id: Expression<string | null> | string) {
  return store.fn
    .coalesce(
      store.selectFrom('api_keys').select('name').where('api_keys.id', '=', id),
      store.selectFrom('users').select('email').where('users.id', '=', id),
    )
    .$castTo<string | null>();
}
