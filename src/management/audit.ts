import { z } from 'zod';
import { type NumberedPageQuery, pageOf } from '../store/paging.js';
import { type Manager, reportedOrganisation } from './manager.js';

export const auditEntrySchema = z.object({
  number: z.int(),
  organisation_id: z.string().nullable(),
  actor: z.string().describe("A key's id, `cli` or `service`"),
  action: z.string(),
  subject: z.string(),
  details: z.record(z.string(), z.unknown()),
  created_at: z.string(),
});

export async function listAuditLog(manager: Manager, asked: NumberedPageQuery & { organisation?: string }) {
  const { limit, before } = asked;
  const organisation = await reportedOrganisation(manager, asked.organisation);
  let query = manager.store
    .selectFrom('audit_log')
    .selectAll()
    .orderBy('number', 'desc')
    .limit(limit + 1);
  if (organisation !== undefined) query = query.where('organisation_id', '=', organisation);
  if (before !== undefined) query = query.where('number', '<', before);
  const rows = await query.execute();
  const entries = rows.map((row) => ({ ...row, details: JSON.parse(row.details) as Record<string, unknown> }));
  return pageOf(entries, limit, 'number');
}
