import { existsSync } from 'node:fs';
import { Catalogue } from '../models/catalogue.js';
import { ModelLibrary } from '../models/library.js';
import { filesOf, formatSize, totalSize } from '../models/manifest.js';
import { publishedVoices } from '../piper/published.js';
import { piperOf, Shelf } from '../piper/shelf.js';
import { readSettings } from '../settings/index.js';
import { ALIASES, KOKORO } from '../voices/kokoro.js';
import { printTable } from './table.js';

export async function listVoices({ published, org }: { published?: boolean; org?: string }): Promise<void> {
  const settings = readSettings();
  const catalogue = new Catalogue(settings);
  const library = new ModelLibrary(settings);
  const piper = piperOf(catalogue);
  if (published) {
    const rows = (await publishedVoices(piper, library)).map(({ id, language, speakers, files }) => [
      id,
      language,
      String(speakers),
      formatSize(totalSize(filesOf(files))),
    ]);
    printTable([['ID', 'LANGUAGE', 'SPEAKERS', 'SIZE'], ...rows]);
    return;
  }

  const rows = catalogue.models.flatMap((model) =>
    model.voices.map((voice) => [voice.id, voice.language, voice.gender, model.id, voice.licence ?? model.licence]),
  );
  const shelved = await new Shelf(piper, library, settings).list();
  for (const { id, voice } of shelved) {
    if (voice && !rows.some(([listed]) => listed === id))
      rows.push([id, voice.language, '', piper.id, voice.licence ?? '']);
  }
  printTable([['ID', 'LANGUAGE', 'GENDER', 'MODEL', 'LICENCE'], ...rows]);
  console.log(`\nOpenAI's names for voices of ${KOKORO}: ${[...ALIASES.keys()].join(', ')}`);
  if (org !== undefined || settings.cluster || existsSync(settings.dataDirectory))
    await (await import('./clones.js')).list({ org });
  for (const { path, problem } of shelved) if (problem) console.error(`${path} cannot be used: ${problem}.`);
}
