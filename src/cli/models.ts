import { quote } from '../errors.js';
import { Catalogue } from '../models/catalogue.js';
import { type InstallOptions, ModelLibrary } from '../models/library.js';
import { filesOf, formatSize, type Installable, totalSize } from '../models/manifest.js';
import { Supply } from '../models/supply.js';
import { describeLicence, findPublished, publishedVoices, pulledVoices } from '../piper/published.js';
import { piperOf } from '../piper/shelf.js';
import { readSettings } from '../settings/index.js';
import { showProgress } from './progress.js';
import { printTable } from './table.js';

export async function listModels(): Promise<void> {
  const settings = readSettings();
  const library = new ModelLibrary(settings);
  const rows = [['ID', 'TASK', 'SIZE', 'LICENCE', 'STATE']];
  for (const model of new Catalogue(settings).all) {
    const state = (await library.isInstalled(model)) ? 'installed' : 'not installed';
    rows.push([model.id, model.task, formatSize(totalSize(filesOf(model))), model.licence, state]);
  }
  printTable(rows);
  console.error(`\nModels folder: ${settings.modelsDirectory}`);
}

/** A model, or the files of a published Piper voice with the card that states its licence. */
type Wanted = Installable & { card?: Installable };

async function named(ids: string[], library: ModelLibrary): Promise<Wanted[]> {
  const catalogue = new Catalogue(readSettings());
  const piper = piperOf(catalogue);
  const find = async (id: string): Promise<Wanted> => {
    const model = catalogue.all.find((candidate) => candidate.id === id);
    if (model) return model;
    if (/^(piper-v1\/)?[a-z]{2,3}[_-]/i.test(id)) {
      const voice = findPublished(await publishedVoices(piper, library), id.replace(/^piper-v1\//, ''));
      return piper.voices.some((shipped) => shipped.id === voice.id) ? piper : { ...voice.files, card: voice.card };
    }
    const valid = catalogue.all.map((each) => each.id).join(', ');
    throw new Error(`The model ${quote(id)} is not available. Use one of: ${valid}; or a Piper voice's name.`);
  };
  return Promise.all(ids.map(find));
}

/** Those that are installed, or ought to be. */
async function inUse(library: ModelLibrary): Promise<Wanted[]> {
  const catalogue = new Catalogue(readSettings());
  const pulled = await pulledVoices(piperOf(catalogue), library);
  const all = [...catalogue.all, ...pulled.map(({ files }) => files)];
  const untouched = await Promise.all(
    all.map(async (model) => (await library.missingFiles(model)).length === filesOf(model).length),
  );
  return all.filter((model, index) => model.install === 'required' || !untouched[index]);
}

/** Unlike a start, it tries an optional model again whatever became of the last try. */
async function pullThoseOfSetUp(library: ModelLibrary, options: InstallOptions): Promise<void> {
  const { all } = new Catalogue(readSettings());
  const supply = new Supply(library, all);
  await supply.fetchRequired(options);
  for (const model of all.filter(({ install }) => install === 'setup')) {
    await supply.fetch(model, options).catch((fault: unknown) => {
      console.error(`${(fault as Error).message}\nSyrinx runs without it, and skips the features that need it.`);
    });
  }
}

export async function pullModels(ids: string[], { repair }: { repair?: boolean }): Promise<void> {
  const library = new ModelLibrary(readSettings());
  const options = { onProgress: showProgress() };
  if (ids.length === 0) await pullThoseOfSetUp(library, options);
  for (const model of ids.length > 0 ? await named(ids, library) : await inUse(library)) {
    if (repair) await library.repair(model, options);
    else if (ids.length > 0) await library.install(model, options);
    if (await library.isInstalled(model)) console.log(`${model.id} is in ${library.directoryOf(model)}`);
    if (model.card) console.log(await describeLicence(model.card, library));
  }
}

export async function verifyModels(ids: string[]): Promise<void> {
  const library = new ModelLibrary(readSettings());
  const failed = [];
  for (const model of ids.length > 0 ? await named(ids, library) : await inUse(library)) {
    const faulty = await library.faultyFiles(model);
    for (const file of faulty) console.log(`${model.id}: ${file.path} is missing or damaged`);
    if (faulty.length > 0) failed.push(model.id);
    else console.log(`${model.id}: ok`);
  }
  if (failed.length > 0) throw new Error(`Run "syrinx models pull --repair ${failed.join(' ')}" to fetch them again.`);
}
