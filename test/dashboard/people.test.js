// An operator, an admin and a member, who reach the service over plain HTTP as they would on a LAN.
import { once } from 'node:events';
import { createServer } from 'node:http';
import test from 'ava';
import { readSettings } from '../../dist/settings/index.js';
import { withStore } from '../../dist/store/store.js';
import { Client } from '../support/accounts.js';
import { silentFile } from '../support/audio.js';
import { Browser, PASSWORD } from '../support/people.js';
import { addHistory } from '../support/records.js';
import { Service, syrinx, until } from '../support/service.js';
import { settingsWithTiny, WEIGHTS } from '../support/tiny-model.js';
import { stepsOf } from './support/steps.js';
import { bytesLoaded, LAN_HOST, launchChromium, PHONE, setUpLinkOf, Visitor } from './support/visitor.js';

const hub = createServer();
const service = await Service.start({
  ...(await settingsWithTiny(hub)),
  SYRINX_SIGN_UP: 'on',
  SYRINX_STT_ALLOWANCE_MINUTES: '0',
});
const owner = new Client(service);
const origin = service.url.replace('127.0.0.1', LAN_HOST);
const onLan = (link) => link.trim().replace(/^http:\/\/[^/]+/, origin);
const browser = await launchChromium();
const [olive, mia] = [
  await Visitor.arrive(browser, origin),
  await Visitor.arrive(browser, origin, { viewport: PHONE }),
];
const stranger = await owner.newCustomer({ name: 'Strangers' });
let organisation;

const step = stepsOf(olive, mia);
test.after.always(() => browser.close());

step('an operator makes an organisation, tops it up and invites a member, who joins on a phone', async (t) => {
  await olive.setUp(onLan(setUpLinkOf(service)));
  await olive.goTo('Organisations');
  await olive.press('Create organisation');
  await olive.submit('Create', { Name: 'Ferries <i>Ltd</i>' });
  await olive.reach('Ferries <i>Ltd</i>');
  [organisation] = /org_\w+/.exec(olive.page.url());

  await olive.press('Top up');
  await olive.submit('Add to the balance', { 'Amount in USD': '12.50', Reference: 'Invoice 7' });
  await olive.find('tab', 'Funds').click();
  await olive.see('12.50 USD', olive.row('Invoice 7'));
  await olive.inspect();

  await olive.find('tab', 'Members').click();
  await olive.press('Invite');
  await olive.submit('Create link', { Email: 'mia@example.com' });
  // There is no navigator.clipboard here.
  await olive.press('Copy');
  const link = await olive.takeSecret();
  await olive.press('Invite');
  await olive.field('Email').press('Control+V');
  t.is(await olive.field('Email').inputValue(), link);
  await olive.press('Cancel');

  await mia.page.goto(link);
  await mia.see('Join Ferries <i>Ltd</i> as mia@example.com');
  await mia.fill({ 'Your name': 'Mia', Password: PASSWORD });
  await mia.press('Join');
  await mia.reach('Speak');
  await mia.page.goto(link);
  await mia.reach('This link does not work');
  t.deepEqual(mia.takeFaults(), [404]);
});

step('a first visit loads under 300 kB, even with only gzip', async (t) => {
  const returning = await Visitor.arrive(browser, origin, { storageState: await mia.page.context().storageState() });
  const bytes = await bytesLoaded(returning, '/', 'Speak');
  t.log(`${bytes} bytes`);
  t.true(bytes > 100_000 && bytes < 300_000);
  await returning.page.close();
});

step('without HTTPS speech still plays, and the microphone says what it needs', async (t) => {
  await mia.page.goto('/');
  await mia.fill({ Text: 'Hello.' });
  await mia.press('Speak');
  t.is(await mia.fact('Cost'), '0.00 USD after the allowance');
  await mia.press('Navigation');
  await mia.goTo('Transcribe');
  await mia.see('only to pages on HTTPS or localhost');
  t.true(await mia.find('button', 'Record').isDisabled());
});

