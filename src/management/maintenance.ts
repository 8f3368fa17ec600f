import { z } from 'zod';
import { requireScope } from '../accounts/caller.js';
import { nameSchema } from './fields.js';
import { atomically, type Manager, record } from './manager.js';

const DEFAULT_MESSAGE = 'The service is down for maintenance.';

export const maintenanceSchema = z.strictObject({
  enabled: z.boolean(),
  message: nameSchema.optional().describe('What refused callers are told'),
});
type Maintenance = z.infer<typeof maintenanceSchema>;

export async function getMaintenance({ store, actor }: Manager): Promise<Maintenance> {
  requireScope(actor, 'operator');
  const { maintenance } = await store.selectFrom('service').select('maintenance').executeTakeFirstOrThrow();
  return maintenance === null ? { enabled: false } : { enabled: true, message: maintenance };
}

export function setMaintenance(outer: Manager, wanted: Maintenance): Promise<Maintenance> {
  return atomically(outer, async (manager) => {
    requireScope(manager.actor, 'operator');
    const maintenance = wanted.enabled ? (wanted.message ?? DEFAULT_MESSAGE) : null;
    await manager.store.updateTable('service').set({ maintenance }).execute();
    await record(manager, { organisationId: null, action: 'maintenance', subject: 'service', details: wanted });
    return getMaintenance(manager);
  });
}
