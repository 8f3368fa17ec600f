// The shapes of the service's replies, from the schemas that check and document them.
import type { accountSchema } from '#server/adapters/native/account.js';
import type { modelSchema } from '#server/adapters/native/discovery.js';
import type { detailSchema, errorSchema } from '#server/adapters/native/errors.js';
import type { statusSchema } from '#server/adapters/native/operator.js';
import type { transcriptSchema } from '#server/adapters/native/transcript.js';
import type { detailedVoiceSchema } from '#server/adapters/native/voices.js';
import type { EngineDescription } from '#server/engine/types.js';
import type { auditEntrySchema } from '#server/management/audit.js';
import type { inviteSchema, issuedInviteSchema } from '#server/management/invites.js';
import type { issuedKeySchema } from '#server/management/keys.js';
import type { linkSchema } from '#server/management/links.js';
import type { maintenanceSchema } from '#server/management/maintenance.js';
import type { Member } from '#server/management/members.js';
import type { balanceSchema, entrySchema } from '#server/management/money.js';
import type { sessionSchema } from '#server/management/sessions.js';
import type { z } from 'zod';

export type { LimitOverrides as Limits } from '#server/accounts/limits.js';
export type { CatalogueEntry } from '#server/adapters/native/operator.js';
export type { HistoryEntry } from '#server/history/entries.js';
export type { Retention } from '#server/history/retention.js';
export type { Key } from '#server/management/keys.js';
export type { Organisation } from '#server/management/organisations.js';
export type { Charge as Receipt } from '#server/management/requests.js';
export type { Usage } from '#server/management/usage.js';
export type { Page } from '#server/store/paging.js';
export type { Member };

export type Account = z.infer<typeof accountSchema>;
export type AuditEntry = z.infer<typeof auditEntrySchema>;
export type Balance = z.infer<typeof balanceSchema>;
export type Detail = z.infer<typeof detailSchema>;
export type Invite = z.infer<typeof inviteSchema>;
export type IssuedInvite = z.infer<typeof issuedInviteSchema>;
export type IssuedKey = z.infer<typeof issuedKeySchema>;
export type LedgerEntry = z.infer<typeof entrySchema>;
export type Link = z.infer<typeof linkSchema>;
export type Maintenance = z.infer<typeof maintenanceSchema>;
export type Model = z.infer<typeof modelSchema>;
export type Refusal = z.infer<typeof errorSchema>;
export type Role = Member['role'];
export type Scope = Account['scopes'][number];
export type Session = z.infer<typeof sessionSchema>;
export type Status = Omit<z.infer<typeof statusSchema>, 'device'> & { device: EngineDescription };
export type TranscriptReply = z.infer<typeof transcriptSchema>;
export type Voice = z.infer<typeof detailedVoiceSchema>;

export interface List<Item> {
  data: Item[];
}
