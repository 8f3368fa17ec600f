import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../../test/support/accounts.js';
import { heldBy, scrape } from '../../../test/support/metrics.js';
import { Service, temporaryFolder } from '../../../test/support/service.js';
import { percentile } from '../../figures.js';
import { descriptors, memoryMb, processorMs } from '../../processes.js';
import { planVisits } from '../visits.js';

export const summary = 'Mixed requests and hang-ups on every interface for 30 minutes: does anything keep growing?';

const PERIODS = 6;
const CALLERS = 2;
/** Of one core, so that it can run beside other work. */
const PROCESSOR_SHARE = 1 / 3;
const SAMPLE_MS = 2000;
/** How far each figure may rise from the middle of the run to its end. */
const LEEWAY = { memory_mb: 25, heap_mb: 5, descriptors: 4, temporary_files: 0, data_mb: 5 };

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .filter((file) => file?.isFile());

async function sample(service, temporary) {
  return {
    memory_mb: memoryMb(service),
    heap_mb: (await scrape(service))('nodejs_heap_size_used_bytes') / 2 ** 20,
    descriptors: descriptors(service),
    temporary_files: filesIn(temporary).length,
    data_mb: filesIn(service.dataFolder).reduce((sum, { size }) => sum + size, 0) / 2 ** 20,
  };
}

/** The lower quartile of each figure: what stays between requests and collections, where a leak would show. */
function floorOf(samples) {
  const floor = (name) =>
    percentile(
      samples.map((figures) => figures[name]),
      0.25,
    );
  return Object.fromEntries(Object.keys(LEEWAY).map((name) => [name, floor(name)]));
}

export default async function* soak({ seconds = 1800 }) {
  const temporary = temporaryFolder();
  const service = await Service.start({
    TMPDIR: temporary,
    SYRINX_WYOMING_PORT: '0',
    SYRINX_WYOMING_KEY: 'Owner',
    SYRINX_FREE_MINUTES: '1000000',
    // So that History fills early, and is trimmed from then on.
    SYRINX_HISTORY_GB: '0.002',
    // On a busy machine, a call would be refused for the engine's slowness.
    SYRINX_CALL_LOAD: '100',
  });
  let endMs = performance.now();
  try {
    const limits = { requests_per_minute: 1e6, requests_per_day: 1e9 };
    const customer = await new Client(service).newCustomer({ balance: '100000', limits });
    const { wyoming_url } = await service.logged(({ msg }) => msg === 'listening');
    const { complete, hangUps } = await planVisits(customer.speech, wyoming_url);
    const visits = [...complete, ...hangUps];

    const startMs = performance.now();
    const usedBeforeMs = processorMs(service);
    const isAhead = () => processorMs(service) - usedBeforeMs > (performance.now() - startMs) * PROCESSOR_SHARE;
    const counts = { visits: 0, hang_ups: 0 };
    const failures = [];
    endMs = startMs + seconds * 1000;
    const caller = async () => {
      while (performance.now() < endMs) {
        const visit = visits[counts.visits % visits.length];
        if (hangUps.includes(visit)) counts.hang_ups++;
        await visit(Math.floor(counts.visits++ / visits.length)).catch((error) => failures.push(error));
        while (isAhead() && performance.now() < endMs) await sleep(200);
      }
    };
    const callers = Promise.all(Array.from({ length: CALLERS }, caller));

    const floors = [];
    for (let period = 1; period <= PERIODS; period++) {
      const samples = [];
      const untilSeconds = (seconds * period) / PERIODS;
      do samples.push(await sleep(SAMPLE_MS).then(() => sample(service, temporary)));
      while (performance.now() < startMs + untilSeconds * 1000);
      floors.push(floorOf(samples));
      const peak_mb = Math.max(...samples.map(({ memory_mb }) => memory_mb));
      yield [`to ${Math.round(untilSeconds)} s`, { ...counts, ...floors.at(-1), peak_mb }];
    }
    await callers;
    await sleep(SAMPLE_MS);
    yield ['idle afterwards', { failures: failures.length, ...(await sample(service, temporary)) }];

    assert.deepEqual(failures.slice(0, 3), []);
    assert.deepEqual(service.log.filter(({ err }) => err).slice(0, 3), []);
    assert.deepEqual(await heldBy(service), []);
    for (const [name, leeway] of Object.entries(LEEWAY)) {
      assert.ok(floors.at(-1)[name] <= floors[PERIODS / 2 - 1][name] + leeway, `${name} keeps growing`);
    }
    assert.equal(await service.stop(), 0);
  } finally {
    endMs = 0;
    await service.stop();
  }
}
