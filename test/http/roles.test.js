import { once } from 'node:events';
import { createServer } from 'node:http';
import test from 'ava';
import { ROUTES } from '../../dist/app/routes.js';
import { assertRefusal, Client } from '../support/accounts.js';
import { Browser, newPerson, PASSWORD } from '../support/people.js';
import { Service, succeeded, until } from '../support/service.js';
import { settingsWithTiny, WEIGHTS } from '../support/tiny-model.js';

const hub = createServer();
let service;
let owner;
let member;
let admin;
let operator;
let stranger;

test.before(async () => {
  service = await Service.start({
    ...(await settingsWithTiny(hub)),
    SYRINX_PRICES: 'kokoro-82m-v1=0.6',
    SYRINX_TTS_ALLOWANCE_MINUTES: '0',
    SYRINX_MAX_MEMBERS: '6',
  });
  owner = new Client(service);
  const { organisation } = await owner.newCustomer({ balance: '10' });
  admin = await newPerson(owner, organisation, 'admin');
  member = await newPerson(admin, organisation, 'member');
  operator = await newPerson(owner, organisation, 'operator');
  stranger = await newPerson(owner, (await owner.newCustomer({ name: 'Rival', balance: '1' })).organisation, 'admin');
});
test.after.always(async () => {
  await service?.stop();
  hub.close().closeAllConnections();
});

const statusOf = async (pending) => (await pending).status;
const ofOrganisation = ({ organisation }, part = '') => `/v1/admin/organisations/${organisation}${part}`;
const textsOf = async (client, query = '') =>
  (await client.call(`GET /v1/history${query}`)).data.map(({ text }) => text);

/** Speaks to the end, and gives what the service says that it cost. */
async function speak(client, text, fields) {
  const response = await succeeded(client.speech.tts({ text, ...fields }));
  const { byteLength } = await response.arrayBuffer();
  return { byteLength, ...(await client.call(`GET /v1/requests/${response.headers.get('x-request-id')}`)) };
}

/** Bodies that pass validation, so that a refusal can only be for want of the right. */
const BODIES = {
  createKey: { name: 'Key' },
  createOrganisation: { name: 'Mine' },
  createInvite: { email: 'friend@example.com' },
  topUp: { amount: '1', reference: 'gift' },
  setMaintenance: { enabled: true },
};

function request(client, { id: name, method, path, json }, id, query = '') {
  return client.send(`${method} ${path.replace(':id', id)}${query}`, json && (BODIES[name] ?? {}));
}

test.serial('no declared route gives a member or an admin anything of another organisation', async (t) => {
  const spoken = await speak(stranger, 'Secret.');
  const recording = new FormData();
  recording.set('file', new Blob([await service.say('One two three four.')]), 'voice.wav');
  for (const field of ['name', 'consent']) recording.set(field, 'Secret');
  const created = await succeeded(
    fetch(`${service.url}/v1/voices`, {
      method: 'POST',
      body: recording,
      headers: { authorization: `Bearer ${(await stranger.newKey(stranger.organisation)).key}` },
    }),
  );
  const theirs = {
    organisations: stranger.organisation,
    keys: (await stranger.newKey(stranger.organisation)).id,
    members: stranger.id,
    invites: (await stranger.call(`POST ${ofOrganisation(stranger, '/invites')}`, BODIES.createInvite)).id,
    history: spoken.history_id,
    requests: spoken.request_id,
    voices: (await created.json()).id,
  };
  const marks = new RegExp([...Object.values(theirs), 'Secret', 'Rival', stranger.email].join('|'));

  const guarded = ROUTES.filter(({ isOpen, isSocket, path }) => !isOpen && !isSocket && !path.includes('/models/'));
  for (const client of [member, admin]) {
    for (const route of guarded) {
      const kind = /(\w+)\/:id/.exec(route.path)?.[1];
      if (kind) {
        t.truthy(theirs[kind], `${route.id} needs something to aim at`);
        t.true([403, 404].includes(await statusOf(request(client, route, theirs[kind]))), route.id);
      } else if (route.method === 'GET') {
        for (const query of ['', `?organisation=${theirs.organisations}`, `?key=${stranger.id}`]) {
          t.notRegex(await (await request(client, route, '', query)).text(), marks, route.id + query);
        }
      }
    }
  }
  // The same requests find their mark for its owner, so the refusals were not for a bad id.
  for (const route of guarded.filter(({ path, scope }) => path.includes(':id') && scope !== 'operator')) {
    if (route.method === 'DELETE') continue;
    t.true((await request(stranger, route, theirs[/(\w+)\/:id/.exec(route.path)[1]])).ok, route.id);
  }
  await stranger.call(`DELETE /v1/voices/${theirs.voices}`);
});

