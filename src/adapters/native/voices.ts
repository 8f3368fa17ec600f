import { z } from 'zod';
import { enter } from '../../server/admit.js';
import { VOICE_KINDS, VOICE_STATES } from '../../voices/types.js';
import type { Route } from '../route.js';
import { listOf } from './discovery.js';

const voiceSchema = z.object({
  id: z.string(),
  object: z.string(),
  name: z.string(),
  language: z.string(),
  gender: z.string().nullable(),
  model: z.string(),
  kind: z.enum(VOICE_KINDS),
  state: z.enum(VOICE_STATES),
  licence: z.string().nullish().describe("A Piper voice's own; null if its files state none"),
  speakers: z.array(z.string()).optional().describe('Of a Piper voice with several. Use them as <id>@<speaker>'),
});

export const voiceRoutes: Route[] = [
  {
    id: 'listVoices',
    summary: 'List the voices',
    method: 'GET',
    path: '/v1/voices',
    reply: listOf(voiceSchema),
    async serve(ctx, services) {
      const { organisationId } = await enter(ctx, services, 'discovery');
      const voices = await services.runtime.voices.list(organisationId);
      ctx.body = { object: 'list', data: voices.map((voice) => ({ ...voice, object: 'voice' })) };
    },
  },
];
