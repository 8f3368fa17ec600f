import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { Agent } from 'undici';
import { countAttempt, networkOf, TALLIES } from '../../dist/accounts/attempts.js';
import { parseAddress } from '../../dist/addresses.js';
import { readSettings } from '../../dist/settings/index.js';
import { openStore } from '../../dist/store/store.js';
import { assertRefusal, Client } from '../support/accounts.js';
import { Browser, newPerson, PASSWORD, tokenIn } from '../support/people.js';
import { Service, succeeded, syrinx } from '../support/service.js';
import { selfSigned } from '../support/sockets.js';

const ADA = { email: 'ada@example.com', name: 'Ada', password: PASSWORD };
const NEW_PASSWORD = 'crème brûlée à la carte';
const PAST = '2020-01-01T00:00:00.000Z';

const tls = selfSigned();
let service;
let store;
let owner;
let ada;

test.before(async () => {
  const settings = { SYRINX_TLS_PORT: '0', SYRINX_TRUSTED_PROXIES: '127.0.0.1', SYRINX_SIGN_UP: 'on' };
  service = await Service.start({ ...tls.settings, ...settings });
  store = await openStore(readSettings({ SYRINX_DATA_DIR: service.dataFolder }));
  owner = new Client(service);
  ada = new Browser(service);
});
test.after.always(() => Promise.all([store?.destroy(), service?.stop()]));

const users = (...args) => syrinx(['users', ...args], { settings: { SYRINX_DATA_DIR: service.dataFolder } });
const from = (address) => new Browser(service, { headers: { 'x-forwarded-for': address } });
const statusOf = async (pending) => (await pending).status;
const expire = (table) => store.updateTable(table).set({ expires_at: PAST }).execute();

/** Leaves one attempt, without the time that the others would take. */
async function nearlyUseUp(tally) {
  for (let count = 1; count < tally.most; count++) await countAttempt(store, tally);
}

test.serial('the set-up link is private, expires, can be had again, and makes one operator', async (t) => {
  const path = join(service.dataFolder, 'setup-link');
  const first = tokenIn(readFileSync(path, 'utf8'));
  t.is(statSync(path).mode & 0o777, 0o600);
  t.false((JSON.stringify(service.log) + service.stderr).includes(first));
  t.like(await ada.call('GET /v1/auth/session'), { user: null, setup_pending: true });
  t.like(await ada.call('POST /v1/auth/link', { token: first }), { kind: 'setup', role: 'operator' });

  await expire('links');
  await assertRefusal(t, ada.send('POST /v1/auth/setup', { token: first, ...ADA }), 404, 'not_found');
  const links = await Promise.all([users('setup-link'), users('setup-link')]);
  const [token, spare] = links.map(({ stdout }) => tokenIn(stdout));
  t.is(await statusOf(ada.send('POST /v1/auth/setup', { token, ...ADA, password: 'short' })), 422);
  const together = [token, spare].map((each) => ada.send('POST /v1/auth/setup', { token: each, ...ADA }));
  t.deepEqual((await Promise.all(together.map(statusOf))).sort(), [200, 404]);

  t.like(await ada.call('GET /v1/auth/session'), {
    user: { email: ADA.email, role: 'operator' },
    organisation: { id: 'org_owner' },
    setup_pending: false,
  });
  t.regex((await users('setup-link')).stderr, /has an operator/);
});

test.serial('cookies are HttpOnly and SameSite, and Secure under TLS or a trusted proxy that says so', async (t) => {
  const cookiesOf = async (browser) => {
    const lines = (await succeeded(browser.signIn(' Ada@Example.com '))).headers.getSetCookie();
    for (const line of lines) t.regex(line, /; path=\/;.*samesite=strict;.*httponly/);
    await browser.call('GET /v1/account');
    return lines.map((line) => `${line.split('=')[0]} ${line.includes('; secure')}`);
  };
  const proxied = { 'x-forwarded-proto': 'https', origin: null, 'sec-fetch-site': 'same-origin' };
  const url = service.log.find(({ tls_url }) => tls_url).tls_url;
  const secure = ['__Host-syrinx_session true', '__Host-syrinx_browser true'];
  t.deepEqual(
    await cookiesOf(new Browser(service, { url, dispatcher: new Agent({ connect: { ca: tls.ca } }) })),
    secure,
  );
  t.deepEqual(await cookiesOf(new Browser(service, { headers: proxied })), secure);
  const stranger = new Browser(service, { headers: proxied, dispatcher: new Agent({ localAddress: '127.0.0.2' }) });
  t.deepEqual(await cookiesOf(stranger), ['syrinx_session false', 'syrinx_browser false']);
  t.is(await statusOf(ada.send('GET /v1/account', undefined, proxied)), 401, 'a cookie without the prefix, under TLS');
});

