import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { Ledger } from '../../../dist/billing/ledger.js';
import { manageAsOwner } from '../../../dist/management/owner.js';
import { Disk } from '../../../dist/store/disk.js';
import { UnreachableError } from '../../../dist/store/errors.js';
import { databaseFile, withStore } from '../../../dist/store/store.js';
import { backUp } from '../../../dist/store/transfer/backup.js';
import { restore } from '../../../dist/store/transfer/restore.js';
import { archiveOf } from '../../support/history.js';
import { assertWhole, populate } from '../../support/installation.js';
import { addUsage } from '../../support/records.js';
import { syrinx, temporaryFolder } from '../../support/service.js';
import { clusterEnvironment, clusterTest, connect, newManager, settingsOf, testOnBoth } from '../../support/store.js';

const ROOMY = { SYRINX_MIN_FREE_DISK_GB: '0' };
const newPath = () => join(temporaryFolder(), 'backup');

testOnBoth(
  'a backup that is taken amid charges restores whole, with books that add up',
  async (t, open) => {
    const live = await open(ROOMY);
    await populate(live);
    const ledger = new Ledger(live.store, live.settings);
    const use = { organisationId: 'org_owner', keyId: 'key', model: 'm', task: 'tts', price: 1e6, ticks: 1e12 };
    let isBusy = true;
    const charging = (async () => {
      for (let count = 0; isBusy; count++) await ledger.charge({ ...use, requestId: String(count) });
    })();
    const folder = newPath();
    t.like(await backUp(live.settings, folder).finally(() => (isBusy = false)), { files: 2, missing: [] });
    await charging;

    const target = settingsOf(live.settings.cluster && (await clusterEnvironment()));
    await restore(folder, target);
    const restored = await connect(t, target);
    const rowsOf = (table) =>
      restored.store.selectFrom(table).selectAll().where('organisation_id', '=', 'org_owner').execute();
    const [[account], entries, usage] = await Promise.all(['accounts', 'ledger', 'daily_usage'].map(rowsOf));
    t.true(entries.length > 0);
    t.like(account, { entries: entries.length, balance: entries.reduce((sum, { amount }) => sum + amount, 0) });
    t.is(
      usage.reduce((sum, { requests }) => sum + requests, 0),
      entries.length,
    );
    await assertWhole(t, restored);
    await t.throwsAsync(restore(folder, target), { message: /holds an installation already/ });
  },
  { files: true },
);

test.serial(
  'a backup outlasts a failed read, leaves out an entry that is deleted meanwhile, and names a lost file',
  async (t) => {
    const live = await newManager(t, ROOMY);
    const { archive, add } = archiveOf(live);
    await add(1, 2, 4);
    const [deleted, lost] = readdirSync(join(live.settings.dataDirectory, 'history')).sort();
    rmSync(join(live.settings.dataDirectory, 'history', lost));
    // Between the snapshot and the copy of its file.
    const { read } = Disk.prototype;
    t.teardown(() => (Disk.prototype.read = read));
    let reads = 0;
    Disk.prototype.read = async function (name) {
      if (reads++ === 2) throw new UnreachableError('It is away.');
      if (name.endsWith(deleted)) await archive.remove('org_owner', [deleted]);
      return read.call(this, name);
    };
    const dataDirectory = newPath();
    t.like(await backUp(live.settings, dataDirectory), { files: 1, missing: [`history/${lost}`] });
    const copy = await connect(t, { ...live.settings, dataDirectory });
    t.is((await copy.store.selectFrom('history').selectAll().execute()).length, 2);
    t.like(await archiveOf(copy).archive.retention('org_owner'), { used_bytes: 6 });
    const settings = { SYRINX_DATA_DIR: live.settings.dataDirectory };
    t.like(await syrinx(['backup', newPath()], { settings }), { status: 3 });
  },
);

test.serial('the commands refuse nothing to back up, a folder in use, and a damaged backup', async (t) => {
  const [live, folder, target] = [await newManager(t, ROOMY), newPath(), newPath()];
  await archiveOf(live).add(10);
  const settings = { SYRINX_DATA_DIR: live.settings.dataDirectory };
  await t.throwsAsync(backUp({ dataDirectory: target }, folder), { message: /no installation/ });
  t.regex((await syrinx(['backup', folder], { settings })).stdout, /^Backed up \d+ rows and 1 files to /);
  await t.throwsAsync(backUp(live.settings, folder), { message: /is not empty/ });
  appendFileSync(join(folder, 'history', readdirSync(join(folder, 'history'))[0]), 'x');
  const { status, stderr } = await syrinx(['restore', folder], { settings: { SYRINX_DATA_DIR: target } });
  t.is(status, 1);
  t.regex(stderr, /The backup is damaged: history\/gen_/);
  writeFileSync(join(folder, 'SHA256SUMS'), '');
  await t.throwsAsync(restore(folder, { dataDirectory: target }), { message: /SHA256SUMS is cut short/ });
  rmSync(join(folder, 'SHA256SUMS'));
  await t.throwsAsync(restore(folder, { dataDirectory: target }), { message: /no whole backup/ });
  t.false(existsSync(target));
});

test.serial('a folder that cannot be looked into is not said to be empty', async (t) => {
  // Unlike a folder's mode, a loop stops root too.
  const closed = newPath();
  symlinkSync(closed, closed);
  const unreadable = { message: /^Could not read .*: too many symbolic links/ };
  await t.throwsAsync(restore(closed, { dataDirectory: newPath() }), unreadable);
  await t.throwsAsync(backUp({ dataDirectory: closed }, newPath()), unreadable);
});

test.serial('a backup follows a link to an empty folder', async (t) => {
  const [live, folder, link] = [await newManager(t), temporaryFolder(), newPath()];
  symlinkSync(folder, link);
  await backUp(live.settings, link);
  t.true(existsSync(join(folder, 'SHA256SUMS')));
});

clusterTest('one command moves a stopped installation to a cluster, and leaves the original as it was', async (t) => {
  const single = settingsOf(ROOMY);
  const settings = { ...(await clusterEnvironment()), SYRINX_DATA_DIR: single.dataDirectory };
  await withStore(single, async (store) => {
    const owner = await manageAsOwner(store, single, 'cli');
    await populate(owner);
    await addUsage(owner, { days: 30, keys: 12 });
    await archiveOf(owner).add(3);
    t.regex((await syrinx(['move'], { settings })).stderr, /is in use\. Stop the service first/);
  });
  const before = readFileSync(databaseFile(single.dataDirectory));
  const { stdout, stderr } = await syrinx(['move'], { settings });
  t.regex(stdout + stderr, /^Copied and checked 7\d\d rows and 3 files to postgres:\/\/127/);
  t.deepEqual(readFileSync(databaseFile(single.dataDirectory)), before);
  await assertWhole(t, await connect(t, settingsOf({ ...settings, SYRINX_DATA_DIR: temporaryFolder() })));
});
