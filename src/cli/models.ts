import { Catalogue } from '../models/catalogue.js';
import { ModelLibrary } from '../models/library.js';
import { filesOf, formatSize, totalSize } from '../models/manifest.js';
import { readSettings } from '../settings.js';
import { showProgress } from './progress.js';
import { printTable } from './table.js';

export async function listModels(): Promise<void> {
  const settings = readSettings();
  const library = new ModelLibrary(settings);
  const rows = [['ID', 'TASK', 'SIZE', 'LICENCE', 'STATE']];
  for (const model of new Catalogue().models) {
    const state = (await library.missingFiles(model)).length === 0 ? 'installed' : 'not installed';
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

function namedOrDefault(ids: string[]) {
  const catalogue = new Catalogue();
  return ids.length > 0 ? ids.map((id) => catalogue.find(id)) : catalogue.models.filter((model) => model.default);
}

export async function pullModels(ids: string[], { repair }: { repair?: boolean }): Promise<void> {
  const library = new ModelLibrary(readSettings());
  const options = { onProgress: showProgress() };
  for (const model of namedOrDefault(ids)) {
    await (repair ? library.repair(model, options) : library.install(model, options));
    console.log(`${model.id} is in ${library.directoryOf(model)}`);
  }
}

export async function verifyModels(ids: string[]): Promise<void> {
  const library = new ModelLibrary(readSettings());
  const failed = [];
  for (const model of namedOrDefault(ids)) {
    const faulty = await library.faultyFiles(model);
    for (const file of faulty) console.log(`${model.id}: ${file.path} is missing or damaged`);
    if (faulty.length > 0) failed.push(model.id);
    else console.log(`${model.id}: ok`);
  }
  if (failed.length > 0) throw new Error(`Run "syrinx models pull --repair ${failed.join(' ')}" to fetch them again.`);
}
