import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import test from 'ava';
import { assertRefusal, Client } from '../support/accounts.js';
import { Service, syrinx, until } from '../support/service.js';

const LONG_TEXT = 'The ferry leaves the harbour at dawn and returns before dark. '.repeat(160);
// Nothing to say gives 0.4 s of silence, at no cost in work.
const SILENT = { text: '…' };
const SETTINGS = { SYRINX_TRUSTED_PROXIES: '127.0.0.1, 10.9.0.0/16' };
let service;
let owner;
let clip;

test.before(async () => {
  service = await Service.start(SETTINGS);
  owner = new Client(service);
  clip = await service.say('Good evening.');
});
test.after.always(() => service?.stop());

const keyWith = (key) => owner.newCustomer({ key });
const family = ({ headers }, suffix = '') =>
  ['limit', 'remaining', 'reset'].map((name) => headers.get(`x-ratelimit-${name}${suffix}`));
const forwarded = (client, addresses) => client.send('GET /v1/models', undefined, { 'x-forwarded-for': addresses });
const ended = (response) => service.logged((line) => line.request_id === response.headers.get('x-request-id'));

async function statusOf(pending) {
  const response = await pending;
  await response.arrayBuffer();
  return response.status;
}

/** Sends the head of an upload and no more. */
function announceUpload({ key }, options) {
  const headers = {
    authorization: `Bearer ${key}`,
    expect: '100-continue',
    'content-type': 'multipart/form-data; boundary=edge',
    'content-length': 1000,
    ...options?.headers,
  };
  return request(`${service.url}/v1/stt`, { ...options, method: 'POST', headers }).on('error', () => undefined);
}

test.serial('5.2: a key is shown once, and its last use is noted', async (t) => {
  const client = await keyWith();
  const read = () => owner.call(`GET /v1/admin/keys/${client.id}`);
  t.like(await read(), { hint: client.key.slice(-4), last_used_at: null, state: 'active' });
  await client.call('GET /v1/voices');
  const key = await until(() => read().then((found) => found.last_used_at && found));
  t.notRegex(JSON.stringify([key, await owner.all('/v1/admin/audit')]), /syx_live_/);
});

test.serial('5.3: a revoked, deleted or expired key gets 401', async (t) => {
  const clients = [await keyWith(), await keyWith(), await keyWith()];
  const [revoked, deleted, expired] = clients;
  for (const client of clients) await client.call('GET /v1/models');
  await owner.call(`POST /v1/admin/keys/${revoked.id}/revoke`);
  await owner.call(`DELETE /v1/admin/keys/${deleted.id}`);
  const expiry = Date.now() + 1000;
  await owner.call(`PATCH /v1/admin/keys/${expired.id}`, { expires_at: new Date(expiry).toISOString() });
  for (const client of clients) {
    if (client === expired) await until(() => Date.now() > expiry);
    const { headers } = await assertRefusal(t, client.send('GET /v1/models'), 401, 'unauthorized');
    t.false(headers.has('x-ratelimit-limit'));
  }
});

test.serial(
  '5.3: revoking from the command line stops the work in progress, of which only what arrived is billed',
  async (t) => {
    const client = await keyWith();
    const stream = await client.speech.tts({ text: LONG_TEXT.slice(0, 3000), stream: true });
    const buffered = client.speech.tts({ text: LONG_TEXT.slice(0, 3000) });
    const outcome = t.throwsAsync(stream.arrayBuffer());
    t.is(
      (await syrinx(['keys', 'revoke', client.id], { settings: { SYRINX_DATA_DIR: service.dataFolder } })).status,
      0,
    );
    await assertRefusal(t, client.send('GET /v1/models'), 401, 'unauthorized');
    await assertRefusal(t, buffered, 401, 'unauthorized');
    await outcome;
    t.like(await ended(stream), { code: 'unauthorized' });
    t.deepEqual(
      (await owner.chargesOf(client)).map(({ reference }) => reference),
      [stream.headers.get('x-request-id')],
    );
  },
);

test.serial('5.3: a key that is revoked during an upload is refused before the upload ends', async (t) => {
  const client = await keyWith();
  const upload = announceUpload(client);
  await once(upload, 'continue');
  await owner.call(`POST /v1/admin/keys/${client.id}/revoke`);
  upload.write('--');
  const [response] = await once(upload, 'response');
  t.like(await json(response), { error: { code: 'unauthorized' } });
  upload.destroy();
});