step("a member reaches neither the operator's pages nor another organisation, through the API either", async (t) => {
  await mia.press('Navigation');
  const links = await mia.page.getByRole('navigation').getByRole('link').allTextContents();
  t.deepEqual(links, ['Speak', 'Transcribe', 'Voices', 'History', 'API keys', 'Usage', 'API reference']);
  for (const path of ['/members', '/operator/status', `/operator/organisations/${stranger.organisation}`]) {
    await mia.page.goto(path);
    await mia.reach('No access');
  }

  await stranger.speech.say('Private.');
  const entry = await until(async () => (await stranger.call('GET /v1/history')).data[0]);
  const [own, other] = [organisation, stranger.organisation].map((id) => `/v1/admin/organisations/${id}`);
  const attempts = [
    ...['organisations', 'status', 'models', 'audit', 'usage', 'maintenance'].map((name) => [`GET /v1/admin/${name}`]),
    ...['', '/keys', '/members', '/balance', '/ledger'].map((part) => [`GET ${other}${part}`]),
    [`POST ${other}/keys`, { name: 'Mine' }],
    [`POST /v1/admin/keys/${stranger.id}/revoke`],
    [`GET /v1/history/${entry.id}/audio`],
    [`POST ${own}/top-ups`, { amount: '5', reference: 'gift' }],
    [`POST ${own}/keys`, { name: 'Mine', scopes: ['admin'] }],
    [`POST ${own}/invites`, { email: 'friend@example.com', role: 'operator' }],
  ];
  const send = ([route, body]) => {
    const [method, path] = route.split(' ');
    return fetch(path, { method, body: JSON.stringify(body) }).then(({ status }) => status);
  };
  t.is(await mia.page.evaluate(send, [`POST ${own}/keys`, { name: 'Mine' }]), 201);
  for (const attempt of attempts) t.true([403, 404].includes(await mia.page.evaluate(send, attempt)), attempt[0]);
  t.true(mia.takeFaults().every((fault) => fault === 403 || fault === 404));

  await mia.page.goto('/history');
  await mia.see('Hello.');
  t.is(await mia.row('Private').count(), 0);
});

step('a new role opens its pages, where an admin changes the settings', async (t) => {
  await olive.page.reload();
  await olive.chooseAction('Mia', 'Edit');
  await olive.field('Admin').check();
  await olive.submit('Save');

  await mia.page.goto('/settings');
  await mia.fill({ Name: 'Ferries', 'Days of History': '0' });
  await mia.press('Save');
  await mia.see('The settings are saved.');
  t.like(await owner.call(`GET /v1/admin/organisations/${organisation}`), { name: 'Ferries', history: { days: 0 } });
  await mia.page.goto('/audit');
  await mia.see('mia@example.com', mia.row('organisation.update'));
});

step("a model's download shows its failure, and then its progress", async () => {
  await olive.goTo('Models');
  const startDownload = async () => (await Promise.all([once(hub, 'request'), olive.press('Download Tiny')]))[0][1];
  (await startDownload()).writeHead(404).end();
  await olive.see('404', olive.row('Tiny'));
  const response = await startDownload();
  response.write(WEIGHTS.subarray(0, WEIGHTS.length / 2));
  await olive.see('Downloading 50%', olive.row('Tiny'));
  response.end(WEIGHTS.subarray(WEIGHTS.length / 2));
  await olive.see('Installed', olive.row('Tiny'));
});

step(
  'a long History comes a page at a time, an emptied page gives way, and a search starts from its first',
  async (t) => {
    const { organisation_id: organisationId, key_id: keyId } = await owner.call('GET /v1/account');
    const texts = Array.from({ length: 51 }, (_, index) => `Line ${index}.`);
    await withStore(readSettings({ SYRINX_DATA_DIR: service.dataFolder }), (store) =>
      addHistory({ store, actor: { organisationId, keyId } }, texts),
    );
    await olive.goTo('History');
    for (const [button, first] of [
      ['Older', 25],
      ['Newer', 50],
      ['Older', 25],
      ['Older', 0],
    ]) {
      await olive.press(button);
      await olive.see(`Line ${first}.`);
    }
    await olive.press('Delete');
    await olive.submit('Delete');
    await olive.see('Line 25.');
    t.is(await olive.row('Line').count(), 25);
    await olive.fill({ 'Search the text': '49' });
    await olive.see('Line 49.');
  },
);

step('the keyboard alone reaches a page, opens a dialog and comes back from it', async () => {
  const { keyboard } = olive.page;
  const focused = olive.page.locator(':focus');
  const tabTo = (name) => until(() => keyboard.press('Tab').then(async () => (await focused.textContent()) === name));
  await olive.page.reload();
  await olive.reach('History');
  await tabTo('API keys');
  await keyboard.press('Enter');
  await olive.reach('API keys');
  await tabTo('Create key');
  await keyboard.press('Enter');
  await focused.and(olive.field('Name')).waitFor();
  await keyboard.type('Typed\n');
  await focused.and(olive.find('button', 'Copy')).waitFor();
  await tabTo('Done');
  await keyboard.press('Enter');
  await focused.and(olive.find('button', 'Create key')).waitFor();

  await olive.find('button', 'Actions for Typed').press('Enter');
  await olive.find('menuitem', 'Edit').press('Enter');
  await focused.and(olive.field('Name')).waitFor();
  await keyboard.press('Escape');
  await focused.and(olive.find('button', 'Actions for Typed')).waitFor();
});

