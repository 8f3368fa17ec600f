import { z } from 'zod';
import type { Settings } from '../settings/index.js';
import type { Schema } from '../store/schema.js';

export const retentionSchema = z.object({
  days: z.int().describe('How long an entry is kept. 0 means that History is off.'),
  max_bytes: z.int().describe('Beyond this, the oldest entries go'),
  used_bytes: z.int(),
});
export type Retention = z.infer<typeof retentionSchema>;

export const retentionOf = (organisation: Schema['organisations'], { history }: Settings): Retention => ({
  days: organisation.history_days ?? history.days,
  max_bytes: organisation.history_max_bytes ?? history.maxBytes,
  used_bytes: organisation.history_used_bytes,
});
