import { z } from 'zod';
import { createClone, deleteClone, getClone } from '../../cloning/clones.js';
import { FAILURES, MAX_RECORDING_SECONDS, MIN_RECORDING_SECONDS } from '../../cloning/failures.js';
import { notFound } from '../../management/manager.js';
import { enter } from '../../server/admit.js';
import { isCloneId, VOICE_KINDS, VOICE_STATES } from '../../voices/types.js';
import { optional, upload } from '../fields.js';
import { managementRoute, type Route, speechRoute } from '../route.js';
import { listOf } from './discovery.js';

export const voiceSchema = z.object({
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

/** A cloned voice has these too, when it is read by itself. */
export const detailedVoiceSchema = voiceSchema.extend({
  failure: z.object({ code: z.enum(Object.keys(FAILURES)), message: z.string() }).nullish(),
  warning: z.string().nullish().describe('What enrolment had to do without'),
  consent: z.string().optional(),
  duration_s: z.number().optional().describe('Of the recording'),
  created_at: z.string().optional(),
});

const newVoiceSchema = z.object({
  file: upload.describe(`${MIN_RECORDING_SECONDS} to ${MAX_RECORDING_SECONDS} s of one person speaking`),
  name: z.string(),
  consent: z.string().describe('Your statement that the speaker agreed to have their voice cloned'),
  language: optional(z.string()).describe('What the voice speaks when a request names no language. en-US by default.'),
});

const asObject = <Voice>(voice: Voice) => ({ ...voice, object: 'voice' });

export const voiceRoutes: Route[] = [
  {
    id: 'listVoices',
    summary: 'List the voices',
    method: 'GET',
    path: '/v1/voices',
    reply: listOf(voiceSchema),
    async serve(ctx, services) {
      const { organisationId } = await enter(ctx, services, 'discovery');
      ctx.body = { object: 'list', data: (await services.runtime.voices.list(organisationId)).map(asObject) };
    },
  },
  speechRoute(
    {
      id: 'createVoice',
      summary: 'Clone a voice from a recording',
      method: 'POST',
      path: '/v1/voices',
      scope: 'voices',
      form: newVoiceSchema,
      status: 201,
      reply: detailedVoiceSchema,
    },
    async ({ ctx, ticket, services: { store, runtime }, body }) => {
      const manager = { store, settings: runtime.settings, actor: { ...ticket.caller, scopes: ['voices' as const] } };
      const voice = await createClone(manager, runtime, { ...body, file: body.file.bytes }, ticket.signal);
      ctx.status = 201;
      ctx.set('Location', `/v1/voices/${voice.id}`);
      return asObject(voice);
    },
  ),
  managementRoute(
    { id: 'getVoice', summary: 'Read a voice', method: 'GET', path: '/v1/voices/:id', reply: detailedVoiceSchema },
    async ({ services, caller, manager, id }) => {
      const voice = isCloneId(id)
        ? await getClone(manager, id)
        : (await services.runtime.voices.list(caller.organisationId)).find((listed) => listed.id === id);
      if (!voice) throw notFound('voice');
      return asObject(voice);
    },
  ),
  managementRoute(
    {
      id: 'deleteVoice',
      summary: 'Delete a cloned voice and its recording',
      method: 'DELETE',
      path: '/v1/voices/:id',
      scope: 'voices',
      status: 204,
    },
    ({ manager, id }) => deleteClone(manager, id),
  ),
];
