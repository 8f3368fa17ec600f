import { z } from 'zod';
import type { Caller } from '../accounts/caller.js';
import { grants } from '../accounts/keys.js';
import { TICKS_PER_SECOND } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { type PageQuery, pageOf, pageSchema } from '../store/paging.js';
import type { Schema } from '../store/schema.js';
import type { Archive } from './archive.js';
import { type Retention, retentionSchema } from './retention.js';

type Reader = Pick<Caller, 'keyId' | 'organisationId' | 'scopes'>;

export const historyEntrySchema = z.object({
  id: z.string(),
  request_id: z.string(),
  key_id: z.string(),
  model: z.string(),
  voice_id: z.string(),
  text: z.string(),
  output_format: z.string(),
  duration_s: z.number(),
  bytes: z.int(),
  created_at: z.string(),
});

export const historyPageSchema = pageSchema(historyEntrySchema).extend({ retention: retentionSchema });

function describe(row: Schema['history']): z.infer<typeof historyEntrySchema> {
  const { id, request_id, key_id, model, voice, text, format, ticks, bytes, created_at } = row;
  const duration_s = ticks / TICKS_PER_SECOND;
  return { id, request_id, key_id, model, voice_id: voice, text, output_format: format, duration_s, bytes, created_at };
}

/** A key's own entries, or its organisation's for an admin. Not even an operator reads another organisation's. */
function visibleTo(archive: Archive, { keyId, organisationId, scopes }: Reader, retention: Retention) {
  const kept = archive.store.selectFrom('history').selectAll().where('id', '>=', archive.oldestKept(retention));
  return grants(scopes, 'admin')
    ? kept.where('organisation_id', '=', organisationId)
    : kept.where('key_id', '=', keyId);
}

export async function listEntries(archive: Archive, reader: Reader, { limit, before }: PageQuery) {
  const retention = await archive.retention(reader.organisationId);
  let query = visibleTo(archive, reader, retention)
    .orderBy('id', 'desc')
    .limit(limit + 1);
  if (before !== undefined) query = query.where('id', '<', before);
  return { ...pageOf((await query.execute()).map(describe), limit, 'id'), retention };
}

export const noSuchEntry = () => new ServiceError('not_found', 'There is no such History entry.');

export async function getEntry(archive: Archive, reader: Reader, id: string) {
  const retention = await archive.retention(reader.organisationId);
  const row = await visibleTo(archive, reader, retention).where('id', '=', id).executeTakeFirst();
  if (!row) throw noSuchEntry();
  return describe(row);
}

export async function deleteEntry(archive: Archive, reader: Reader, id: string): Promise<void> {
  await getEntry(archive, reader, id);
  await archive.remove(reader.organisationId, [id]);
}
