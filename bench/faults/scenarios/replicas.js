import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from '../cluster.js';
import { SILENT, Traffic, within } from '../traffic.js';

export const summary = "two replicas behind nginx hold one key's limits and balance, and one is killed mid-stream";

const STORY = {
  ...SILENT,
  text: 'The ferry leaves at dawn, and the next is not until noon. '.repeat(30),
  stream: true,
};

const together = (count, send) => Promise.all(Array.from({ length: count }, send));

function assertOnBoth({ replies }) {
  assert.equal(new Set(replies.map(({ replica }) => replica)).size, 2, 'both replicas take part');
}

async function* limits(owner) {
  const rate = await Traffic.open(owner, { requests_per_minute: 100, concurrency: 1000 });
  await together(300, () => rate.send());
  rate.allowOnly('rate_limited');
  assert.deepEqual(rate.outcomes, { complete: 100, rate_limited: 200 });
  assertOnBoth(rate);
  yield ['300 at once, 100 a minute', await rate.checkBooks()];

  // Each stream is held open until all have been answered.
  const slots = await Traffic.open(owner, { concurrency: 3 });
  const streams = await together(40, () => slots.customer.speech.tts(STORY));
  const admitted = streams.filter(({ ok }) => ok).length;
  const refused = streams.filter(({ status }) => status === 429).length;
  await Promise.all(streams.map(({ body }) => body.cancel()));
  assert.deepEqual([admitted, refused], [3, 37]);
  yield ['40 streams, concurrency 3', { admitted, refused }];

  const audio = await Traffic.open(owner, { audio_minutes_per_day: 20 / 60, concurrency: 1 });
  for (let count = 0; count < 60; count++) await audio.send({ ...SILENT, stream: count % 4 > 1 });
  assert.deepEqual(audio.outcomes, { complete: 50, rate_limited: 10 });
  assertOnBoth(audio);
  yield ['60 of 0.4 s in turn, 20 s a day', await audio.checkBooks()];

  // 1.4 buys a hair less than 30 replies.
  const customer = await owner.newCustomer({ balance: '1.4', limits: { concurrency: 1000 } });
  const funds = Object.assign(new Traffic(), { customer });
  await together(100, () => funds.send());
  while ((await funds.send()).outcome === 'complete');
  const { balance } = await customer.call('GET /v1/account');
  assert.deepEqual([funds.outcomes.complete, balance], [30, '0.000000']);
  funds.allowOnly('insufficient_balance');
  yield ['100 at once, funds for 30', { ...funds.outcomes, balance }];
}

async function* kill({ owner, replicas }) {
  const [busy, lone] = [await Traffic.open(owner, { concurrency: 100 }), await Traffic.open(owner, { concurrency: 1 })];
  const figures = await busy.during(8, async () => {
    await sleep(1000);
    const cut = await lone.send(STORY, (address) => replicas.find(({ url }) => url.endsWith(address)).stop('SIGKILL'));
    assert.equal(cut.outcome, 'broken');
    assert.equal((await lone.send()).outcome, 'concurrency_limit_exceeded');
    return { others_recovered_s: await busy.recovery(10), killedAtMs: cut.endMs };
  });
  await within(35, 'the slot comes back', async () => (await lone.send()).outcome === 'complete');
  const slot_back_s = (performance.now() - figures.killedAtMs) / 1000;
  for (const { customer } of [busy, lone]) {
    await within(10, 'reservations end', async () => (await customer.call('GET /v1/account')).open_reservations === 0);
  }
  assert.equal((await lone.checkBooks({ wasKilled: true })).charges, 1, 'the stream that was cut is free');
  busy.allowOnly('lost', 'broken');
  yield ['kill -9 mid-stream', { others_recovered_s: figures.others_recovered_s, slot_back_s }];
  yield ['  eight other callers meanwhile', await busy.checkBooks({ wasKilled: true })];
}

export default async function* () {
  const cluster = await startCluster();
  try {
    yield* limits(cluster.owner);
    yield* kill(cluster);
  } finally {
    await cluster.stop();
  }
}
