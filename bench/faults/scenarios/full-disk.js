import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../../test/support/accounts.js';
import { Service } from '../../../test/support/service.js';
import { startCluster } from '../cluster.js';
import { BILLING, Traffic, within } from '../traffic.js';

export const summary = "the disk fills under SQLite, and under a cluster's PostgreSQL (needs root, for a small tmpfs)";

const CALLERS = 8;
const FULL_SECONDS = 8;

async function* onSmallDisk(megabytes, scenario) {
  const disk = mkdtempSync(join(tmpdir(), 'syrinx-disk-'));
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m,mode=755`, 'syrinx', disk]);
  try {
    yield* scenario(disk);
  } finally {
    execFileSync('umount', ['--lazy', disk]);
    rmdirSync(disk);
  }
}

function fill(path) {
  for (const size of [2 ** 20, 512]) {
    try {
      for (const block = Buffer.alloc(size); ;) appendFileSync(path, block);
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    }
  }
}

async function* fillUnder(label, owner, disk, services) {
  const filler = join(disk, 'filler');
  const traffic = await Traffic.open(owner, { concurrency: CALLERS });
  const recovered_s = await traffic.during(CALLERS, async () => {
    await sleep(500);
    fill(filler);
    await within(60, 'the full disk shows', () => traffic.outcomes.service_unavailable);
    await sleep(FULL_SECONDS * 1000);
    rmSync(filler);
    return traffic.recovery(20);
  });
  traffic.allowOnly('service_unavailable', 'broken');
  for (const service of services) await within(5, 'readiness', async () => (await service.fetch('/health/ready')).ok);
  yield [label, { ...(await traffic.checkBooks()), recovered_s }];
  yield ['  callers were told', { '': traffic.messages }];
  for (const { id, bytes } of await traffic.customer.all('/v1/history')) {
    assert.equal((await (await traffic.customer.send(`GET /v1/history/${id}/audio`)).arrayBuffer()).byteLength, bytes);
  }
}

export default async function* () {
  yield* onSmallDisk(64, async function* (disk) {
    const service = await Service.start({ ...BILLING, SYRINX_THREADS: '1', SYRINX_DATA_DIR: join(disk, 'data') });
    try {
      yield* fillUnder('SQLite and History', new Client(service), disk, [service]);
    } finally {
      await service.stop();
    }
  });
  yield* onSmallDisk(128, async function* (disk) {
    const { owner, replicas, stop } = await startCluster({ parent: disk });
    try {
      yield* fillUnder('PostgreSQL', owner, disk, replicas);
    } finally {
      await stop();
    }
  });
}
