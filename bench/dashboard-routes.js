import { readSettings } from '../dist/settings/index.js';
import { openStore } from '../dist/store/store.js';
import { Client } from '../test/support/accounts.js';
import { Browser, newPerson } from '../test/support/people.js';
import { addHistory, addUsage } from '../test/support/records.js';
import { succeeded } from '../test/support/service.js';
import { each, median, probe, timeMs } from './calls.js';
import { SENTENCES } from './inputs.js';

const HISTORY_ROWS = 100_000;
const TEXT_CHARACTERS = 200;

const textOf = (index) => `No${index}: ${SENTENCES[index % SENTENCES.length]} `.repeat(20).slice(0, TEXT_CHARACTERS);

/** An organisation with a long past, and two of its people. */
export async function newOldOrganisation(service) {
  const owner = new Client(service);
  const { organisation } = await owner.newCustomer();
  const [admin, member] = await each(['admin', 'member'], (role) => newPerson(owner, organisation, role));
  const store = await openStore(readSettings({ SYRINX_DATA_DIR: service.dataFolder }));
  const manager = { store, actor: { keyId: admin.id, organisationId: organisation } };
  await addHistory(
    manager,
    Array.from({ length: HISTORY_ROWS }, (_, index) => textOf(index)),
  );
  await addUsage(manager, { days: 250, keys: 100 });
  await store.destroy();
  return { admin, member };
}

/** The routes behind the dashboard's pages. */
export async function* dashboardRoutes({ service }) {
  const { admin, member } = await newOldOrganisation(service);
  const get = (client, path) => () => client.send(`GET ${path}`);
  const [{ id: early }] = (await admin.call('GET /v1/history?search=no99:')).data;
  const usage = '/v1/usage?from=2030-01-01&to=2030-12-31';
  const requests = {
    'History, first page': get(admin, '/v1/history'),
    'History, last page': get(admin, `/v1/history?before=${early}`),
    'History, a common word': get(admin, '/v1/history?search=the'),
    'History, a word in no entry': get(admin, '/v1/history?search=marzipan'),
    'History, a member with no entry': get(member, '/v1/history'),
    'usage, 50,000 rows of JSON': get(admin, usage),
    'usage, 50,000 rows of CSV': get(admin, `${usage}&format=csv`),
    'sign-in': () => new Browser(service).signIn(member.email),
  };
  for (const [label, request] of Object.entries(requests)) {
    const once = () => timeMs(async () => (await succeeded(request())).arrayBuffer());
    await once();
    let times;
    const { loopMaxMs } = await probe(service, async () => (times = await each(Array(5).fill(), once)), {
      watchLoop: true,
    });
    yield [label, { median_ms: median(times), loop_max_ms: loopMaxMs }];
  }
}
