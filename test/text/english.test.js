import test from 'ava';
import { casesIn, misreadingOf } from '../support/spoken-forms.js';

for (const table of ['english', 'unseen', 'unseen-2', 'unseen-3', 'unseen-4', 'unseen-5', 'unseen-6', 'unseen-7']) {
  const cases = casesIn(table);
  for (const kind of new Set(cases.map((entry) => entry.kind))) {
    test(`${table}: ${kind}`, async (t) => {
      const misreadings = await Promise.all(cases.filter((entry) => entry.kind === kind).map(misreadingOf));
      t.deepEqual(misreadings.filter(Boolean), []);
    });
  }
}

test('a wrong spoken form is noticed', async (t) => {
  for (const [text, spoken] of [
    ['It is $5', 'it is dollar five'],
    ['I have read it', 'i have reed it'],
    ['in the US', 'in the us'],
  ]) {
    t.truthy(await misreadingOf({ text, spoken, language: 'en-US' }), text);
  }
});
