import { readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { NO_BILL } from '../../dist/admission/bill.js';
import { createCapacity } from '../../dist/admission/capacity.js';
import { Ticket } from '../../dist/admission/ticket.js';
import { Budget } from '../../dist/admission/budget.js';
import { Floods } from '../../dist/admission/floods.js';
import { MEGABYTE } from '../../dist/numbers.js';
import { readSettings } from '../../dist/settings/index.js';

test('a lone holder may pass every bound, and keeps others out until it leaves', (t) => {
  const budget = new Budget(10, 0.5);
  const large = {};
  t.is(budget.take(large, 'a', 100), 0);
  t.is(budget.take(large, 'a', 100), 0);
  t.true(budget.take({}, 'b', 1) > 0);
  budget.release(large);
  t.is(budget.take({}, 'b', 1), 0);
});

test('an organisation at its share leaves room for another', (t) => {
  const budget = new Budget(10, 0.6);
  t.deepEqual([budget.take({}, 'a', 3), budget.take({}, 'a', 3), budget.take({}, 'a', 2)], [0, 0, 2]);
  t.deepEqual([budget.take({}, 'b', 4), budget.take({}, 'c', 1)], [0, 1]);
});

test('a request is admitted exactly when each bound holds or it is alone under that bound', (t) => {
  const step = fc.record({ index: fc.nat(5), amount: fc.option(fc.integer({ min: 1, max: 120 }), { freq: 3 }) });
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 60 }), (steps) => {
    const budget = new Budget(100, 0.5);
    const holders = [...'aabbcc'].map((organisation) => ({ organisation, held: 0 }));
    const fits = (group, limit) =>
      group.filter(({ held }) => held > 0).length <= 1 || group.reduce((sum, { held }) => sum + held, 0) <= limit;
    for (const { index, amount } of steps) {
      const holder = holders[index];
      if (amount === null) {
        budget.release(holder);
        holder.held = 0;
        continue;
      }
      holder.held += amount;
      const colleagues = holders.filter(({ organisation }) => organisation === holder.organisation);
      const expected = fits(holders, 100) && fits(colleagues, 50);
      if ((budget.take(holder, holder.organisation, amount) === 0) !== expected) return false;
      if (!expected) holder.held -= amount;
    }
    return true;
  });
  t.notThrows(() => fc.assert(property, { seed: 1 }));
});

const ticketFor = (capacity, organisationId = 'a') => new Ticket({ keyId: 'key', organisationId }, capacity, NO_BILL);

test('large uploads leave room for a short clip', (t) => {
  const capacity = createCapacity(readSettings({ SYRINX_UPLOAD_MEMORY_MB: '100', SYRINX_ORGANISATION_SHARE: '1' }));
  const upload = (megabytes) => () => ticketFor(capacity).holdMemory(megabytes * MEGABYTE);
  upload(80)();
  t.throws(upload(17), { code: 'service_unavailable' });
  t.notThrows(upload(16));
});

test('expected work is refused only when every queue that it might join is full for its organisation', (t) => {
  const capacity = createCapacity(readSettings({}));
  ticketFor(capacity).holdWork('bulk', 675);
  t.throws(() => ticketFor(capacity).expectWork(['bulk'], 1), { code: 'service_unavailable' });
  t.notThrows(() => ticketFor(capacity).expectWork(['short', 'bulk'], 1));
  t.notThrows(() => ticketFor(capacity, 'b').expectWork(['bulk'], 1));
});

test('streams and short requests share their room, but neither locks out the other, a call or another organisation', (t) => {
  const capacity = createCapacity(readSettings({ SYRINX_QUEUE_LIVE_SECONDS: '20' }));
  const hold = (urgency, seconds, ticket) => () => (ticket ?? ticketFor(capacity)).holdWork(urgency, seconds);
  // Half of the short bound and a fifth of the live one, of the three quarters that an organisation may hold.
  hold('short', 30)();
  hold('live', 4)();
  t.throws(hold('live', 2), { code: 'service_unavailable' });
  t.throws(hold('short', 4), { code: 'service_unavailable' });
  t.notThrows(hold('short', 2));
  t.notThrows(hold('live', 4, ticketFor(capacity, 'b')));
  const call = ticketFor(capacity);
  call.holdLoad('speaking', 0.1, true);
  t.notThrows(hold('live', 4, call));

  const flooded = createCapacity(readSettings({}));
  ticketFor(flooded).holdWork('short', 60);
  t.notThrows(hold('live', 1, ticketFor(flooded)));
});

test('a flood is five seconds of refusals, and ends with a pause as long', (t) => {
  const floods = new Floods();
  const refuse = (...seconds) => seconds.forEach((at) => floods.noteRefusal('a', at * 1000));
  refuse(0, 0.1, 4.9);
  t.false(floods.comesFrom('a', 6000));
  refuse(10, 14);
  t.false(floods.comesFrom('a', 14_000));
  refuse(15);
  t.deepEqual([floods.comesFrom('a', 19_900), floods.comesFrom('b', 19_900)], [true, false]);
  t.false(floods.comesFrom('a', 20_000));
});

test('a burst is taken whole, but a flood gets a short queue, which binds no other organisation or call', (t) => {
  const capacity = createCapacity(readSettings({}));
  const hold = (urgency, seconds, ticket) => () => (ticket ?? ticketFor(capacity)).holdWork(urgency, seconds);
  const backlog = ticketFor(capacity);
  hold('short', 3)();
  hold('short', 42, backlog)();
  for (const secondsAgo of [5.5, 1]) capacity.short.floods.noteRefusal('a', performance.now() - secondsAgo * 1000);
  t.throws(() => ticketFor(capacity).expectWork(['short'], 1), { code: 'service_unavailable' });

  backlog.close();
  t.throws(hold('short', 3), { code: 'service_unavailable' });
  t.notThrows(hold('short', 1.5));
  t.notThrows(hold('short', 10, ticketFor(capacity, 'b')));
  t.notThrows(hold('short', 10, ticketFor(capacity, 'b')));
  const call = ticketFor(capacity);
  call.holdLoad('speaking', 0.1, true);
  t.notThrows(hold('live', 10, call));
});

test("a flood's short queue is still long enough for the Helm chart to add replicas", (t) => {
  const values = readFileSync(new URL('../../deploy/helm/syrinx/values.yaml', import.meta.url), 'utf8');
  const target = Number(/queueSeconds: (.+)/.exec(values)[1]);
  const capacity = createCapacity(readSettings({}));
  for (const secondsAgo of [6, 3, 0]) capacity.short.floods.noteRefusal('a', performance.now() - secondsAgo * 1000);
  t.throws(
    () => {
      for (;;) ticketFor(capacity).holdWork('short', 0.5);
    },
    { code: 'service_unavailable' },
  );
  // The autoscaler ignores a tenth either way.
  t.true(capacity.short.usage.held > 1.1 * target);
});
