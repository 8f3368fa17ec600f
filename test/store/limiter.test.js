import { Limiter } from '../../dist/admission/limiter.js';
import { SharedKeeper } from '../../dist/admission/shared-keeper.js';
import { minutesToTicks } from '../../dist/billing/units.js';
import { postgresTest, connect, newClusterManager, sharedPostgres, testOnBoth } from '../support/store.js';

const LEASE_MS = 30_000;

/** `start` gives the limiter of a new process. */
function setUp(t, { settings }, limits) {
  const clock = { nowMs: Date.parse('2028-02-29T23:57:00Z') };
  const now = () => clock.nowMs;
  const caller = { keyId: 'key', organisationId: 'org_owner', limits: { requests_per_minute: 100, ...limits } };
  async function start() {
    const { store } = await connect(t, settings);
    const limiter = new Limiter(store, settings.cluster && new SharedKeeper(store, LEASE_MS, now), now);
    return Object.assign(limiter, { pass: () => limiter.passFor(caller, 'speech') });
  }
  return { clock, start };
}

/** 0 for a request that is admitted, and else the seconds that it is told to wait. */
const waitFor = async (limiter) =>
  (await limiter.pass()).count().then(
    () => 0,
    (error) => error.retryAfterSeconds,
  );

/** Tries `step` on 30 passes at once, spread over the limiters, and gives those that were admitted. */
async function race(t, limiters, step, code) {
  const passes = await Promise.all(Array.from({ length: 30 }, (_, index) => limiters[index % limiters.length].pass()));
  const outcomes = await Promise.allSettled(passes.map(step));
  for (const { reason } of outcomes) if (reason) t.is(reason.code, code);
  return passes.filter((_, index) => outcomes[index].status === 'fulfilled');
}

testOnBoth(
  '7.2.3: the wait is until the soonest tripped limit resets, and a day ends at midnight UTC',
  async (t, open) => {
    const { clock, start } = setUp(t, await open(), { requests_per_minute: 2, requests_per_day: 3 });
    let limiter = await start();
    const waits = [];
    for (const seconds of [0, 10, 10.5, 0, 39.5, 'restart', 119.9, 0.1, 'restart', 60]) {
      if (seconds === 'restart') {
        await limiter.save();
        limiter = await start();
      } else {
        clock.nowMs += seconds * 1000;
        waits.push(await waitFor(limiter));
      }
    }
    t.deepEqual(waits, [0, 0, 40, 40, 120, 1, 0, 0]);
    clock.nowMs += 60_000;
    t.deepEqual([await waitFor(limiter), await waitFor(limiter)], [0, 86_400 - 120]);
  },
);

testOnBoth('8: audio in progress counts against the limit until its request ends', async (t, open) => {
  const manager = await open();
  const { start } = setUp(t, manager, { audio_minutes_per_day: 10 });
  const limiter = await start();
  const [first, second] = [await limiter.pass(), await (manager.settings.cluster ? await start() : limiter).pass()];
  for (const pass of [first, second]) await pass.countModel('model');
  await first.holdAudio(minutesToTicks(30));
  await t.throwsAsync(second.holdAudio(1), { code: 'rate_limited' });
  await first.addAudio(minutesToTicks(4));
  await first.release();
  await second.holdAudio(minutesToTicks(1));
  t.like(second.standing.audio, { limit: 10, remaining: 5 });
  await second.release();
  await second.holdAudio(minutesToTicks(1));
  t.is(second.standing.audio.remaining, 6);
});

postgresTest('replicas that race admit exactly what each limit allows', async (t) => {
  const limits = { requests_per_minute: 11, concurrency: 4, sockets: 7, models: { model: { requests_per_day: 9 } } };
  const { start } = setUp(t, await newClusterManager(t), limits);
  const replicas = [await start(), await start(), await start()];
  t.is((await race(t, replicas, (pass) => pass.count(), 'rate_limited')).length, 11);
  t.is((await race(t, replicas, (pass) => pass.countModel('model'), 'rate_limited')).length, 9);
  t.is((await race(t, replicas, (pass) => pass.takeSocket(), 'concurrency_limit_exceeded')).length, 7);
  for (let round = 0; round < 2; round++) {
    const holders = await race(t, replicas, (pass) => pass.takeSlot(), 'concurrency_limit_exceeded');
    t.is(holders.length, 4);
    await Promise.all(holders.map((pass) => pass.release()));
  }
});

postgresTest("a dead replica's lease lapses, and a living one's does not", async (t) => {
  const { clock, start } = setUp(t, await newClusterManager(t), { concurrency: 3 });
  const [dead, living, other] = [await start(), await start(), await start()];
  for (const replica of [dead, dead, living]) await (await replica.pass()).takeSlot();
  const freeSlots = async () =>
    (await race(t, [other], (pass) => pass.takeSlot(), 'concurrency_limit_exceeded')).length;
  clock.nowMs += LEASE_MS - 1;
  await living.renew();
  t.is(await freeSlots(), 0);
  clock.nowMs += 1;
  t.is(await freeSlots(), 2);
});

postgresTest('what a replica could not tell the database, it tells once that is back', async (t) => {
  const { start } = setUp(t, await newClusterManager(t), { concurrency: 1, audio_minutes_per_day: 10 });
  const [first, second] = [await start(), await start()];
  const pass = await first.pass();
  await pass.takeSlot();
  await pass.countModel('model');

  const postgres = await sharedPostgres();
  await postgres.stop('SIGINT');
  await t.throwsAsync(pass.count(), { message: 'The database cannot be reached.' });
  await pass.addAudio(minutesToTicks(4));
  await pass.release();
  await postgres.start();

  await first.renew();
  const next = await second.pass();
  await next.takeSlot();
  t.is(next.standing.audio.remaining, 6);
});
