import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { quote, ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import { decodeText } from '../text-encoding.js';
import { type Aid, type Manifest, manifestSchema, type Task } from './manifest.js';

const SHIPPED = fileURLToPath(new URL('../../models/', import.meta.url));

function readManifest(path: string): Manifest | Aid {
  try {
    return manifestSchema.parse(JSON.parse(decodeText(readFileSync(path))));
  } catch (cause) {
    const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new Error(`The manifest ${path} is invalid:\n${problem}`, { cause });
  }
}

const manifestsIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json') && !name.startsWith('.'))
    .sort()
    .map((name) => readManifest(join(folder, name)));

const isSpeechModel = (model: Manifest | Aid): model is Manifest => model.task === 'tts' || model.task === 'stt';

/** The models on offer, and the choice among them for a request. */
export class Catalogue {
  readonly models: readonly Manifest[];
  readonly aids: readonly Aid[];
  private readonly aliases: ReadonlyMap<string, string>;

  /** The operator's manifests, in the models folder, come first and replace ours of the same id. */
  constructor(settings?: Pick<Settings, 'modelsDirectory' | 'prices' | 'modelAliases'>) {
    const { prices = new Map<string, number>(), modelAliases = new Map<string, string>() } = settings ?? {};
    this.aliases = modelAliases;
    const own = settings ? manifestsIn(settings.modelsDirectory) : [];
    const manifests = [...own, ...manifestsIn(SHIPPED).filter(({ id }) => !own.some((other) => other.id === id))];
    this.aids = manifests.filter((model): model is Aid => !isSpeechModel(model));
    this.models = manifests
      .filter(isSpeechModel)
      .map((model) => ({ ...model, pricePerMinute: prices.get(model.id) ?? model.pricePerMinute }));
    this.requireKnown('SYRINX_PRICES', prices.keys());
    this.requireKnown('SYRINX_MODEL_ALIASES', modelAliases.values());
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
