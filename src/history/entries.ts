import { z } from 'zod';
import { madeBy, nameOf, type Reader } from '../accounts/ownership.js';
import { TICKS_PER_SECOND } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { pageOf, pageQuery, pageSchema } from '../store/paging.js';
import type { Schema } from '../store/schema.js';
import type { Archive } from './archive.js';
import { type Retention, retentionSchema } from './retention.js';
import { containsWords } from './search.js';

/** How many entries one statement looks through. Other reads, such as those of keys, get their turn in between. */
const STRETCH = 5000;

const filter = z.string().min(1).max(200).optional();

export const historyQuery = pageQuery.extend({
  search: z.string().max(200).optional().describe('Words that the text must all hold, in any case and accents'),
  model: filter,
  voice_id: filter,
  key: filter.describe('The id of a key or a person'),
});

export const historyEntrySchema = z.object({
  id: z.string(),
  request_id: z.string(),
  key_id: z.string().describe('The id of a key or a person'),
  key_name: z.string().nullable().describe("The key's name or the person's email, and null once they are gone"),
  model: z.string(),
  voice_id: z.string(),
  text: z.string(),
  output_format: z.string(),
  duration_s: z.number(),
  bytes: z.int(),
  created_at: z.string(),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

export const historyPageSchema = pageSchema(historyEntrySchema).extend({ retention: retentionSchema });

type Row = Omit<Schema['history'], 'organisation_id' | 'folded_text'> & { key_name: string | null };

function describe({ voice, format, ticks, ...same }: Row): HistoryEntry {
  return { ...same, voice_id: voice, output_format: format, duration_s: ticks / TICKS_PER_SECOND };
}

/** Not even an operator reads another organisation's. */
const entriesOf = ({ store }: Archive, { organisationId }: Reader) =>
  store.selectFrom('history').where('organisation_id', '=', organisationId);

const visibleTo = (archive: Archive, reader: Reader) =>
  entriesOf(archive, reader)
    .where(madeBy(archive.store, reader))
    .select(['id', 'request_id', 'key_id', 'model', 'voice', 'text', 'format', 'ticks', 'bytes', 'created_at'])
    .select((row) => nameOf(archive.store, row.ref('history.key_id')).as('key_name'));

/** The ranges of ids that hold the organisation's entries, from the newest back. The index alone gives them. */
async function* stretches(archive: Archive, reader: Reader, retention: Retention, before = 'gen_z') {
  const oldest = archive.oldestKept(retention);
  for (let end: string | undefined = before; end !== undefined;) {
    const last: { id: string } | undefined = await entriesOf(archive, reader)
      .select('id')
      .where('id', '>=', oldest)
      .where('id', '<', end)
      .orderBy('id', 'desc')
      .limit(1)
      .offset(STRETCH - 1)
      .executeTakeFirst();
    yield { start: last?.id ?? oldest, end };
    end = last?.id;
  }
}

export async function listEntries(archive: Archive, reader: Reader, query: z.output<typeof historyQuery>) {
  const { limit, before, search = '', model, voice_id, key } = query;
  const retention = await archive.retention(reader.organisationId);
  const matches = visibleTo(archive, reader)
    .where((row) => row.and({ model, voice: voice_id, key_id: key }))
    .where((row) => row.and(containsWords(search)))
    .orderBy('id', 'desc');
  const rows: Row[] = [];
  for await (const { start, end } of stretches(archive, reader, retention, before)) {
    const within = matches.where('id', '>=', start).where('id', '<', end);
    rows.push(...(await within.limit(limit + 1 - rows.length).execute()));
    if (rows.length > limit) break;
  }
  return { ...pageOf(rows.map(describe), limit, 'id'), retention };
}

export const noSuchEntry = () => new ServiceError('not_found', 'There is no such History entry.');

export async function getEntry(archive: Archive, reader: Reader, id: string): Promise<HistoryEntry> {
  const oldest = archive.oldestKept(await archive.retention(reader.organisationId));
  const row = await visibleTo(archive, reader).where('id', '=', id).executeTakeFirst();
  if (!row || id < oldest) throw noSuchEntry();
  return describe(row);
}

export async function deleteEntry(archive: Archive, reader: Reader, id: string): Promise<void> {
  await getEntry(archive, reader, id);
  await archive.remove(reader.organisationId, [id]);
}
