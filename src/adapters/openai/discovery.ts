import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { quote, ServiceError } from '../../errors.js';
import type { Runtime } from '../../runtime/runtime.js';
import { enter } from '../../server/admit.js';
import { describeModel, modelSchema } from '../native/discovery.js';
import type { Route } from '../route.js';
import { OPENAI } from './dialect.js';

/** No key limits how often this list is asked for, so it is made at most once a second. */
const libraryVoices = new LRUCache<Runtime, { id: string; name: string }[]>({
  max: 1,
  ttl: 1000,
  async fetchMethod({ voices }) {
    // No organisation has this id, and so no cloned voice is looked at.
    const listed = await voices.list('');
    return listed.filter(({ kind }) => kind !== 'cloned').map(({ id, name }) => ({ id, name: `${name} (${id})` }));
  },
});

const common = { method: 'GET', dialect: OPENAI } as const;

export const openAiDiscoveryRoutes: Route[] = [
  {
    ...common,
    id: 'getModel',
    summary: 'Describe a model',
    path: '/v1/models/:id',
    reply: modelSchema,
    async serve(ctx, services) {
      await enter(ctx, services, 'discovery');
      const { id = '' } = ctx.params;
      const meant = services.runtime.settings.modelAliases.get(id) ?? id;
      const model = (await services.runtime.offered()).find((offered) => offered.id === meant);
      if (!model) throw new ServiceError('not_found', `There is no model ${quote(id)}. GET /v1/models lists them.`);
      ctx.body = describeModel(model);
    },
  },
  {
    ...common,
    id: 'listVoiceNames',
    summary: "List the library's voices, for Open WebUI",
    path: '/v1/audio/voices',
    isOpen: true,
    reply: z.object({ voices: z.array(z.object({ id: z.string(), name: z.string() })) }),
    async serve(ctx, { runtime }) {
      ctx.body = { voices: await libraryVoices.fetch(runtime) };
    },
  },
  {
    ...common,
    id: 'listModelIds',
    summary: 'List the ids of the TTS models, for Open WebUI',
    path: '/v1/audio/models',
    isOpen: true,
    reply: z.object({ models: z.array(z.object({ id: z.string() })) }),
    async serve(ctx, { runtime }) {
      ctx.body = { models: (await runtime.offered()).filter(({ task }) => task === 'tts').map(({ id }) => ({ id })) };
    },
  },
];