test.serial('5.4: a key may use only the routes of its scopes', async (t) => {
  const [speaker, listener] = [await keyWith({ scopes: ['tts'] }), await keyWith({ scopes: ['stt'] })];
  t.truthy(family(await assertRefusal(t, speaker.speech.stt(clip), 403, 'forbidden'))[0]);
  await assertRefusal(t, listener.speech.tts(SILENT), 403, 'forbidden');
  await assertRefusal(t, speaker.send('GET /v1/admin/organisations'), 403, 'forbidden');
  t.is(await statusOf(speaker.speech.tts(SILENT)), 200);
  t.is(await statusOf(listener.speech.stt(clip)), 200);
});

test.serial("5.5: the key's allowlist and the organisation's must both admit the caller", async (t) => {
  const client = await owner.newCustomer({
    allowlist: ['192.0.2.0/25', '2001:db8::/32'],
    key: { allowlist: ['192.0.2.64/26', '192.0.2.200', '2001:db8:1::/48'] },
  });
  for (const address of ['192.0.2.70', '::ffff:192.0.2.70', '192.0.2.70:5000', '2001:db8:1::9', '[2001:db8:1::9]:80']) {
    t.is(await statusOf(forwarded(client, address)), 200, address);
  }
  for (const address of ['192.0.2.1', '192.0.2.200', '2001:db8:2::9']) {
    t.like(await assertRefusal(t, forwarded(client, address), 403, 'ip_not_allowed'), { client_ip: address });
  }
  const refusal = await assertRefusal(t, client.send('GET /v1/models'), 403, 'ip_not_allowed');
  t.is(refusal.client_ip, '127.0.0.1');
  t.is(family(refusal)[1], '595');
});

test.serial('2.8, 5.5: only named proxies vouch for an address, and one that cannot be read is null', async (t) => {
  const client = await keyWith({ allowlist: ['192.0.2.1'] });
  const seen = async (addresses) =>
    (await assertRefusal(t, forwarded(client, addresses), 403, 'ip_not_allowed')).client_ip;
  t.is(await statusOf(forwarded(client, '192.0.2.1, 10.9.1.1')), 200);
  t.is(await seen('192.0.2.1, 198.51.100.7'), '198.51.100.7');
  t.is(await seen('192.0.2.1, unknown'), null);

  const direct = announceUpload(client, { localAddress: '127.0.0.2', headers: { 'x-forwarded-for': '192.0.2.1' } });
  t.like(await json((await once(direct, 'response'))[0]), { error: { client_ip: '127.0.0.2' } });
  direct.destroy();
});

test.serial('8: the limiter runs before validation, and its headers are on errors and streams', async (t) => {
  const client = await keyWith({ limits: { requests_per_minute: 3 } });
  const replies = [
    await client.speech.tts({ ...SILENT, stream: true }),
    await client.speech.tts({ ...SILENT, speed: 9 }),
    await client.speech.tts({}),
  ];
  t.deepEqual(await Promise.all(replies.map(statusOf)), [200, 400, 422]);
  t.deepEqual(
    replies.map((reply) => family(reply).slice(0, 2).join('/')),
    ['3/2', '3/1', '3/0'],
  );
  t.deepEqual(family(replies[0], '-units'), [null, null, null]);
  const refusal = await assertRefusal(t, client.speech.tts({}), 429, 'rate_limited');
  t.deepEqual(family(refusal), ['3', '0', String(refusal.retry_after)]);
  t.true(refusal.retry_after <= 60);
  t.is((await owner.chargesOf(client)).length, 1);

  const upload = announceUpload(client).on('continue', () => t.fail('The upload was asked for.'));
  t.is((await once(upload, 'response'))[0].statusCode, 429);
  upload.destroy();
  const colleague = await owner.newKey(client.organisation, { limits: { requests_per_minute: 3 } });
  t.is(await statusOf(colleague.speech.tts(SILENT)), 200);
});

test.serial('7.2.4, 8: refused requests count, and the headers show the tightest window', async (t) => {
  const client = await keyWith({ limits: { requests_per_minute: 1, requests_per_day: 5 } });
  for (const status of [200, 429, 429]) t.is(await statusOf(client.speech.tts(SILENT)), status);
  await owner.call(`PATCH /v1/admin/keys/${client.id}`, { limits: { requests_per_day: 5 } });
  t.deepEqual(family(await client.speech.tts(SILENT)).slice(0, 2), ['5', '1']);
});

