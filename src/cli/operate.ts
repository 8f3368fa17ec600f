import { listAuditLog } from '../management/audit.js';
import { getMaintenance, maintenanceSchema, setMaintenance } from '../management/maintenance.js';
import { getUsage, openUsage, usageAsCsv, usageQuery } from '../management/usage.js';
import { numberedPageQuery } from '../store/paging.js';
import { STANDARD_STREAM, writeOutput } from './files.js';
import { change, manage, parseOptions } from './manage.js';
import { printRecords } from './table.js';

export async function usage({
  org,
  json,
  csv,
  ...options
}: {
  org?: string;
  json?: boolean;
  csv?: boolean;
}): Promise<void> {
  const query = { ...parseOptions(usageQuery, options), organisation: org };
  const columns = ['day', 'organisation_name', 'key_name', 'model', 'requests', 'audio_seconds', 'cost'] as const;
  await manage(async (manager) => {
    if (csv)
      for await (const lines of usageAsCsv(await openUsage(manager, query))) await writeOutput(STANDARD_STREAM, lines);
    else printRecords((await getUsage(manager, query)).data, columns, json);
  });
}

export async function audit({ org, json, ...options }: { org?: string; json?: boolean }): Promise<void> {
  const query = { ...parseOptions(numberedPageQuery, options), organisation: org };
  const { data } = await manage((manager) => listAuditLog(manager, query));
  printRecords(data, ['number', 'created_at', 'actor', 'action', 'subject', 'actor_name'], json);
}

export async function maintenance(state: 'on' | 'off' | undefined, options: object): Promise<void> {
  const wanted = parseOptions(maintenanceSchema, { ...options, enabled: state === 'on' });
  if (wanted.message !== undefined && !wanted.enabled) throw new Error('--message goes with "maintenance on".');
  const { message } = await (state ? change((manager) => setMaintenance(manager, wanted)) : manage(getMaintenance));
  console.log(message === undefined ? 'Maintenance is off.' : `Maintenance is on: ${message}`);
}
