import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { sql } from 'kysely';
import { AccountBill } from '../../dist/admission/bill.js';
import { Limiter } from '../../dist/admission/limiter.js';
import { Backlog } from '../../dist/billing/backlog.js';
import { Ledger } from '../../dist/billing/ledger.js';
import { getBalance } from '../../dist/management/money.js';
import { newClusterManager, newManager, postgresTest, sharedPostgres } from '../support/store.js';

const CALLER = { keyId: 'key', organisationId: 'org_owner', billing: 'prepaid', limits: {} };

function billsOf({ store, settings }) {
  const logged = [];
  const note = ({ request_id }, message) => logged.push(`${request_id}: ${message}`);
  const [ledger, limiter] = [new Ledger(store, settings), new Limiter(store)];
  const backlog = new Backlog({ warn: note, error: note });
  async function open(requestId) {
    const bill = new AccountBill(requestId, CALLER, await limiter.passFor(CALLER, 'speech'), ledger, backlog);
    await bill.open({ id: 'model', task: 'tts', pricePerMinute: 1 });
    await bill.reserve(1);
    return bill;
  }
  const charged = async () =>
    (await store.selectFrom('ledger').selectAll().execute()).map(({ reference }) => reference);
  return { open, backlog, charged, logged };
}

test('when the database cannot be written, audio that was delivered is charged later, and other audio never', async (t) => {
  const manager = await newManager(t);
  const { open, backlog, charged, logged } = billsOf(manager);
  const bills = [await open('withheld'), await open('delivered')];
  await sql`pragma query_only = on`.execute(manager.store);
  await t.throwsAsync(bills[0].settle(1), { name: 'StorageError' });
  await t.throwsAsync(bills[1].settle(1, { isDelivered: true }), { name: 'StorageError' });
  await t.throwsAsync(backlog.workOff());
  t.deepEqual(logged, ['delivered: the ledger is to be corrected']);
  await sql`pragma query_only = off`.execute(manager.store);

  for (const bill of bills) await bill.close();
  t.like(await getBalance(manager, 'org_owner'), { open_reservations: 1 });
  await backlog.workOff();
  await backlog.close();
  t.deepEqual([await charged(), logged.slice(1)], [['delivered'], ['delivered: the ledger was corrected']]);
  t.like(await getBalance(manager, 'org_owner'), { open_reservations: 0 });
});

test('a charge for delivered audio is logged while it still waits, and is made once', async (t) => {
  const manager = await newManager(t);
  const { open, backlog, charged, logged } = billsOf(manager);
  const bill = await open('slow');
  const blocker = await manager.store.startTransaction().execute();
  const settled = bill.settle(1, { isDelivered: true });
  await sleep(1100);
  const early = [...logged];
  await Promise.all([backlog.workOff(), settled, blocker.rollback().execute()]);
  t.deepEqual(early, ['slow: the ledger is to be corrected']);
  t.deepEqual([await charged(), logged.slice(1)], [['slow'], ['slow: the ledger was corrected']]);
});

postgresTest('a charge waits for PostgreSQL to restart', async (t) => {
  const { open, charged } = billsOf(await newClusterManager(t));
  const [bill, postgres] = [await open('patient'), await sharedPostgres()];
  await postgres.stop('SIGINT');
  await Promise.all([bill.settle(1), postgres.start()]);
  t.deepEqual(await charged(), ['patient']);
});
