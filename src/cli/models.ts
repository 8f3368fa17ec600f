import { quote } from '../errors.js';
import { Catalogue } from '../models/catalogue.js';
import { ModelLibrary } from '../models/library.js';
import { filesOf, formatSize, type Installable, totalSize } from '../models/manifest.js';
import { readSettings } from '../settings.js';
import { showProgress } from './progress.js';
import { printTable } from './table.js';

export async function listModels(): Promise<void> {
  const settings = readSettings();
  const library = new ModelLibrary(settings);
  const rows = [['ID', 'TASK', 'SIZE', 'LICENCE', 'STATE']];
  for (const model of new Catalogue().all) {
    const state = (await library.isInstalled(model)) ? 'installed' : 'not installed';
    rows.push([model.id, model.task, formatSize(totalSize(filesOf(model))), model.licence, state]);
  }
  printTable(rows);
  console.error(`\nModels folder: ${settings.modelsDirectory}`);
}

export function listVoices(): void {
  const rows = new Catalogue().models.flatMap((model) =>
    model.voices.map((voice) => [voice.id, voice.language, voice.gender, model.id]),
  );
  printTable([['ID', 'LANGUAGE', 'GENDER', 'MODEL'], ...rows]);
}

function named(ids: string[]): Installable[] {
  const { all } = new Catalogue();
  return ids.map((id) => {
    const model = all.find((candidate) => candidate.id === id);
    if (model) return model;
    throw new Error(`The model ${quote(id)} is not available. Use one of: ${all.map((model) => model.id).join(', ')}.`);
  });
}

/** Those that are installed, or ought to be. */
async function inUse(library: ModelLibrary): Promise<Installable[]> {
  const { all } = new Catalogue();
  const untouched = await Promise.all(
    all.map(async (model) => (await library.missingFiles(model)).length === filesOf(model).length),
  );
  return all.filter((model, index) => model.install === 'required' || !untouched[index]);
}

export async function pullModels(ids: string[], { repair }: { repair?: boolean }): Promise<void> {
  const library = new ModelLibrary(readSettings());
  const options = { onProgress: showProgress() };
  if (ids.length === 0) {
    await library.setUp(new Catalogue().all, options, ({ message }) => {
      console.error(`${message}\nSyrinx runs without it, and skips the features that need it.`);
    });
  }
  for (const model of ids.length > 0 ? named(ids) : await inUse(library)) {
    if (repair) await library.repair(model, options);
    else if (ids.length > 0) await library.install(model, options);
    if (await library.isInstalled(model)) console.log(`${model.id} is in ${library.directoryOf(model)}`);
  }
}

export async function verifyModels(ids: string[]): Promise<void> {
  const library = new ModelLibrary(readSettings());
  const failed = [];
  for (const model of ids.length > 0 ? named(ids) : await inUse(library)) {
    const faulty = await library.faultyFiles(model);
    for (const file of faulty) console.log(`${model.id}: ${file.path} is missing or damaged`);
    if (faulty.length > 0) failed.push(model.id);
    else console.log(`${model.id}: ok`);
  }
  if (failed.length > 0) throw new Error(`Run "syrinx models pull --repair ${failed.join(' ')}" to fetch them again.`);
}
