import { readdirSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { quote, ServiceError } from '../errors.js';
import { type Manifest, manifestSchema, type Task } from './manifest.js';

const MANIFESTS = new URL('../../models/', import.meta.url);

function readManifest(name: string): Manifest {
  const { data, error } = manifestSchema.safeParse(JSON.parse(readFileSync(new URL(name, MANIFESTS), 'utf8')));
  if (error) throw new Error(`The manifest models/${name} is invalid:\n${z.prettifyError(error)}`);
  return data;
}

/** The models on offer, and the choice among them for a request. */
export class Catalogue {
  readonly models: readonly Manifest[];

  /** `prices` replace those of the manifests. */
  constructor(prices: ReadonlyMap<string, number> = new Map()) {
    this.models = readdirSync(MANIFESTS)
      .filter((name) => name.endsWith('.json'))
      .sort()
      .map(readManifest)
      .map((model) => ({ ...model, pricePerMinute: prices.get(model.id) ?? model.pricePerMinute }));
    const ids = this.models.map(({ id }) => id);
    const unknown = [...prices.keys()].find((id) => !ids.includes(id));
    if (unknown)
      throw new Error(`SYRINX_PRICES must name models among ${ids.join(', ')}, but names ${quote(unknown)}.`);
  }

  /** The model with this id, among those of `task` if one is given. */
  find(id: string, task?: Task): Manifest {
    const candidates = this.models.filter((model) => task === undefined || model.task === task);
    const model = candidates.find((candidate) => candidate.id === id);
    if (model) return model;
    const valid = candidates.map((candidate) => candidate.id).join(', ');
    throw new ServiceError('validation_error', `The model ${quote(id)} is not available. Use one of: ${valid}.`);
  }

  /** The named model, or else the task's default. */
  choose(task: Task, id?: string): Manifest {
    if (id !== undefined) return this.find(id, task);
    const model = this.models.find((candidate) => candidate.task === task && candidate.default);
    if (!model) throw new ServiceError('service_unavailable', `No default ${task} model is configured.`);
    return model;
  }
}
