import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Client } from '../test/support/accounts.js';
import { checkCrashes } from '../test/support/crashes.js';
import { each, median, probe, timeMs, transcribe } from './calls.js';
import { SENTENCES } from './inputs.js';

const CONNECTIONS = 16;
const ROWS_PER_COMMIT = 100_000;

/** Requests a second. The client is a bare socket, so that it leaves the cores to the service. */
export async function discoveryRate({ service, key }, count) {
  const request = `GET /v1/models HTTP/1.1\r\nHost: syrinx\r\nAuthorization: Bearer ${key}\r\n\r\n`;
  async function caller() {
    const socket = connect(new URL(service.url).port, '127.0.0.1').setEncoding('latin1');
    for (let sent = 0; sent < count / CONNECTIONS; sent++) {
      socket.write(request);
      let reply = '';
      while (!reply.endsWith('}')) reply += (await once(socket, 'data'))[0];
      if (!reply.startsWith('HTTP/1.1 200')) throw new Error(reply);
    }
    socket.destroy();
  }
  return (count * 1000) / (await timeMs(() => Promise.all(Array.from({ length: CONNECTIONS }, caller))));
}

/** Gives an organisation a past of free charges, so that its books still add up. */
function fillLedger({ service, organisation }, rows) {
  const database = new Sqlite(join(service.dataFolder, 'syrinx.db'));
  const insert = database.prepare(`
    with recursive counter(n) as (select 1 union all select n + 1 from counter where n < ${ROWS_PER_COMMIT})
    insert into ledger (organisation_id, number, kind, reference, ticks, allowance_ticks, price, amount, balance, created_at)
    select organisation_id, entries + n, 'charge', printf('req_%032x', entries + n), 0, 0, 0, 0, balance, ?
    from accounts, counter where organisation_id = ?`);
  const advance = database.prepare('update accounts set entries = entries + ? where organisation_id = ?');
  const addRows = database.transaction(() => {
    insert.run(new Date().toISOString(), organisation);
    advance.run(ROWS_PER_COMMIT, organisation);
  });
  for (let added = 0; added < rows; added += ROWS_PER_COMMIT) addRows.immediate();
  database.pragma('wal_checkpoint(truncate)');
  database.close();
}

export async function* billing({ service, recordings, sizes }) {
  const limits = { requests_per_minute: 1e6, discovery_per_minute: 1e9 };
  const customer = await new Client(service).newCustomer({ balance: '1000', limits });
  const clip = await recordings.of(2);
  const requests = {
    clip: () => transcribe(customer.speech, clip),
    speech: () => customer.speech.say(SENTENCES[1]),
  };
  await discoveryRate(customer, 4000);
  for (const rows of [0, sizes.ledgerRows]) {
    fillLedger(customer, rows);
    for (const [label, request] of Object.entries(requests)) {
      const runs = await each(Array(25).fill(), () => probe(service, request));
      const middle = (read) => median(runs.map(read));
      yield [
        `prepaid ${label}, ${rows} rows`,
        {
          added_ms: middle(({ admitMs, settleMs }) => admitMs + settleMs),
          admit_ms: middle(({ admitMs }) => admitMs),
          settle_ms: middle(({ settleMs }) => settleMs),
          reserve_beside_work_ms: middle(({ reserveMs }) => reserveMs),
        },
      ];
    }
    yield [`discovery, ${rows} rows`, { per_s: await discoveryRate(customer, 16_000) }];
  }
}

export async function* crashes({ sizes }) {
  const { complete, charged } = await checkCrashes(sizes.kills);
  yield [`books right after ${sizes.kills} kills`, { complete_replies: complete, charges: charged }];
}