test.serial('every declared route refuses those below its rank, in their own organisation too', async (t) => {
  const nobody = new Browser(service);
  for (const route of ROUTES.filter(({ isOpen, isSocket }) => !isOpen && !isSocket)) {
    const { id, scope, path, admitsMembers, needsSession } = route;
    if (path.startsWith('/v1/admin/')) t.true(['admin', 'operator'].includes(scope), id);
    const below = { operator: [member, admin], admin: admitsMembers ? [] : [member] }[scope] ?? [];
    for (const client of below) t.is(await statusOf(request(client, route, member.organisation)), 403, id);
    if (!needsSession) t.is(await statusOf(request(nobody, route, member.organisation)), 401, id);
  }
  for (const { path } of ROUTES.filter(({ isSocket }) => isSocket)) {
    t.like(await t.throwsAsync(nobody.open(path)), { status: 401 });
  }
  t.is(await statusOf(owner.send('PATCH /v1/auth/user', { name: 'A key' }, { origin: service.url })), 401);
  const signUp = { email: 'new@example.com', name: 'New', password: PASSWORD, organisation: 'New' };
  await assertRefusal(t, nobody.send('POST /v1/auth/sign-up', signUp), 403, 'forbidden');
});

test.serial('a member manages only their own keys, and nobody gives more than they have', async (t) => {
  const keys = ofOrganisation(member, '/keys');
  const [own, admins] = [await member.newKey(member.organisation), await admin.newKey(admin.organisation)];
  t.like(await member.all(keys), [{ id: own.id, user_email: member.email }, undefined]);
  for (const route of ROUTES.filter(({ path }) => path.startsWith('/v1/admin/keys/'))) {
    t.is(await statusOf(request(member, route, admins.id)), 404, route.id);
    t.is(await statusOf(request(own, route, own.id)), 403, route.id);
  }
  const forbidden = [
    [member, `POST ${keys}`, { name: 'Key', scopes: ['admin'] }],
    [member, `PATCH /v1/admin/keys/${own.id}`, { scopes: ['admin'] }],
    [member, `PATCH /v1/admin/keys/${own.id}`, { limits: {} }],
    [admin, `POST ${ofOrganisation(admin, '/invites')}`, { email: 'me@example.com', role: 'operator' }],
    [admin, `PATCH /v1/admin/members/${admin.id}`, { role: 'operator' }],
    [admin, `PATCH /v1/admin/members/${admin.id}`, { limits: {} }],
    [admin, `PATCH /v1/admin/members/${operator.id}`, { role: 'member' }],
    [admin, `DELETE /v1/admin/members/${operator.id}`],
    [admin, `PATCH ${ofOrganisation(admin)}`, { allowlist: ['127.0.0.1'] }],
  ];
  for (const [client, route, body] of forbidden) await assertRefusal(t, client.send(route, body), 403, 'forbidden');
});

test.serial("an admin's History cap stays within what the operator gave", async (t) => {
  const setCap = (client, history_max_bytes) => client.send(`PATCH ${ofOrganisation(stranger)}`, { history_max_bytes });
  const capAfter = async (...change) => (await (await succeeded(setCap(...change))).json()).history.max_bytes;
  t.is(await statusOf(setCap(stranger, 5 * 2 ** 30 + 1)), 403);
  t.is(await capAfter(operator, 1e6), 1e6);
  t.is(await statusOf(setCap(stranger, 1e6 + 1)), 403);
  t.is(await capAfter(stranger, 5e5), 5e5);
  t.is(await capAfter(stranger, null), 1e6);
});

