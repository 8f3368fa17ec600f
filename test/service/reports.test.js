import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { listEntries } from '../../dist/history/entries.js';
import { fold } from '../../dist/history/search.js';
import { getUsage, openUsage, usageAsCsv, usageAsJson } from '../../dist/management/usage.js';
import { addHistory, addUsage, archiveOf } from '../support/records.js';
import { testOnBoth } from '../support/store.js';
import { trials } from '../support/trials.js';

async function search(manager, words, limit = 200) {
  const texts = [];
  for (let before; before !== null;) {
    const page = await listEntries(archiveOf(manager), manager.actor, { search: words, limit, before });
    texts.push(...page.data.map((entry) => entry.text));
    before = page.next;
  }
  return texts;
}

testOnBoth('a search ignores case and accents, and takes signs as they are', async (t, open) => {
  const manager = await open();
  const texts = ['Ein GRÜSSE-Paket', 'Привет, МИР', '東京は雨です', 'It’s 100% sure!', 'a_b', 'a\\b', 'ΟΔΟΣ', 'कुल'];
  await addHistory(manager, texts);
  const found = { grüße: 0, 'мир привет': 1, 雨: 2, "it's": 3, '%': 3, '!': 3, a_b: 4, '\\': 5, οδοσ: 6, कुल: 7 };
  for (const [words, index] of Object.entries(found)) t.deepEqual(await search(manager, words), [texts[index]], words);
  for (const words of ['мир paket', 'कल', "' or 1=1 --"]) t.deepEqual(await search(manager, words), [], words);
  t.is((await search(manager, ' \0 ')).length, texts.length);
});

testOnBoth('a search finds each match once and in order, however far apart they lie', async (t, open) => {
  const manager = await open();
  const texts = Array.from({ length: 10_002 }, (_, index) => `entry <${index}>`);
  await addHistory(manager, texts);
  const matching = (words) => texts.filter((entry) => fold(entry).includes(words)).reverse();
  // The first three have matches on both sides of where one statement ends and the next begins.
  const examples = [
    ['<500', 3],
    ['1>', 200],
    ['002>', 1],
    ['<0>', 1],
  ];
  const words = fc.integer({ min: 100, max: 9999 }).map(String);
  const agrees = fc.asyncProperty(words, fc.integer({ min: 1, max: 20 }), async (wanted, limit) => {
    t.deepEqual(await search(manager, wanted, limit), matching(wanted));
  });
  await fc.assert(agrees, { ...trials(12), examples });
});

testOnBoth('a usage report holds each row once, in JSON and in CSV, whatever its length', async (t, open) => {
  const manager = await open();
  await addUsage(manager, { days: 3, keys: 250 });
  for (const days of [0, 1, 2, 3]) {
    const to = days === 0 ? '2029-12-31' : `2030-01-0${days}`;
    const query = { from: '2029-12-01', to };
    const usage = await getUsage(manager, query);
    t.is(new Set(usage.data.map(({ day, key_id, model }) => day + key_id + model)).size, days * 500);
    t.deepEqual(JSON.parse(await text(usageAsJson(await openUsage(manager, query)))), usage);
    t.is((await text(usageAsCsv(await openUsage(manager, query)))).trim().split('\r\n').length, days * 500 + 1);
  }
});
