import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import test from 'ava';
import { Enroller } from '../../../dist/cloning/enroller.js';
import { listEntries } from '../../../dist/history/entries.js';
import { newId } from '../../../dist/ids.js';
import { updateOrganisation } from '../../../dist/management/organisations.js';
import { checkBucket, sweepFiles } from '../../../dist/store/files.js';
import { DAY_MS, MINUTE_MS } from '../../../dist/time.js';
import { archiveOf, READER } from '../../support/history.js';
import { clusterTest, connect, newClusterManager, newManager, sharedObjects, testOnBoth } from '../../support/store.js';

const WITH_FILES = { files: true };

const sizesIn = async (archive) => (await listEntries(archive, READER, { limit: 50 })).data.map(({ bytes }) => bytes);

async function countFiles({ store, settings }) {
  if (!settings.cluster) return readdirSync(join(settings.dataDirectory, 'history')).length;
  const { id } = await store.selectFrom('installation').select('id').executeTakeFirstOrThrow();
  return (await (await sharedObjects()).list(`${id}/`)).length;
}

const onBoth = (title, body) =>
  testOnBoth(title, async (t, open) => body(t, await open({ SYRINX_MIN_FREE_DISK_GB: '0' })), WITH_FILES);

onBoth('the oldest entries make room, and one that could never fit displaces none', async (t, manager) => {
  const { archive, add } = archiveOf(manager);
  await updateOrganisation(manager, 'org_owner', { history_max_bytes: 100 });
  await add(30, 31, 32, 68, 101);
  t.deepEqual(await sizesIn(archive), [68, 32]);
  t.is(await countFiles(manager), 2);
});

onBoth("a receipt waits for its own request's entry, and for no other's", async (t, manager) => {
  const { archive, add } = archiveOf(manager);
  const events = [];
  await Promise.all([
    add(10),
    archive.settled('req').then(async () => events.push(await sizesIn(archive))),
    archive.settled('another').then(() => events.push('another')),
    nextTurn().then(() => events.push('turn')),
  ]);
  t.deepEqual(events, ['another', 'turn', [10]]);
});

onBoth('processes that trim at once remove no more than one would', async (t, manager) => {
  const archives = [archiveOf(manager), archiveOf(await connect(t, manager.settings))];
  await archives[0].add(...Array(12).fill(10));
  await updateOrganisation(manager, 'org_owner', { history_max_bytes: 70 });
  await Promise.all([...archives, ...archives].map(({ archive }) => archive.sweep()));
  t.like(await archives[0].archive.retention('org_owner'), { used_bytes: 70 });
  t.is(await countFiles(manager), 7);
});

onBoth('entries past their time are hidden at once and then removed', async (t, manager) => {
  const { archive, clock, add } = archiveOf(manager);
  await add(1, 2);
  clock.aheadMs = 29 * DAY_MS;
  await archive.sweep();
  t.is(await countFiles(manager), 2);
  clock.aheadMs = 30 * DAY_MS;
  t.deepEqual(await sizesIn(archive), []);
  await archive.sweep();
  t.is(await countFiles(manager), 0);
  t.like(await archive.retention('org_owner'), { used_bytes: 0 });
});

onBoth('a sweep removes a file only once it can no longer get a row', async (t, manager) => {
  const { store, settings } = manager;
  const { files } = archiveOf(manager).archive;
  const [adopted, left] = [newId('gen'), newId('gen')];
  for (const id of [adopted, left]) await files.write(id, Buffer.from('0123456789'));
  await sweepFiles(store, settings);
  t.is(await countFiles(manager), 2);

  t.true(await files.adopt(store, adopted));
  // As after a commit whose answer was lost.
  await files.abandon(adopted);
  await sweepFiles(store, settings, undefined, Date.now() + 11 * MINUTE_MS);
  t.false(await files.adopt(store, left));
  await t.throwsAsync(files.read(left), { code: 'ENOENT' });
  t.is(String(await buffer(await files.read(adopted, { start: 2, end: 4 }))), '234');
});

clusterTest("installations that share a bucket leave each other's files alone", async (t) => {
  const [ours, theirs] = [await newClusterManager(t, {}, WITH_FILES), await newClusterManager(t, {}, WITH_FILES)];
  const id = newId('gen');
  for (const manager of [ours, theirs]) await archiveOf(manager).archive.files.write(id, Buffer.from('audio'));
  await sweepFiles(ours.store, ours.settings, undefined, Date.now() + DAY_MS);
  t.deepEqual([await countFiles(ours), await countFiles(theirs)], [0, 1]);
});

clusterTest('a wrong secret is named at the start, and costs an enrolment none of its attempts', async (t) => {
  const { store, settings } = await newClusterManager(t, { SYRINX_S3_SECRET_ACCESS_KEY: 'wrong' }, WITH_FILES);
  await t.throwsAsync(checkBucket(store, settings), { message: /SYRINX_S3_URL.*403 SignatureDoesNotMatch/ });

  const voice = { id: newId('voice'), state: 'enrolling', attempts: 3 };
  const rest = { organisation_id: 'org_owner', name: '', language: '', consent: '', ticks: 1, created_at: '' };
  await store
    .insertInto('voices')
    .values({ ...voice, ...rest, leased_until: '' })
    .execute();
  const faults = [];
  await new Enroller(store, { settings }, { error: ({ err }) => faults.push(err.name) }).enrolWaiting(
    new AbortController().signal,
  );
  t.deepEqual(faults, ['StorageError']);
  t.like(await store.selectFrom('voices').selectAll().execute(), [voice]);
});

test('a stop does not wait for old entries to be removed, and the next start removes them', async (t) => {
  const manager = await newManager(t, { SYRINX_MIN_FREE_DISK_GB: '0' });
  const { archive, clock, add } = archiveOf(manager);
  await add(1, 2);
  await updateOrganisation(manager, 'org_owner', { history_days: 1 });
  clock.aheadMs = 2 * DAY_MS;
  await Promise.all([archive.sweep(), archive.close()]);
  t.is(await countFiles(manager), 2);
  const next = archiveOf(manager);
  next.clock.aheadMs = clock.aheadMs;
  await next.archive.sweep();
  t.is(await countFiles(manager), 0);
});

test('a new entry leaves a lowered limit to the sweep, so that the entries behind it do not wait', async (t) => {
  const manager = await newManager(t, { SYRINX_MIN_FREE_DISK_GB: '0' });
  const { archive, add } = archiveOf(manager);
  await add(10, 11, 12);
  await updateOrganisation(manager, 'org_owner', { history_max_bytes: 20 });
  await add(13);
  t.is(await countFiles(manager), 4);
  await archive.sweep();
  t.deepEqual(await sizesIn(archive), [13]);
});

test('nothing is stored when History is off or the disk is nearly full, and a failure is only logged', async (t) => {
  const setUp = (environment) => newManager(t, { SYRINX_MIN_FREE_DISK_GB: '0', ...environment });
  const managers = [
    await setUp({ SYRINX_HISTORY_DAYS: '0' }),
    await setUp({ SYRINX_MIN_FREE_DISK_GB: '1000000' }),
    await setUp(),
  ];
  writeFileSync(join(managers[2].settings.dataDirectory, 'history'), 'not a folder');
  const [off, full, broken] = managers.map(archiveOf);
  for (const { archive, add } of [off, full, broken]) {
    await add(1, 2);
    t.like(await archive.retention('org_owner'), { used_bytes: 0 });
  }
  t.regex(full.warnings.join('\n'), /^history is paused.*$/);
  t.is(broken.warnings.length, 2);
});
