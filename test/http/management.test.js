import test from 'ava';
import { z } from 'zod';
import { assertRefusal, Client } from '../support/accounts.js';
import { Service, succeeded, syrinx, until } from '../support/service.js';

let service;
let owner;
let document;

test.before(async () => {
  service = await Service.start({ SYRINX_MAX_KEYS: '3', SYRINX_DISCOVERY_PER_MINUTE: '100000' });
  owner = new Client(service);
  document = await (await fetch(`${service.url}/openapi.json`)).json();
});
test.after.always(() => service?.stop());

const newAdmin = (fields) => owner.newCustomer({ ...fields, key: { scopes: ['admin', 'tts'] } });
const historyOf = (client, count) =>
  until(() => client.call('GET /v1/history').then(({ data }) => data.length === count && data));
const operations = () =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );

async function cli(...args) {
  const { status, stdout, stderr } = await syrinx(args, { settings: { SYRINX_DATA_DIR: service.dataFolder } });
  if (status !== 0) throw new Error(stderr);
  return stdout.trim();
}

test.serial('2.9, 4.1.3: buffered speech goes to History, and streamed speech does not', async (t) => {
  const client = await owner.newCustomer();
  await client.speech.say('Streamed.', { stream: true });
  const audio = await client.speech.say('Kept.', { output_format: 'mp3' });
  const [entry] = await historyOf(client, 1);
  t.like(entry, { text: 'Kept.', voice_id: 'af_heart', output_format: 'mp3', bytes: audio.length, key_id: client.id });
  t.like(await client.call('GET /v1/history'), {
    retention: { days: 30, max_bytes: 5 * 2 ** 30, used_bytes: audio.length },
  });

  const route = `GET /v1/history/${entry.id}/audio`;
  const ranges = [
    ['', 200, audio],
    ['bytes=10-19', 206, audio.subarray(10, 20)],
    ['bytes=-7', 206, audio.subarray(-7)],
    ['bytes=5-99999999', 206, audio.subarray(5)],
    ['bytes=0-1,8-9', 200, audio],
  ];
  for (const [range, status, bytes] of ranges) {
    const response = await client.send(route, undefined, { range });
    t.deepEqual([response.status, response.headers.get('content-type')], [status, 'audio/mpeg']);
    t.true(bytes.equals(Buffer.from(await response.arrayBuffer())), range);
  }
  const { headers } = await assertRefusal(
    t,
    client.send(route, undefined, { range: 'bytes=99999999-' }),
    416,
    'validation_error',
  );
  t.is(headers.get('content-range'), `bytes */${audio.length}`);

  await client.call(`DELETE /v1/history/${entry.id}`);
  await assertRefusal(t, client.send(route), 404, 'not_found');
  t.like(await client.call('GET /v1/history'), { retention: { used_bytes: 0 } });
});

test.serial("2.9: only its creator and the organisation's admins reach an entry, a page at a time", async (t) => {
  const admin = await newAdmin();
  const [creator, colleague] = [await admin.newKey(admin.organisation), await admin.newKey(admin.organisation)];
  for (const text of ['…', '……', '………']) await creator.speech.say(text);
  const entries = await historyOf(creator, 3);
  t.deepEqual(await admin.all('/v1/history', 2), entries);
  for (const stranger of [colleague, await newAdmin(), owner]) {
    t.deepEqual(await stranger.all('/v1/history'), []);
    for (const route of ['GET /v1/history/ID', 'GET /v1/history/ID/audio', 'DELETE /v1/history/ID']) {
      await assertRefusal(t, stranger.send(route.replace('ID', entries[0].id)), 404, 'not_found');
    }
  }
  await admin.call(`PATCH /v1/admin/organisations/${admin.organisation}`, { history_days: 0 });
  t.deepEqual(await creator.all('/v1/history'), []);
});

test.serial('every admin route needs its scope, and shows an admin nothing of another organisation', async (t) => {
  const [admin, other, plain] = [await newAdmin(), await newAdmin({ name: 'Rival' }), await owner.newCustomer()];
  await other.speech.say('…');
  for (const { path, method, security, requestBody } of operations().filter(({ path }) =>
    path.startsWith('/v1/admin'),
  )) {
    const route = `${method} ${path.replace('{id}', path.startsWith('/v1/admin/keys') ? other.id : other.organisation)}`;
    const body =
      requestBody &&
      (/members|invites/.test(path)
        ? { role: 'member', ...(method === 'POST' && { email: 'me@example.com' }) }
        : { name: 'Mine' });
    await assertRefusal(t, plain.send(route, body), 403, 'forbidden');
    if (security[0].key[0] === 'operator') {
      await assertRefusal(t, admin.send(route, body), 403, 'forbidden');
    } else if (path.includes('{id}')) {
      await assertRefusal(t, admin.send(route, body), 404, 'not_found');
    } else {
      t.notRegex(JSON.stringify(await admin.call(route)), new RegExp(`${other.organisation}|org_owner`));
    }
  }
  for (const report of ['usage', 'audit']) {
    await assertRefusal(t, admin.send(`GET /v1/admin/${report}?organisation=${other.organisation}`), 404, 'not_found');
  }
  t.deepEqual((await admin.call(`GET /v1/usage?key=${other.id}`)).data, []);
});