test.serial('a person is charged, kept in History and reported as a key is', async (t) => {
  const streamed = await speak(member, 'Café time.', { stream: true, history: true, history_format: 'mp3' });
  t.is(streamed.audio_seconds, streamed.byteLength / 48_000);
  t.true(Math.abs(Number(streamed.cost) - streamed.audio_seconds / 100) <= 1e-6);
  t.like(await member.call(`GET /v1/history/${streamed.history_id}`), {
    ...{ key_id: member.id, key_name: member.email, output_format: 'mp3', duration_s: streamed.audio_seconds },
  });
  t.is((await member.send(`GET /v1/history/${streamed.history_id}/audio`)).headers.get('content-type'), 'audio/mpeg');

  const key = await member.newKey(member.organisation, { name: 'Script' });
  t.like(await speak(member, 'Hi.', { history: false }), { history_id: null });
  t.like(await speak(key, 'Hi.', { stream: true }), { history_id: null });
  await speak(key, 'Tea.');
  const { request_id } = await speak(admin, 'Boss.');
  t.deepEqual(await textsOf(key), ['Tea.']);
  t.deepEqual(await textsOf(member), ['Tea.', 'Café time.']);
  t.deepEqual(await textsOf(admin), ['Boss.', 'Tea.', 'Café time.']);
  t.deepEqual(await textsOf(admin, '?search=TIME+cafe'), ['Café time.']);
  t.is(await statusOf(member.send(`GET /v1/requests/${request_id}`)), 404);

  const usageOf = async (client) =>
    (await client.call('GET /v1/usage')).data.map((row) => `${row.key_name} ${row.requests}`);
  t.deepEqual(await usageOf(member), ['Script 2', `${member.email} 2`]);
  t.deepEqual(await usageOf(admin), ['Script 2', `${admin.email} 1`, `${member.email} 2`]);
  t.like((await admin.chargesOf(admin)).at(-1), { key_name: member.email, amount: `-${streamed.cost}` });
  t.like((await admin.all('/v1/admin/audit'))[0], { action: 'key.create', actor: member.id, actor_name: member.email });
});

test.serial(
  "a person is held to their limits and their organisation's allowlist, and passes the limits on",
  async (t) => {
    const limits = { requests_per_minute: 1 };
    await operator.call(`PATCH /v1/admin/members/${stranger.id}`, { limits });
    await stranger.speech.tts({ text: '' });
    await assertRefusal(t, stranger.speech.tts({ text: 'Hi.' }), 429, 'rate_limited');
    const heirs = [
      await stranger.newKey(stranger.organisation),
      await newPerson(stranger, stranger.organisation, 'member'),
    ];
    for (const heir of heirs) t.like(await heir.call('GET /v1/account'), { limits });

    const invite = (number) =>
      stranger.send(`POST ${ofOrganisation(stranger, '/invites')}`, { email: `${number}@example.com` });
    for (const number of [1, 2, 3]) t.is(await statusOf(invite(number)), 201);
    await assertRefusal(t, invite(4), 409, 'conflict');

    const fence = (person, ...allowlist) => person.send(`PATCH ${ofOrganisation(stranger)}`, { allowlist });
    t.regex((await assertRefusal(t, fence(stranger, '192.0.2.1'), 409, 'conflict')).message, /127\.0\.0\.1/);
    t.is(await statusOf(fence(stranger, '192.0.2.1', '127.0.0.0/8')), 200);
    t.is(await statusOf(fence(operator, '192.0.2.1')), 200);
    await assertRefusal(t, stranger.send('GET /v1/account'), 403, 'ip_not_allowed');
  },
);