test.serial('4.3, 4.4, 8: discovery has a bucket of its own, and is not billed', async (t) => {
  const client = await keyWith({ limits: { requests_per_minute: 1, discovery_per_minute: 2 } });
  t.is(family(await client.send('GET /v1/models'))[1], '1');
  t.is(family(await client.send('GET /v1/voices'))[1], '0');
  await assertRefusal(t, client.send('GET /v1/models'), 429, 'rate_limited');
  t.deepEqual(await owner.chargesOf(client), []);
  t.is(await statusOf(client.speech.tts(SILENT)), 200);
});

test.serial('8: a limit on audio minutes adds the units family', async (t) => {
  const client = await keyWith({ limits: { audio_minutes_per_minute: 0.01, audio_minutes_per_day: 5 } });
  t.deepEqual(family(await client.speech.tts(SILENT), '-units').slice(0, 2), ['0.01', '0.003333']);
  t.is(await statusOf(client.speech.tts(SILENT)), 200);
  const refusal = await assertRefusal(t, client.speech.stt(clip), 429, 'rate_limited');
  t.deepEqual(family(refusal, '-units'), ['0.01', '0', String(refusal.retry_after)]);
});

test.serial("8: a model's own limit leaves other models alone", async (t) => {
  const client = await owner.newCustomer({ limits: { models: { 'kokoro-82m-v1': { requests_per_day: 1 } } } });
  t.deepEqual(family(await client.speech.tts(SILENT)).slice(0, 2), ['1', '0']);
  await assertRefusal(t, client.speech.tts(SILENT), 429, 'rate_limited');
  t.is(await statusOf(client.speech.stt(clip)), 200);
});

test.serial('7.1, 8: concurrency is capped, and every way out frees the slot', async (t) => {
  const client = await keyWith({ limits: { concurrency: 1 } });
  const stream = await client.speech.tts({ text: LONG_TEXT, stream: true });
  await assertRefusal(t, client.speech.tts(SILENT), 429, 'concurrency_limit_exceeded');
  await stream.body.cancel();
  await ended(stream);

  const upload = announceUpload(client);
  await once(upload, 'continue');
  await assertRefusal(t, client.speech.tts(SILENT), 429, 'concurrency_limit_exceeded');
  upload.destroy();
  await service.logged(({ key_id, status }) => key_id === client.id && status === 499);

  const ways = [
    [{}, 422],
    [{ text: ' ' }, 400],
    [{ text: '明日は雨です。' }, 422],
    [{ ...SILENT, stream: true }, 200],
    [SILENT, 200],
  ];
  for (const [fields, status] of ways) t.is(await statusOf(client.speech.tts(fields)), status);
  t.is(await statusOf(client.speech.stt(clip, { name: 'a.mp3' })), 415);
  t.is(await statusOf(client.speech.stt(clip)), 200);
  t.like(await client.call('GET /v1/account'), { open_reservations: 0 });
});

test.serial('7.1: maintenance gives speech 503, and leaves management open', async (t) => {
  await owner.call('PUT /v1/admin/maintenance', { enabled: true, message: 'Back at noon.' });
  for (const pending of [service.tts(SILENT), service.stt(clip)]) {
    const { message, headers } = await assertRefusal(t, pending, 503, 'service_unavailable');
    t.is(message, 'Back at noon.');
    t.true(headers.has('retry-after') && headers.has('x-ratelimit-limit'));
  }
  const { stdout } = await syrinx(['maintenance', 'off'], { settings: { SYRINX_DATA_DIR: service.dataFolder } });
  t.regex(stdout, /is off/);
  t.is(await statusOf(service.tts(SILENT)), 200);
});

test.serial('8: daily counts survive a restart', async (t) => {
  const client = await keyWith({ limits: { requests_per_day: 10, audio_minutes_per_day: 1 } });
  for (const fields of [SILENT, {}, SILENT]) await statusOf(client.speech.tts(fields));
  await service.stop();
  service = await Service.start({ ...SETTINGS, SYRINX_DATA_DIR: service.dataFolder });
  const response = await new Client(service, client.key).speech.tts(SILENT);
  t.deepEqual([family(response)[1], family(response, '-units')[1]], ['6', '0.98']);
});
