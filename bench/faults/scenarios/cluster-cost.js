import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../../test/support/accounts.js';
import { startReplicas } from '../../../test/support/replicas.js';
import { newCluster, startServers } from '../../../test/support/servers.js';
import { Service } from '../../../test/support/service.js';
import { discoveryRate } from '../../billing.js';
import { percentile } from '../../figures.js';
import { BILLING, Traffic } from '../traffic.js';

export const summary = 'what shared state costs: the same requests on SQLite and on one replica of a cluster';

async function measure(service) {
  try {
    const traffic = await Traffic.open(new Client(service), { discovery_per_minute: 1e9 });
    // History is stored in the pauses.
    for (let count = 0; count < 150; count++, await sleep(15)) await traffic.send();
    const times = traffic.replies.slice(50).map(({ startMs, endMs }) => endMs - startMs);
    await traffic.checkBooks();
    await discoveryRate(traffic.customer, 4000);
    return { silent_request_ms: percentile(times, 0.5), discovery_per_s: await discoveryRate(traffic.customer, 8000) };
  } finally {
    await service.stop();
  }
}

export default async function* () {
  yield ['SQLite', await measure(await Service.start(BILLING))];
  const servers = await startServers({ durable: true });
  try {
    const [replica] = await startReplicas(1, { ...(await newCluster(servers)), ...BILLING });
    yield ['PostgreSQL', await measure(replica)];
  } finally {
    for (const daemon of Object.values(servers)) await daemon.stop().finally(() => daemon.remove());
  }
}
