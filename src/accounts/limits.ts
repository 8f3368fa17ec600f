import { z } from 'zod';

const count = z.int().min(1).max(1e9);
const minutes = z.number().min(1e-6).max(1e6);

const modelLimitsSchema = z
  .strictObject({
    requests_per_minute: count,
    requests_per_day: count,
    audio_minutes_per_minute: minutes,
    audio_minutes_per_day: minutes,
  })
  .partial();

/** A limit that a key leaves out is its organisation's, and one that both leave out comes from the settings. */
export const limitsSchema = z.strictObject({
  ...modelLimitsSchema.shape,
  concurrency: count.optional(),
  sockets: count.optional(),
  discovery_per_minute: count.optional(),
  models: z.record(z.string(), modelLimitsSchema).optional().describe('Further limits, by model id'),
});

export type ModelLimits = z.infer<typeof modelLimitsSchema>;
export type LimitOverrides = z.infer<typeof limitsSchema>;
export type Limits = LimitOverrides &
  Required<Pick<LimitOverrides, 'requests_per_minute' | 'concurrency' | 'sockets' | 'discovery_per_minute'>>;

export function resolveLimits(defaults: Limits, organisation: LimitOverrides, key: LimitOverrides): Limits {
  const models = { ...organisation.models };
  for (const [id, limits] of Object.entries(key.models ?? {})) models[id] = { ...models[id], ...limits };
  return { ...defaults, ...organisation, ...key, models };
}
