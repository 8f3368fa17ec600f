import { z } from 'zod';
import { atomically, notFound, record } from '../../management/manager.js';
import { type Aid, filesOf, type Manifest, totalSize } from '../../models/manifest.js';
import { PACKAGE } from '../../package.js';
import type { Services } from '../../server/context.js';
import { managementRoute as route } from '../route.js';
import { operator } from './admin-contracts.js';
import { describeModel, modelSchema } from './discovery.js';

export const catalogueEntrySchema = modelSchema.pick({ id: true, name: true, default: true, licence: true }).extend({
  task: z.string().describe('tts or stt. The others are those of models that help, and that no request names.'),
  best_for: modelSchema.shape.best_for.nullable(),
  price: modelSchema.shape.price.nullable(),
  unit: modelSchema.shape.unit.nullable(),
  bytes: z.int(),
  installed: z.boolean(),
  download: z
    .object({ state: z.enum(['running', 'failed']), progress: z.number(), error: z.string().nullable() })
    .nullable(),
});
export type CatalogueEntry = z.infer<typeof catalogueEntrySchema>;

const queueSchema = z.object({ requests: z.int(), held: z.number(), limit: z.number() });
const work = queueSchema.describe("In seconds of the engine's work");
const calls = queueSchema.describe('As a share of the engine');

export const statusSchema = z.object({
  version: z.string(),
  ready: z.boolean(),
  uptime_s: z.int(),
  memory_bytes: z.int(),
  device: z.record(z.string(), z.unknown()).describe("The engine's own description"),
  sockets: z.int(),
  queues: z.object({
    ...{ live: work, short: work, bulk: work, listening: calls, speaking: calls },
    memory: queueSchema.describe('In bytes of uploads and their audio'),
  }),
});
export type Status = z.infer<typeof statusSchema>;

async function describeEntry({ runtime, downloads }: Services, model: Manifest | Aid): Promise<CatalogueEntry> {
  const { id, name, task, licence } = model;
  const offer = 'bestFor' in model ? describeModel(model) : undefined;
  // Read first, so that a download which ends meanwhile never shows as neither running nor installed.
  const download = downloads.of(model);
  const installed = await runtime.library.isInstalled(model);
  return {
    ...{ id, name, task, licence, installed, bytes: totalSize(filesOf(model)), default: offer?.default ?? false },
    ...{ best_for: offer?.best_for ?? null, price: offer?.price ?? null, unit: offer?.unit ?? null },
    download: installed ? null : (download ?? null),
  };
}

/** These describe the process that answers: each replica has its own files, device and queues. */
export const operatorRoutes = [
  route(
    {
      ...operator('listCatalogue', 'GET', '/models', 'List every model, installed or not'),
      reply: z.object({ currency: z.string(), data: z.array(catalogueEntrySchema) }),
    },
    async ({ services }) => ({
      currency: services.runtime.settings.currency,
      data: await Promise.all(services.runtime.catalogue.all.map((model) => describeEntry(services, model))),
    }),
  ),
  route(
    {
      ...operator('downloadModel', 'POST', '/models/:id/download', "Start or resume a model's download"),
      status: 202,
      reply: catalogueEntrySchema,
    },
    async ({ services, manager, id }) => {
      const model = services.runtime.catalogue.all.find((candidate) => candidate.id === id);
      if (!model) throw notFound('model');
      await atomically(manager, (inner) => record(inner, { organisationId: null, action: 'model.pull', subject: id }));
      services.downloads.start(model);
      return describeEntry(services, model);
    },
  ),
  route(
    { ...operator('getStatus', 'GET', '/status', 'The device and the queues'), reply: statusSchema },
    ({ services }) => ({
      version: PACKAGE.version,
      ready: services.health.isReady,
      uptime_s: Math.floor(process.uptime()),
      memory_bytes: process.memoryUsage.rss(),
      device: { ...services.runtime.engine.description },
      sockets: services.connections.size,
      queues: services.admission.load(),
    }),
  ),
];
