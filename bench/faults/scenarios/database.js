import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from '../cluster.js';
import { Traffic, within } from '../traffic.js';

export const summary = 'PostgreSQL restarts, crashes, stays away and hangs under two busy replicas';

const CALLERS = 8;

function signalAll({ process: { pid } }, signal) {
  process.kill(pid, signal);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  for (const child of children) process.kill(Number(child), signal);
}

const stoppedFor = (signal, seconds) => async (postgres, meanwhile) => {
  await postgres.stop(signal);
  await Promise.all([sleep(seconds * 1000), seconds > 1 && meanwhile()]).finally(() => postgres.start());
};

const frozenFor = (seconds) => async (postgres, meanwhile) => {
  signalAll(postgres, 'SIGSTOP');
  await Promise.all([sleep(seconds * 1000), meanwhile()]).finally(() => signalAll(postgres, 'SIGCONT'));
};

/** SIGQUIT leaves it to recover from its log, as a crash does. The long ones outlast a charge's patience. */
const FAULTS = {
  restart: stoppedFor('SIGINT', 0),
  crash: stoppedFor('SIGQUIT', 0),
  'stopped for 15 s': stoppedFor('SIGINT', 15),
  'frozen for 15 s': frozenFor(15),
};

/** Waiting for a standby that does not exist, PostgreSQL commits but never answers. */
async function* lostAnswer(postgres, owner) {
  async function waitForStandby(name) {
    await postgres.query(`alter system set synchronous_standby_names = '${name}'`);
    await postgres.query('select pg_reload_conf()');
    await sleep(500);
  }
  // A metered key reserves nothing, so its charge is its first commit that waits.
  const traffic = await Traffic.open(owner, {}, 'metered');
  await waitForStandby('absent');
  await traffic.send().finally(() => waitForStandby(''));
  const books = await traffic.checkBooks();
  assert.deepEqual(books, { service_unavailable: 1, charges: 0, refunds: 1 });
  yield ["a commit's answer is lost", books];
}

export default async function* () {
  const { postgres, replicas, owner, stop } = await startCluster();
  const allAnswer = async (path, status) =>
    (await Promise.all(replicas.map((replica) => replica.fetch(path)))).every((reply) => reply.status === status);
  try {
    for (const [label, fault] of Object.entries(FAULTS)) {
      // With no slot to spare, one that leaked would prevent the recovery.
      const traffic = await Traffic.open(owner, { concurrency: CALLERS });
      const recovered_s = await traffic.during(CALLERS, async () => {
        await sleep(1500);
        await fault(postgres, async () => {
          await within(6, 'no replica is ready', () => allAnswer('/health/ready', 503));
          assert.ok(await allAnswer('/health/live', 200));
        });
        return traffic.recovery(20);
      });
      await within(5, 'both replicas are ready', () => allAnswer('/health/ready', 200));
      traffic.allowOnly('service_unavailable', 'broken');
      const longest_s = Math.max(...traffic.replies.map(({ startMs, endMs }) => endMs - startMs)) / 1000;
      yield [label, { ...(await traffic.checkBooks()), recovered_s, longest_s }];
      yield ['  callers were told', { '': traffic.messages }];
    }
    yield* lostAnswer(postgres, owner);
  } finally {
    await stop();
  }
}
