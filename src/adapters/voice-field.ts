import { z } from 'zod';
import type { Settings } from '../settings/index.js';

/** Both vendors take a voice's id bare or in an object. */
export const voiceField = z.union(
  [z.string(), z.looseObject({ id: z.string() })],
  "Expected a voice's id, or an object with one.",
);

export function voiceId(voice: z.infer<typeof voiceField>, { voiceAliases }: Settings): string {
  const id = typeof voice === 'string' ? voice : voice.id;
  return voiceAliases.get(id) ?? id;
}
