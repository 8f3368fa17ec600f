import { countAttempt, TALLIES } from '../../dist/accounts/attempts.js';
import { listEntries } from '../../dist/history/entries.js';
import { createKey, getKey } from '../../dist/management/keys.js';
import { removeMember } from '../../dist/management/members.js';
import { issueOwnerKeyOnce, issueSetUpLink } from '../../dist/management/owner.js';
import { setUp } from '../../dist/management/sign-in.js';
import { getUsage } from '../../dist/management/usage.js';
import { archiveOf } from '../support/history.js';
import { PASSWORD, tokenIn } from '../support/people.js';
import { addHistory, addUsage } from '../support/records.js';
import { connect, testOnBoth } from '../support/store.js';

/** Runs `attempt` several times at once, from two processes, and gives the number that succeeded. */
async function successes(t, managers, count, code, attempt) {
  const tries = Array.from({ length: count }, (_, index) => attempt(managers[index % 2], index));
  const failures = (await Promise.allSettled(tries)).filter(({ reason }) => reason);
  for (const { reason } of failures) t.is(reason.code, code);
  return count - failures.length;
}

testOnBoth('what may happen once, or up to a limit, does so when processes race', async (t, open) => {
  const owner = await open({ SYRINX_MAX_KEYS: '4' });
  const { store, settings } = owner;
  const both = [owner, await connect(t, settings)];

  const delivered = [];
  await successes(t, both, 4, '', (manager) => issueOwnerKeyOnce(manager, async (key) => delivered.push(key)));
  t.is(delivered.length, 1);

  const { id: keyId } = await createKey(owner, 'org_owner', { name: 'Admin', scopes: ['admin'] });
  const actor = { keyId, organisationId: 'org_owner', scopes: ['admin'] };
  const addKey = (manager) => createKey({ ...manager, actor }, 'org_owner', { name: 'Key' });
  t.is(await successes(t, both, 10, 'conflict', addKey), 2);

  const guess = (manager) => countAttempt(manager.store, TALLIES.email('ada@example.com'));
  t.is(await successes(t, both, 20, 'rate_limited', guess), 10);

  const tokens = await Promise.all(both.map(async (manager) => tokenIn(await issueSetUpLink(manager, 'http://x'))));
  const becomeFirst = (manager, index) =>
    setUp({ ...manager, tokens: {} }, { token: tokens[index], email: `${index}@a.b`, name: 'A', password: PASSWORD });
  t.is(await successes(t, both, 2, 'not_found', becomeFirst), 1);

  const first = await store.selectFrom('users').selectAll().executeTakeFirstOrThrow();
  await store
    .insertInto('users')
    .values({ ...first, id: 'user_second', email: 'second@a.b' })
    .execute();
  const removeOperator = (manager, index) => removeMember(manager, [first.id, 'user_second'][index]);
  t.is(await successes(t, both, 2, 'conflict', removeOperator), 1);
});

testOnBoth('searches, long reports and odd ids give the same answers', async (t, open) => {
  const manager = await open();
  await addHistory(manager, ['Café at 100%', 'cafe_au_lait', 'Tea\0time']);
  const found = async (search) =>
    (await listEntries(archiveOf(manager).archive, manager.actor, { limit: 9, search })).data.length;
  t.deepEqual(await Promise.all(['CAFE', '%', '_', 'tea time', '\0'].map(found)), [2, 1, 1, 1, 3]);

  await addUsage(manager, { days: 30, keys: 12 });
  const { data } = await getUsage(manager, { from: '2030-01-01', to: '2030-12-31' });
  const order = data.map(({ day, key_id, model }) => `${day} ${key_id} ${model}`);
  t.is(new Set(order).size, 720);
  t.deepEqual(order, order.toSorted());
  await t.throwsAsync(getKey(manager, 'key_\0'), { code: 'not_found' });
});
