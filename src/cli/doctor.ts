import { sql } from 'kysely';
import type { ModelLibrary } from '../models/library.js';
import type { Installable } from '../models/manifest.js';
import { GIGABYTE } from '../numbers.js';
import { Runtime } from '../runtime/runtime.js';
import { createTlsServer } from '../server/listener.js';
import { readSettings, type Settings } from '../settings/index.js';
import { Disk } from '../store/disk.js';
import { checkBucket } from '../store/files.js';
import { describeLocation, withStore } from '../store/store.js';
import { examineDevices, type Finding } from './findings.js';
import { printTable } from './table.js';

const examine = (subject: string, check: () => Promise<string> | string): Promise<Finding> =>
  Promise.resolve()
    .then(check)
    .then(
      (detail) => ['ok', subject, detail],
      (error: unknown) => ['FAILED', subject, (error as Error).message],
    );

async function examineModel(library: ModelLibrary, model: Installable): Promise<Finding> {
  if (await library.isInstalled(model)) return ['ok', model.id, library.directoryOf(model)];
  return [
    model.install === 'required' ? 'FAILED' : 'off',
    model.id,
    `Not installed. Run "syrinx models pull ${model.id}".`,
  ];
}

async function describeStorage(settings: Settings): Promise<string> {
  const { dataDirectory, cluster, minFreeDiskBytes } = settings;
  await withStore(settings, async (store) => {
    await sql`update service set revision = revision`.execute(store);
    await checkBucket(store, settings);
  });
  if (cluster) return `${describeLocation(settings)}, ${cluster.bucket.url}`;
  const free = await new Disk(dataDirectory).freeBytes();
  const description = `${dataDirectory}, ${(free / GIGABYTE).toFixed(1)} GB free`;
  if (free < minFreeDiskBytes) throw new Error(`${description}: below SYRINX_MIN_FREE_DISK_GB, so History is paused`);
  return description;
}

function describeTls(tls: NonNullable<Settings['tls']>): string {
  createTlsServer(tls);
  return tls.certificateFile;
}

async function examineRuntime(settings: Settings): Promise<Finding[]> {
  const runtime = new Runtime(settings);
  try {
    const scanners = await runtime.decoder.scanners();
    return [
      ...examineDevices(runtime.engine.description),
      ...(await Promise.all(runtime.catalogue.all.map((model) => examineModel(runtime.library, model)))),
      await examine('phonemes', () => runtime.phonemizer.warm().then(() => 'espeak-ng')),
      ...scanners.map(({ name, ok, detail }): Finding => [ok ? 'ok' : 'FAILED', name, detail]),
      ...(settings.clamd ? [] : [['off', 'ClamAV', 'Set SYRINX_CLAMD to scan with it too.'] satisfies Finding]),
    ];
  } finally {
    await runtime.close();
  }
}

/** Checks what the service needs, without loading a model. */
export async function doctor(): Promise<void> {
  const settings = readSettings();
  const { tls } = settings;
  const findings = [
    ...(await examineRuntime(settings).catch((error: unknown): Finding[] => [
      ['FAILED', 'start', (error as Error).message],
    ])),
    ...(tls ? [await examine('TLS', () => describeTls(tls))] : []),
    await examine(settings.cluster ? 'cluster' : 'data folder', () => describeStorage(settings)),
  ];
  printTable(findings);
  if (findings.some(([state]) => state === 'FAILED')) process.exitCode = 1;
}