test.serial('only an operator moves money or limits, or touches an operator key', async (t) => {
  const admin = await newAdmin();
  const organisation = `/v1/admin/organisations/${admin.organisation}`;
  const operator = await owner.newKey(admin.organisation, { scopes: ['operator'] });
  const attempts = [
    [`POST ${organisation}/top-ups`, { amount: '1', reference: 'a' }],
    [`PATCH ${organisation}`, { billing: 'metered' }],
    [`PATCH ${organisation}`, { limits: {} }],
    [`PATCH ${organisation}`, { allowlist: ['192.0.2.1'] }],
    [`POST ${organisation}/keys`, { name: 'a', scopes: ['operator'] }],
    [`POST ${organisation}/keys`, { name: 'a', limits: { concurrency: 99 } }],
    [`PATCH /v1/admin/keys/${admin.id}`, { scopes: ['operator'] }],
    [`PATCH /v1/admin/keys/${admin.id}`, { limits: {} }],
    [`PATCH /v1/admin/keys/${operator.id}`, { allowlist: [] }],
    [`POST /v1/admin/keys/${operator.id}/revoke`],
    [`DELETE /v1/admin/keys/${operator.id}`],
  ];
  for (const attempt of attempts) await assertRefusal(t, admin.send(...attempt), 403, 'forbidden');
  await admin.newKey(admin.organisation);
  await assertRefusal(t, admin.send(`POST ${organisation}/keys`, { name: 'Fourth' }), 409, 'conflict');
  t.deepEqual(
    (await admin.all('/v1/admin/audit', 3)).map(({ action, actor }) => `${action} ${actor === admin.id}`),
    ['key.create true', 'key.create false', 'key.create false', 'organisation.create false'],
  );
});

test.serial('an admin sheds no limit by making keys, or by swapping used ones for new', async (t) => {
  const limits = { requests_per_day: 1 };
  const admin = await owner.newCustomer({ key: { scopes: ['admin'], limits } });
  const organisation = `/v1/admin/organisations/${admin.organisation}`;
  await admin.call(`DELETE /v1/admin/keys/${(await admin.newKey(admin.organisation)).id}`);
  for (let count = 0; count < 2; count++) {
    const made = await admin.newKey(admin.organisation);
    await made.speech.say('…');
    await assertRefusal(t, made.speech.tts({ text: '…' }), 429, 'rate_limited');
    await admin.call(`DELETE /v1/admin/keys/${made.id}`);
  }
  await assertRefusal(t, admin.send(`POST ${organisation}/keys`, { name: 'Fresh' }), 409, 'conflict');
  t.like(await admin.call(`PATCH ${organisation}`, { allowlist: ['127.0.0.1'] }), { allowlist: ['127.0.0.1'] });
});

test.serial('7.3: a mistyped field or value is refused by name', async (t) => {
  const cases = [
    [{ allowlst: ['10.0.0.1'] }, 'body', /allowlst/],
    [{ allowlist: ['10.0.0.0/33'] }, 'body.allowlist.0', /range/],
    [{ allowlist: ['010.1'] }, 'body.allowlist.0', /range/],
    [{ limits: { concurrency: 0 } }, 'body.limits.concurrency', />=1/],
    [{ expires_at: 'tomorrow' }, 'body.expires_at', /date/],
    [{ name: ' ' }, 'body.name', /blank/],
  ];
  const route = 'POST /v1/admin/organisations/org_owner/keys';
  for (const [fields, place, message] of cases) {
    const { detail } = await (await owner.send(route, { name: 'a', ...fields })).json();
    t.is(detail[0].loc.join('.'), place);
    t.regex(detail[0].msg, message);
  }
  for (const fields of [{ expires_at: '2001-01-01' }, { limits: { models: { kokoro: {} } } }]) {
    await assertRefusal(t, owner.send(route, { name: 'a', ...fields }), 400, 'validation_error');
  }
  t.like(await (await owner.send('GET /v1/usage?from=May')).json(), { detail: [{ loc: ['query', 'from'] }] });
  for (const [query, name] of [
    ['admin/usage?organization=org_owner', /organization/],
    ['admin/audit?org=org_owner', /org/],
    ['usage?key=', /key/],
    ['history?before=', /before/],
    ['admin/audit?before=', /before/],
  ]) {
    const response = await owner.send(`GET /v1/${query}`);
    t.is(response.status, 422, query);
    t.regex(await response.text(), name);
  }
});