step('Status names the device, and its maintenance message reaches the Speak page', async (t) => {
  await olive.goTo('Status');
  t.is(await olive.fact('Arithmetic'), (await owner.call('GET /v1/admin/status')).device.arithmetic);
  await olive.page.getByLabel('Refuse new speech').click();
  await olive.fill({ 'What callers are told': 'Back at noon.' });
  await olive.press('Save');
  await olive.see('Maintenance is on.');
  await olive.goTo('Speak');
  await olive.press('Speak');
  await olive.see('Back at noon.', olive.page.getByRole('alert'));
  t.deepEqual(olive.takeFaults(), [503]);
});

step('a reset link from the command line sets a password, with which a deep link is reached', async (t) => {
  const settings = { SYRINX_DATA_DIR: service.dataFolder };
  const { stdout } = await syrinx(['users', 'reset-password', 'mia@example.com'], { settings });
  await mia.page.goto(onLan(stdout));
  await mia.fill({ Password: 'a quite different one' });
  await mia.press('Set password');
  await mia.press('Account of Mia, Ferries');
  await mia.find('menuitem', 'Sign out').click();
  await mia.reach('Sign in');

  await mia.page.goto('/usage');
  await mia.signIn('mia@example.com', PASSWORD);
  await mia.page.getByRole('alert').waitFor();
  t.deepEqual(mia.takeFaults(), [401]);
  await mia.inspect();
  await mia.signIn('mia@example.com', 'a quite different one');
  await mia.reach('Usage');
});

step('a session that ends says so, and what was typed is there after signing in again', async (t) => {
  await mia.page.goto('/speak');
  await mia.fill({ Text: 'A long draft.' });
  await mia.page.context().clearCookies({ name: 'syrinx_session' });
  await mia.press('Speak');
  await mia.see('Your session has ended.');
  t.true(mia.takeFaults().every((fault) => fault === 401));
  await mia.signIn('mia@example.com', 'a quite different one');
  t.is(await mia.field('Text').inputValue(), 'A long draft.');
  await mia.press('Navigation');
  await mia.goTo('Usage');
});

step('someone who is removed is back at sign-in, and may sign up where that is on', async (t) => {
  await olive.page.goto(`/operator/organisations/${organisation}/members`);
  await olive.chooseAction('Mia', 'Remove');
  await olive.submit('Remove');
  await mia.choose('Period', 'Last 7 days');
  await mia.reach('Sign in');
  t.deepEqual(mia.takeFaults(), [401]);

  await mia.find('link', 'Create an account').click();
  await mia.fill({ 'Your name': 'Mia', Organisation: 'Kayaks', Email: 'mia@example.com', Password: PASSWORD });
  await mia.press('Create account');
  await mia.find('button', 'Account of Mia, Kayaks').waitFor();
  t.not(await mia.field('Text').inputValue(), 'A long draft.', "It was another account's.");
});

step('an organisation with no funds is told whom to ask', async (t) => {
  await mia.press('Navigation');
  await mia.goTo('Transcribe');
  await owner.call('PUT /v1/admin/maintenance', { enabled: false });
  await mia.page.setInputFiles('[type=file]', {
    name: 'a.wav',
    mimeType: 'audio/wav',
    buffer: await silentFile(1, 'wav'),
  });
  await mia.press('Transcribe');
  await mia.see('Ask your operator for a top-up.');
  t.deepEqual(mia.takeFaults(), [402]);
});

step('the account page changes a password', async (t) => {
  await mia.press('Account of Mia, Kayaks');
  await mia.find('menuitem', 'Your account').click();
  await mia.fill({ 'Current password': PASSWORD, 'New password': 'yet another password' });
  await mia.press('Change password');
  await mia.see('Your password is changed.');
  t.is((await new Browser(service).signIn('mia@example.com', 'yet another password')).status, 200);
});

step('a tab follows when another signs in as someone else, and keeps nothing of the last person', async (t) => {
  await mia.fill({ 'Your name': 'Half typed' });
  await mia.page.context().addCookies(await olive.page.context().cookies());
  // Any change makes the page ask again, as coming back to its tab does.
  await mia.page.route('**/v1/auth/user', (route) => route.fulfill({ json: {} }));
  await mia.press('Save');
  await mia.page.getByRole('button', { name: 'Account of Olive' }).waitFor();
  t.is(await mia.field('Your name').inputValue(), 'Olive Marsh');
});

step('a page that cannot reach the service says so, and recovers', async (t) => {
  await olive.goTo('Usage');
  await olive.page.context().setOffline(true);
  await olive.choose('Period', 'Last month');
  await olive.see('The service cannot be reached');
  await olive.page.context().setOffline(false);
  await olive.press('Try again');
  await olive.see('Nothing was used in this period');
  t.true(olive.takeFaults().every((fault) => fault.includes('ERR_INTERNET_DISCONNECTED')));
});
