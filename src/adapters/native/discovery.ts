import { z } from 'zod';
import type { Manifest } from '../../models/manifest.js';
import { discoveryRoute } from '../route.js';

export const listOf = <T extends z.ZodType>(item: T) => z.object({ object: z.string(), data: z.array(item) });

export const modelSchema = z.object({
  id: z.string(),
  object: z.string(),
  created: z.int(),
  owned_by: z.string(),
  name: z.string(),
  task: z.enum(['tts', 'stt']),
  default: z.boolean(),
  best_for: z.string(),
  price: z.union([z.number(), z.string()]).describe('For each unit, or "Free"'),
  unit: z.string(),
  languages: z.array(z.string()),
  licence: z.string(),
  credit: z.string(),
});

/** The fields that SDKs expect, with the catalogue's columns added. */
export function describeModel(model: Manifest) {
  return {
    id: model.id,
    object: 'model',
    created: Date.parse(model.released) / 1000,
    owned_by: 'syrinx',
    name: model.name,
    task: model.task,
    default: model.default,
    best_for: model.bestFor,
    price: model.pricePerMinute === 0 ? 'Free' : model.pricePerMinute,
    unit: 'audio minute',
    languages: model.languages,
    licence: model.licence,
    credit: model.credit,
  };
}

export const discoveryRoutes = [
  discoveryRoute(
    { id: 'listModels', summary: 'List the models', method: 'GET', path: '/v1/models', reply: listOf(modelSchema) },
    async ({ runtime }) => ({ object: 'list', data: (await runtime.offered()).map(describeModel) }),
  ),
];