test.serial("only the service's own pages may use a session, on sockets too", async (t) => {
  const foreign = [
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { origin: null },
    { origin: null, 'sec-fetch-site': 'same-site' },
    { 'sec-fetch-site': 'cross-site' },
  ];
  for (const headers of foreign) {
    for (const route of [
      'POST /v1/admin/organisations',
      'POST /v1/tts',
      'POST /v1/auth/sign-out',
      'POST /v1/auth/sign-in',
    ])
      await assertRefusal(t, ada.send(route, { name: 'Forged' }, headers), 403, 'forbidden');
    t.like(await t.throwsAsync(ada.open('/tts/websocket', headers)), { status: 403 });
  }
  t.is(await statusOf(ada.send('GET /v1/account', undefined, { origin: null, 'sec-fetch-site': 'same-site' })), 403);
  t.is(await statusOf(ada.send('GET /v1/account', undefined, { origin: null })), 200);
  const behindProxy = { origin: 'http://speech.example:8080', 'x-forwarded-host': 'speech.example:8080' };
  t.is(await statusOf(ada.send('PATCH /v1/auth/user', { name: 'Ada L.' }, behindProxy)), 200);
  t.is(await statusOf(owner.send('GET /v1/account', undefined, foreign[0])), 200, 'a key needs no such check');
  await (await ada.open('/tts/websocket')).close();
});

test.serial('a key is no session, a session is no key, and neither is stored or logged', async (t) => {
  const secrets = [...ada.cookies.values(), PASSWORD];
  const swapped = new Browser(service);
  for (const value of [service.key, ada.cookies.get('syrinx_browser')]) {
    swapped.cookies.set('syrinx_session', value);
    await assertRefusal(t, swapped.send('GET /v1/account'), 401, 'unauthorized');
  }
  await assertRefusal(t, new Client(service, secrets[0]).send('GET /v1/account'), 401, 'unauthorized');

  secrets.push((await ada.call('POST /v1/admin/organisations/org_owner/invites', { email: 'x@example.com' })).token);
  const files = ['syrinx.db', 'syrinx.db-wal'].map((name) => join(service.dataFolder, name)).filter(existsSync);
  const written = files.map((path) => readFileSync(path, 'latin1')).join() + JSON.stringify(service.log);
  t.true(written.includes(ADA.email));
  t.deepEqual(
    secrets.filter((secret) => written.includes(secret)),
    [],
  );
});

test.serial('guesses are throttled alike for any email, and lock nobody out of their own browser', async (t) => {
  const answers = [];
  for (const email of [ADA.email, 'nobody@example.com']) {
    await nearlyUseUp(TALLIES.email(email));
    const guesses = await Promise.all([1, 2, 3].map((host) => from(`192.0.2.${host}`).signIn(email, 'a wrong guess')));
    const described = guesses.map(async (reply) => `${reply.status} ${(await reply.json()).error.code}`);
    answers.push((await Promise.all(described)).sort());
  }
  t.deepEqual(answers[0], ['401 unauthorized', '429 rate_limited', '429 rate_limited']);
  t.deepEqual(answers[1], answers[0]);
  await assertRefusal(t, from('192.0.2.9').signIn(ADA.email), 429, 'rate_limited');
  t.is(await statusOf(ada.signIn(ADA.email)), 200);
  t.is(await statusOf(ada.signIn('nobody@example.com')), 429, "her browser is no pass for others' emails");

  await nearlyUseUp(TALLIES.network(networkOf(parseAddress('2001:db8::1'))));
  t.is(await statusOf(from('2001:db8::2').signIn('one@example.com')), 401);
  t.is(await statusOf(from('2001:db8::3').signIn('two@example.com')), 429);
  await expire('attempts');
  t.is(await statusOf(from('2001:db8::3').signIn(ADA.email)), 200);
});

