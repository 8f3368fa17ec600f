import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { silentFile } from '../../../test/support/audio.js';
import { startCluster } from '../cluster.js';
import { Traffic, within } from '../traffic.js';

export const summary = 'the object store is killed and comes back under two busy replicas';

async function enrol({ speech }) {
  const body = new FormData();
  body.set('file', new Blob([await silentFile(6, 'wav')]), 'voice.wav');
  for (const field of ['name', 'consent']) body.set(field, 'Agreed');
  return speech.fetch('/v1/voices', { method: 'POST', body });
}

export default async function* () {
  const { objects, owner, stop } = await startCluster();
  try {
    const traffic = await Traffic.open(owner, {});
    const { customer } = traffic;
    const history = () => customer.all('/v1/history');
    const audioOf = ({ id }) => customer.send(`GET /v1/history/${id}/audio`);

    const told = await traffic.during(4, async () => {
      await sleep(1500);
      await objects.stop();
      const refusals = [await audioOf((await history())[0]), await enrol(customer)];
      for (const { status } of refusals) assert.equal(status, 503);
      await sleep(10_000);
      return new Set(await Promise.all(refusals.map(async (reply) => (await reply.json()).error.message)));
    });
    traffic.allowOnly();
    yield ['speech meanwhile', await traffic.checkBooks()];
    yield ['History audio and enrolment', { status: 503, '': [...told].join(' | ') }];

    const made = traffic.replies.filter(({ isStream }) => !isStream).length;
    const waiting = made - (await history()).length;
    await objects.start();
    const caught_up_s = await within(60, 'History catches up', async () => (await history()).length === made);
    for (const entry of await history())
      assert.equal((await (await audioOf(entry)).arrayBuffer()).byteLength, entry.bytes);
    assert.ok((await enrol(customer)).ok);
    yield ['once it is back', { generations: made, had_waited: waiting, caught_up_s }];
  } finally {
    await stop();
  }
}
