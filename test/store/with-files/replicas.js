import { readdirSync } from 'node:fs';
import { assertRefusal, Client } from '../../support/accounts.js';
import { silentFile } from '../../support/audio.js';
import { Browser, newPerson } from '../../support/people.js';
import { startReplicas } from '../../support/replicas.js';
import { succeeded, until } from '../../support/service.js';
import { Peer } from '../../support/sockets.js';
import { clusterEnvironment, clusterTest, sharedObjects, sharedPostgres } from '../../support/store.js';

const SILENT = { text: '…', output_format: 'pcm' };
const SOCKET = '/tts/websocket';

let started;
const replicas = () =>
  (started ??= clusterEnvironment().then((cluster) =>
    startReplicas(2, { ...cluster, SYRINX_RESERVATION_SECONDS: '3' }),
  ));

/** The same new key on each replica. */
async function customerOnBoth(fields) {
  const [first, second] = await replicas();
  const customer = await new Client(first).newCustomer({ balance: '10', ...fields });
  return [customer, Object.assign(new Client(second, customer.key), { organisation: customer.organisation })];
}

clusterTest('replicas share limits, History and revocations, and keep no files', async (t) => {
  const [a, b] = await customerOnBoth({ limits: { requests_per_minute: 7, concurrency: 1 } });
  const audio = await a.speech.say('Hello.');
  const { id } = await until(async () => (await b.call('GET /v1/history')).data[0]);
  const part = await b.send(`GET /v1/history/${id}/audio`, undefined, { range: 'bytes=100-' });
  t.deepEqual(Buffer.from(await part.arrayBuffer()), audio.subarray(100));
  // The one slot is free by the time that a stream ends.
  for (const client of [b, a, b, a, b, a]) await client.speech.say('…', { stream: true });
  await assertRefusal(t, b.speech.tts(SILENT), 429, 'rate_limited');

  await new Client(a.service).call(`POST /v1/admin/keys/${a.id}/revoke`);
  await assertRefusal(t, b.send('GET /v1/models'), 401, 'unauthorized');
  const kept = (await replicas()).flatMap(({ dataFolder }) => readdirSync(dataFolder));
  t.deepEqual(kept.sort(), ['owner-key', 'setup-link', 'setup-link']);
});

clusterTest('a sign-in and its end hold on every replica', async (t) => {
  const [first, second] = await replicas();
  const person = await newPerson(new Client(first), 'org_owner', 'member');
  const elsewhere = Object.assign(new Browser(second), { cookies: new Map(person.cookies) });
  await succeeded(elsewhere.speech.tts(SILENT));
  await person.call('POST /v1/auth/sign-out');
  await assertRefusal(t, elsewhere.speech.tts(SILENT), 401, 'unauthorized');
});

clusterTest('a recording goes through the object store to one enrolment', async (t) => {
  const [a, b] = await customerOnBoth();
  const body = new FormData();
  body.set('file', new Blob([await silentFile(6, 'wav')]), 'silence.wav');
  for (const field of ['name', 'consent']) body.set(field, 'Agreed');
  const { id } = await (await succeeded(a.speech.fetch('/v1/voices', { method: 'POST', body }))).json();
  t.like(await until(async () => (await b.call(`GET /v1/voices/${id}`)).failure), { code: 'no_speech' });
  await until(async () => (await (await sharedObjects()).list(id)).length === 0);
  const { data } = await new Client(a.service).call('GET /v1/admin/audit');
  t.is(data.filter(({ action }) => action === 'voice.enrol').length, 1);
});

clusterTest('while PostgreSQL is away, requests get 503, and afterwards all goes on', async (t) => {
  const clients = await customerOnBoth({ limits: { concurrency: 1 } });
  const postgres = await sharedPostgres();
  await postgres.stop('SIGINT');
  for (const { speech } of clients) {
    const { message } = await assertRefusal(t, speech.tts(SILENT), 503, 'service_unavailable');
    t.is(message, 'The database cannot be reached.');
  }
  await postgres.start();
  for (const { speech } of clients) await succeeded(speech.tts(SILENT));
  t.is((await new Client(clients[0].service).chargesOf(clients[0])).length, 2);
});

clusterTest("a killed replica's socket is given back", async (t) => {
  const [a, b] = await customerOnBoth({ limits: { sockets: 1 } });
  (await Peer.open(a.speech, SOCKET)).ws.on('error', () => undefined);
  t.like(await t.throwsAsync(Peer.open(b.speech, SOCKET)), { status: 429 });
  await a.service.stop('SIGKILL');
  (
    await until(() => Peer.open(b.speech, SOCKET).catch(() => new Promise((retry) => setTimeout(retry, 250))))
  ).ws.close();
  t.is(await b.service.stop(), 0);
});