test.serial('usage is by day, key and model, a key sees its own, and no cell of the CSV is a formula', async (t) => {
  const admin = await newAdmin({ name: '=1+1' });
  const member = await admin.newKey(admin.organisation, { name: '@Zoë, "a";-2' });
  for (const client of [admin, member, member]) await client.speech.say('…');
  t.is((await admin.call('GET /v1/usage')).data.length, 2);
  t.deepEqual((await member.call(`GET /v1/usage?key=${admin.id}`)).data, []);
  const { data, to } = await member.call('GET /v1/usage');
  t.like(data, [{ day: to, key_id: member.id, model: 'kokoro-82m-v1', requests: 2, audio_seconds: 0.8 }]);
  t.is(data.length, 1);
  t.deepEqual((await member.call('GET /v1/usage?to=2020-02-29')).data, []);

  const response = await member.send('GET /v1/usage?format=csv');
  t.regex(response.headers.get('content-type'), /^text\/csv/);
  t.is(
    (await response.text()).split('\r\n')[1],
    `${to},${admin.organisation},'=1+1,${member.id},"'@Zoë, ""a"";'-2",kokoro-82m-v1,2,0.8,0.000000`,
  );
});

test.serial('the OpenAPI document describes what the routes take and give', async (t) => {
  const schemaOf = (path, type) => document.paths[path].post.requestBody.content[type].schema;
  t.deepEqual(schemaOf('/v1/tts', 'application/json').required, ['text', 'voice_id']);
  t.like(schemaOf('/v1/stt', 'multipart/form-data'), {
    required: ['file'],
    properties: { file: { format: 'binary' } },
  });
  t.is(schemaOf('/v1/stt', 'multipart/form-data').required.length, 1);

  await service.say('…');
  const [entry] = await historyOf(owner, 1);
  const { key_id } = await owner.call('GET /v1/account');
  for (const { path, responses } of operations().filter(({ method }) => method === 'GET')) {
    const ids = {
      history: entry.id,
      requests: entry.request_id,
      voices: 'af_heart',
      organisations: 'org_owner',
      models: 'kokoro-82m-v1',
    };
    const id = Object.entries(ids).find(([kind]) => path.includes(kind))?.[1] ?? key_id;
    const response = await succeeded(service.fetch(path.replace('{id}', id)));
    const { schema } = responses[200].content[response.headers.get('content-type').split(';')[0]];
    if (schema) t.is(z.fromJSONSchema(schema).safeParse(await response.json()).error, undefined, path);
  }
});

test.serial('the command line manages what the admin API does, and a running service follows', async (t) => {
  const org = await cli('orgs', 'create', '--name', 'Acme', '--limits', '{"concurrency": 2}', '--history-days', '7');
  const client = new Client(service, await cli('keys', 'create', '--name', 'ci', '--org', org, '--scopes', 'tts'));
  await cli('orgs', 'top-up', org, '--amount', '25', '--reference', 'invoice 1');
  await client.speech.say('…');
  const account = await client.call('GET /v1/account');
  t.like(account, { balance: '25.000000', scopes: ['tts'], limits: { concurrency: 2, requests_per_minute: 300 } });

  await cli('orgs', 'update', org, '--allowlist', '192.0.2.0/24, ::1', '--history-days', 'none');
  await assertRefusal(t, client.speech.tts({ text: '…' }), 403, 'ip_not_allowed');
  t.like(JSON.parse(await cli('orgs', 'show', org)), { history: { days: 30 }, funds: { balance: '25.000000' } });
  t.regex(await cli('keys', 'list', '--org', org), new RegExp(`${account.key_id} +ci .* active`));
  t.regex(await cli('orgs', 'ledger', org), /charge.*\n.*top_up +invoice 1/);
  t.regex(await cli('usage', '--org', org, '--csv'), /Acme,key_\w+,ci,kokoro-82m-v1,1,0.4,/);
  t.regex(await cli('audit', '--org', org, '--limit', '1'), /cli +organisation.update/);
  await t.throwsAsync(cli('keys', 'update', account.key_id, '--expires-at', 'soon'), { message: /--expires-at: Exp/ });
  await t.throwsAsync(cli('keys', 'delete', 'key_0'), { message: /no such key/ });
});