test.serial('whoever is demoted or removed loses access at once, through their keys and invites too', async (t) => {
  const { organisation, id, email } = admin;
  const key = await admin.newKey(organisation, { scopes: ['admin', 'tts'] });
  const keyOfKey = await key.newKey(organisation, { scopes: ['admin'] });
  const { token } = await key.call(`POST ${ofOrganisation(admin, '/invites')}`, {
    email: 'twin@example.com',
    role: 'admin',
  });
  const socket = await admin.open('/tts/websocket');

  await operator.call(`PATCH /v1/admin/members/${id}`, { role: 'member' });
  for (const client of [admin, key]) await assertRefusal(t, client.send('GET /v1/admin/audit'), 403, 'forbidden');
  t.like(await key.call('GET /v1/account'), { scopes: ['tts', undefined] });
  t.is(await statusOf(keyOfKey.send('GET /v1/account')), 401);
  t.is(await statusOf(admin.send('POST /v1/auth/link', { token })), 404);

  await operator.call(`DELETE /v1/admin/members/${id}`);
  for (const client of [admin, key]) await assertRefusal(t, client.send('GET /v1/account'), 401, 'unauthorized');
  t.is(await socket.closed, 1008);
  t.is(await statusOf(admin.signIn(email)), 401);
  t.like(
    (await operator.all('/v1/admin/audit')).find(({ actor }) => actor === id),
    { actor_name: email },
  );
});

test.serial('an operator sees prices, the device and the queues, and follows a download', async (t) => {
  const entry = async (id) => (await operator.call('GET /v1/admin/models')).data.find((model) => model.id === id);
  const tinyOnce = (isReached) => until(() => entry('tiny').then((model) => isReached(model) && model));
  async function startDownload() {
    const asked = once(hub, 'request');
    await operator.call('POST /v1/admin/models/tiny/download');
    return (await asked)[1];
  }
  t.like(await entry('kokoro-82m-v1'), { price: 0.6, unit: 'audio minute', installed: true, download: null });
  t.like(await entry('tiny'), { price: null, bytes: WEIGHTS.length, installed: false, download: null });
  const { device, queues, ready } = await operator.call('GET /v1/admin/status');
  t.true(ready && device.threads >= 1);
  t.deepEqual(queues.live, { requests: 0, held: 0, limit: 60 });

  (await startDownload()).writeHead(404).end();
  t.regex((await tinyOnce(({ download }) => download.state === 'failed')).download.error, /404/);
  const response = await startDownload();
  response.write(WEIGHTS.subarray(0, 50_000));
  t.like(await tinyOnce(({ download }) => download.progress === 0.5), { installed: false });
  response.end(WEIGHTS.subarray(50_000));
  t.like(await tinyOnce(({ installed }) => installed), { download: null });
});

test.serial("the dashboard is served at / and at deep links, and the API's 404s stay JSON", async (t) => {
  const visit = (path, headers) => fetch(service.url + path, { headers: { accept: 'text/html', ...headers } });
  const nonces = new Set();
  let page;
  for (const path of ['/', '/operator/models', '/history']) {
    const response = await succeeded(visit(path));
    const policy = response.headers.get('content-security-policy');
    const [, nonce] = /'nonce-([^']+)'/.exec(policy);
    page = await response.text();
    t.true(page.includes(nonce) && policy.startsWith("default-src 'none'; script-src 'self';"));
    t.notRegex(policy, /unsafe|\*/);
    nonces.add(nonce);
  }
  t.is(nonces.size, 3);

  const [script] = /\/assets\/[^"]+\.js/.exec(page);
  const bodies = new Set();
  for (const encoding of ['br', 'gzip', 'identity']) {
    const response = await visit(script, { 'accept-encoding': encoding });
    t.is(response.headers.get('content-encoding') ?? 'identity', encoding);
    t.regex(response.headers.get('cache-control'), /immutable/);
    bodies.add(await response.text());
  }
  t.is(bodies.size, 1);
  for (const path of ['/v1/nothing', '/tts/nothing', '/assets/gone.js', '/assets/..%2F..%2Fsettings.js']) {
    await assertRefusal(t, visit(path), 404, 'not_found');
  }
});
