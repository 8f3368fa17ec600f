import test from 'ava';
import { Limiter } from '../../dist/admission/limiter.js';
import { minutesToTicks } from '../../dist/billing/units.js';
import { newManager } from '../support/store.js';

async function setUp(t, limits) {
  const { store } = await newManager(t);
  const clock = { nowMs: Date.parse('2028-02-29T23:57:00Z') };
  const caller = { keyId: 'key', organisationId: 'org_owner', limits: { requests_per_minute: 100, ...limits } };
  const start = () => new Limiter(store, () => clock.nowMs);
  return { clock, caller, start };
}

/** 0 for a request that is admitted, and else the seconds that it is told to wait. */
async function waitFor(limiter, caller) {
  try {
    (await limiter.passFor(caller, 'speech')).count();
    return 0;
  } catch (error) {
    return error.retryAfterSeconds;
  }
}

test('7.2.3: the wait is until the soonest tripped limit resets, and a day ends at midnight UTC', async (t) => {
  const { clock, caller, start } = await setUp(t, { requests_per_minute: 2, requests_per_day: 3 });
  let limiter = start();
  const waits = [];
  for (const seconds of [0, 10, 10.5, 0, 39.5, 'restart', 119.9, 0.1, 'restart', 0, 0]) {
    if (seconds === 'restart') {
      await limiter.save();
      limiter = start();
    } else {
      clock.nowMs += seconds * 1000;
      waits.push(await waitFor(limiter, caller));
    }
  }
  t.deepEqual(waits, [0, 0, 40, 40, 120, 1, 0, 0, 0]);
  t.is(await waitFor(limiter, caller), 60);
});

test('8: audio in progress counts against the limit until its request ends', async (t) => {
  const { caller, start } = await setUp(t, { audio_minutes_per_day: 10 });
  const limiter = start();
  const [first, second] = [await limiter.passFor(caller, 'speech'), await limiter.passFor(caller, 'speech')];
  for (const pass of [first, second]) pass.countModel('model');
  first.holdAudio(minutesToTicks(30));
  t.throws(() => second.holdAudio(1), { code: 'rate_limited' });
  first.addAudio(minutesToTicks(4));
  first.release();
  second.holdAudio(minutesToTicks(1));
  t.like(second.standing.audio, { limit: 10, remaining: 5 });
  second.release();
  t.is(second.standing.audio.remaining, 6);
});