test.serial('an invite works once, for its email, until it is replaced or withdrawn', async (t) => {
  const invites = '/v1/admin/organisations/org_owner/invites';
  const browser = new Browser(service);
  const accept = ({ token }) => browser.send('POST /v1/auth/join', { token, name: 'Bo', password: PASSWORD });
  const replaced = await ada.call(`POST ${invites}`, { email: 'bo@example.com', role: 'admin' });
  const withdrawn = await ada.call(`POST ${invites}`, { email: 'Bo@example.com' });
  t.is(withdrawn.url, `${service.url}/invite#${withdrawn.token}`);
  t.deepEqual(
    (await ada.all(invites)).map(({ email, token }) => [email, token]),
    [
      ['bo@example.com', undefined],
      ['x@example.com', undefined],
    ],
  );
  await ada.call(`DELETE /v1/admin/invites/${withdrawn.id}`);
  for (const invite of [replaced, withdrawn]) t.is(await statusOf(accept(invite)), 404);

  const token = tokenIn((await users('invite', 'bo@example.com')).stdout);
  t.is(await statusOf(browser.send('POST /v1/auth/reset', { token, password: PASSWORD })), 404);
  t.is(await statusOf(browser.send('POST /v1/auth/setup', { token, ...ADA })), 404);
  t.like(await (await accept({ token })).json(), { user: { email: 'bo@example.com', role: 'member' } });
  t.is(await statusOf(accept({ token })), 404);
  t.is(await statusOf(accept(await ada.call(`POST ${invites}`, { email: ADA.email }))), 409);
});

test.serial('a new password ends the other sessions, and a reset link gets past any throttle', async (t) => {
  const here = await newPerson(ada, 'org_owner', 'member');
  const there = new Browser(service);
  await succeeded(there.signIn(here.email));
  const change = (current_password) =>
    here.send('POST /v1/auth/password', { current_password, password: NEW_PASSWORD });
  await assertRefusal(t, change('not the password'), 403, 'forbidden');
  await there.call('GET /v1/account');
  t.is(await statusOf(change(PASSWORD)), 204);
  t.is(await statusOf(there.send('GET /v1/account')), 401);
  t.is(await statusOf(here.send('GET /v1/account')), 200);

  await nearlyUseUp(TALLIES.email(here.email));
  t.is(await statusOf(there.signIn(here.email, NEW_PASSWORD.normalize('NFD'))), 200);
  t.is(await statusOf(new Browser(service).signIn(here.email, PASSWORD)), 401);
  t.is(await statusOf(new Browser(service).signIn(here.email, NEW_PASSWORD)), 429);
  const reset = { token: tokenIn((await users('reset-password', here.email)).stdout), password: PASSWORD };
  t.like(await new Browser(service).call('POST /v1/auth/reset', reset), { user: { id: here.id } });
  t.is(await statusOf(here.send('GET /v1/account')), 401);
  t.is(await statusOf(here.send('POST /v1/auth/reset', reset)), 404);
});

test.serial('sign-up makes the admin of a prepaid organisation, a few times a day for an address', async (t) => {
  const browser = from('192.0.2.50');
  const signUp = (email) => browser.send('POST /v1/auth/sign-up', { ...ADA, email, organisation: 'Acme' });
  t.is(await statusOf(from('192.0.2.51').send('POST /v1/auth/sign-up', { ...ADA, organisation: 'Acme' })), 409);
  await nearlyUseUp(TALLIES.signUp(networkOf(parseAddress('192.0.2.50'))));
  t.like(await (await signUp('cy@example.com')).json(), { user: { role: 'admin' }, organisation: { name: 'Acme' } });
  t.like(await browser.call('GET /v1/account'), { billing: 'prepaid' });
  await assertRefusal(t, signUp('di@example.com'), 429, 'rate_limited');
  t.is((await owner.all('/v1/admin/organisations')).length, 2);
});

test.serial('the last operator stays', async (t) => {
  const { user } = await ada.call('GET /v1/auth/session');
  await assertRefusal(t, ada.send(`DELETE /v1/admin/members/${user.id}`), 409, 'conflict');
  await assertRefusal(t, owner.send(`PATCH /v1/admin/members/${user.id}`, { role: 'admin' }), 409, 'conflict');
  const { id } = JSON.parse((await users('update', 'bo@example.com', '--role', 'operator')).stdout);
  const together = [id, user.id].map((each) => owner.send(`PATCH /v1/admin/members/${each}`, { role: 'member' }));
  t.deepEqual((await Promise.all(together.map(statusOf))).sort(), [200, 409]);
});

test.serial('a session ends when it is signed out, with its sockets, or when it expires', async (t) => {
  const copy = ada.copy();
  const socket = await ada.open('/tts/websocket');
  await ada.call('POST /v1/auth/sign-out');
  t.false(ada.cookies.has('syrinx_session'));
  await assertRefusal(t, copy.send('GET /v1/account'), 401, 'unauthorized');
  t.is(await socket.closed, 1008);

  await succeeded(ada.signIn(ADA.email));
  await expire('sessions');
  await assertRefusal(t, ada.send('GET /v1/account'), 401, 'unauthorized');
  t.like(await ada.call('GET /v1/auth/session'), { user: null });
});
