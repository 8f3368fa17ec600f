import { z } from 'zod';
import { type NumberedPageQuery, readPage } from '../store/paging.js';
import { type Manager, reportedOrganisation } from './manager.js';

export const auditEntrySchema = z.object({
  number: z.int(),
  organisation_id: z.string().nullable(),
  actor: z.string().describe('The id of a key or a person, `cli` or `service`'),
  actor_name: z.string().nullable().describe("The key's name or the person's email, at the time"),
  action: z.string(),
  subject: z.string(),
  details: z.record(z.string(), z.unknown()),
  created_at: z.string(),
});

export async function listAuditLog(manager: Manager, asked: NumberedPageQuery & { organisation?: string }) {
  const organisation_id = await reportedOrganisation(manager, asked.organisation);
  const entries = manager.store
    .selectFrom('audit_log')
    .selectAll()
    .where((row) => row.and({ organisation_id }));
  return readPage(entries, 'number', asked, (row) => ({
    ...row,
    details: JSON.parse(row.details) as Record<string, unknown>,
  }));
}
