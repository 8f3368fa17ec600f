import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Catalogue } from '../models/catalogue.js';
import type { ModelLibrary } from '../models/library.js';
import type { Manifest } from '../models/manifest.js';
import type { Settings } from '../settings/index.js';
import { idOf, readVoiceFile, versionOf, type VoiceFile } from './voice-file.js';

/** An ONNX file that was found, as a voice or as the reason why it is not one. */
export type Shelved = { id: string; path: string; version: string } & (
  { voice: VoiceFile; problem?: never } | { voice?: never; problem: string }
);

/** As deep as in a copy of the published repository, inside a folder. It also ends a loop of links. */
const DEEPEST = 5;

export const piperOf = (catalogue: Catalogue): Manifest => catalogue.find('piper-v1');

/** Hidden entries are passed over: downloads under way, version control, and the litter of other systems. */
async function findModels(folder: string, depth = 0): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (entry.name.endsWith('.onnx') && !entry.isDirectory()) return [path];
    return entry.isFile() || depth === DEEPEST ? [] : findModels(path, depth + 1);
  });
  return (await Promise.all(found)).flat().sort();
}

/** The Piper voices on disk. It looks each time that it is asked, so files may come and go while the service runs. */
export class Shelf {
  readonly #folders: string[];
  #known = new Map<string, Shelved>();

  constructor(
    private readonly model: Manifest,
    library: ModelLibrary,
    { piperVoicesDirectory }: Pick<Settings, 'piperVoicesDirectory'>,
  ) {
    this.#folders = [...(piperVoicesDirectory ? [piperVoicesDirectory] : []), library.directoryOf(model)];
  }

  /** Of two files with one name, the first that is usable counts. */
  async list(): Promise<Shelved[]> {
    const paths = (await Promise.all(this.#folders.map((folder) => findModels(folder)))).flat();
    const known = new Map<string, Shelved>();
    for (const entry of await Promise.all(paths.map((path) => this.#examine(path)))) {
      if (!known.get(entry.id)?.voice) known.set(entry.id, entry);
    }
    this.#known = known;
    return [...known.values()];
  }

  async find(id: string): Promise<Shelved | undefined> {
    const known = this.#known.get(id);
    if (known?.voice && known.version === (await versionOf(known.path))) return known;
    return (await this.list()).find((entry) => entry.id === id);
  }

  async #examine(path: string): Promise<Shelved> {
    const found = { id: idOf(path), path, version: await versionOf(path) };
    const known = this.#known.get(found.id);
    if (known?.path === path && known.version === found.version) return known;
    try {
      const voice = await readVoiceFile(path, found.version);
      const { name = voice.name, licence = voice.licence } = this.model.voices.find(({ id }) => id === voice.id) ?? {};
      return { ...found, voice: { ...voice, name, licence } };
    } catch (error) {
      return { ...found, problem: (error as Error).message };
    }
  }
}
