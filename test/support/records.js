import { Archive } from '../../dist/history/archive.js';
import { fold } from '../../dist/history/search.js';
import { newId } from '../../dist/ids.js';
import { DAY_MS, dayOf, timestamp } from '../../dist/time.js';

const ROWS_PER_INSERT = 1000;

async function insert(store, table, rows) {
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await store
      .insertInto(table)
      .values(rows.slice(start, start + ROWS_PER_INSERT))
      .execute();
  }
}

/** History entries of the actor's, without audio. */
export function addHistory({ store, actor }, texts) {
  const same = { organisation_id: actor.organisationId, key_id: actor.keyId, created_at: timestamp() };
  const sound = { model: 'kokoro-82m-v1', voice: 'af_heart', format: 'wav', ticks: 1, bytes: 0 };
  const entry = (text) => ({
    ...same,
    ...sound,
    id: newId('gen'),
    request_id: newId('req'),
    text,
    folded_text: fold(text),
  });
  return insert(store, 'history', texts.map(entry));
}

/** Usage of two models by each key on each day, from the start of 2030. */
export function addUsage({ store, actor }, { days, keys }) {
  const rows = Array.from({ length: days * keys * 2 }, (_, index) => ({
    organisation_id: actor.organisationId,
    day: dayOf(Date.UTC(2030, 0) + Math.floor(index / (2 * keys)) * DAY_MS),
    key_id: `key_${(index >> 1) % keys}`,
    model: index % 2 ? 'kokoro-82m-v1' : 'piper-v1',
    ...{ requests: 1, ticks: index, cost: index },
  }));
  return insert(store, 'daily_usage', rows);
}

export const archiveOf = ({ store, settings }) => new Archive(store, settings);
