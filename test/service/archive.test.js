import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import pino from 'pino';
import { Archive } from '../../dist/history/archive.js';
import { listEntries } from '../../dist/history/entries.js';
import { newId } from '../../dist/ids.js';
import { updateOrganisation } from '../../dist/management/organisations.js';
import { newManager } from '../support/store.js';

const READER = { keyId: 'key', organisationId: 'org_owner', scopes: [] };
const DAY_MS = 86_400_000;

async function setUp(t, environment) {
  const manager = await newManager(t, { SYRINX_MIN_FREE_DISK_GB: '0', ...environment });
  const warnings = [];
  const clock = { aheadMs: 0 };
  const log = pino({}, { write: (line) => warnings.push(JSON.parse(line).msg) });
  const archive = new Archive(manager.store, manager.settings, log, () => Date.now() + clock.aheadMs);
  async function add(...sizes) {
    for (const size of sizes) {
      const described = { requestId: 'req', model: 'm', voice: 'v', text: 't', format: 'pcm', seconds: 1 };
      archive.add({ ...described, keyId: 'key', organisationId: 'org_owner', audio: Buffer.alloc(size) });
    }
    await archive.drain();
  }
  const sizes = async () => (await listEntries(archive, READER, { limit: 50 })).data.map(({ bytes }) => bytes);
  return { manager, archive, warnings, clock, add, sizes, folder: join(manager.settings.dataDirectory, 'history') };
}

test('the oldest entries make room, and one that could never fit displaces none', async (t) => {
  const { manager, add, sizes, folder } = await setUp(t);
  await updateOrganisation(manager, 'org_owner', { history_max_bytes: 100 });
  await add(30, 31, 32, 68, 101);
  t.deepEqual(await sizes(), [68, 32]);
  t.is(readdirSync(folder).length, 2);
});

test('entries past their time are hidden at once and then removed, as are files that a crash left', async (t) => {
  const { archive, clock, add, sizes, folder } = await setUp(t);
  await add(1, 2);
  writeFileSync(join(folder, newId('gen')), 'orphan');
  clock.aheadMs = 29 * DAY_MS;
  await archive.sweep();
  await archive.removeOrphans();
  t.is(readdirSync(folder).length, 2);
  clock.aheadMs = 30 * DAY_MS;
  t.deepEqual(await sizes(), []);
  await archive.sweep();
  t.deepEqual(readdirSync(folder), []);
  t.like(await archive.retention('org_owner'), { used_bytes: 0 });
});

test('nothing is stored when History is off or the disk is nearly full, and a failure is only logged', async (t) => {
  const off = await setUp(t, { SYRINX_HISTORY_DAYS: '0' });
  const full = await setUp(t, { SYRINX_MIN_FREE_DISK_GB: '1000000' });
  const broken = await setUp(t);
  writeFileSync(broken.folder, 'not a folder');
  for (const { archive, add } of [off, full, broken]) {
    await add(1, 2);
    t.like(await archive.retention('org_owner'), { used_bytes: 0 });
  }
  t.regex(full.warnings.join('\n'), /^history is paused.*$/);
  t.is(broken.warnings.length, 2);
});
