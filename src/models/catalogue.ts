import { readdirSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { quote, ServiceError } from '../errors.js';
import { type Aid, type Manifest, manifestSchema, type Task } from './manifest.js';

const MANIFESTS = new URL('../../models/', import.meta.url);

function readManifest(name: string): Manifest | Aid {
  const { data, error } = manifestSchema.safeParse(JSON.parse(readFileSync(new URL(name, MANIFESTS), 'utf8')));
  if (error) throw new Error(`The manifest models/${name} is invalid:\n${z.prettifyError(error)}`);
  return data;
}

const isSpeechModel = (model: Manifest | Aid): model is Manifest => model.task === 'tts' || model.task === 'stt';

/** The models on offer, and the choice among them for a request. */
export class Catalogue {
  readonly models: readonly Manifest[];
  readonly aids: readonly Aid[];

  /** `prices` replace those of the manifests. `aliases` are further names for models, such as other vendors'. */
  constructor(
    prices: ReadonlyMap<string, number> = new Map(),
    private readonly aliases: ReadonlyMap<string, string> = new Map(),
  ) {
    const manifests = readdirSync(MANIFESTS)
      .filter((name) => name.endsWith('.json'))
      .sort()
      .map(readManifest);
    this.aids = manifests.filter((model): model is Aid => !isSpeechModel(model));
    this.models = manifests
      .filter(isSpeechModel)
      .map((model) => ({ ...model, pricePerMinute: prices.get(model.id) ?? model.pricePerMinute }));
    this.requireKnown('SYRINX_PRICES', prices.keys());
    this.requireKnown('SYRINX_MODEL_ALIASES', aliases.values());
  }

  get all(): (Manifest | Aid)[] {
    return [...this.models, ...this.aids];
  }

  /** The model with this id, among those of `task` if one is given. */
  find(id: string, task?: Task): Manifest {
    const candidates = this.models.filter((model) => task === undefined || model.task === task);
    const meant = this.aliases.get(id) ?? id;
    const model = candidates.find((candidate) => candidate.id === meant);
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

  private requireKnown(setting: string, named: Iterable<string>): void {
    const ids = this.models.map(({ id }) => id);
    const unknown = [...named].find((id) => !ids.includes(id));
    if (unknown) throw new Error(`${setting} must name models among ${ids.join(', ')}, but names ${quote(unknown)}.`);
  }
}
