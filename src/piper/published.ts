import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { quote } from '../errors.js';
import type { ModelLibrary } from '../models/library.js';
import type { Installable, Manifest } from '../models/manifest.js';
import { licenceIn, MODEL_CARD } from './voice-file.js';

const INDEX = 'voices.json';

const indexSchema = z.record(
  z.string(),
  z.object({
    language: z.object({ code: z.string(), name_english: z.string() }),
    num_speakers: z.int(),
    files: z.record(z.string(), z.object({ size_bytes: z.int().positive(), md5_digest: z.hash('md5') })),
    aliases: z.array(z.string()).default([]),
  }),
);

export interface PublishedVoice {
  id: string;
  /** Names that it had before. */
  aliases: string[];
  language: string;
  speakers: number;
  /** The weights and their JSON file, for a folder of their own. */
  files: Installable;
  /** States the licence. The voice works without it. */
  card: Installable;
}

function indexOf(model: Manifest) {
  const hub = model.sources.find(({ files }) => files.some(({ path }) => path === INDEX));
  if (hub?.type !== 'hub') throw new Error(`The manifest of ${model.id} lacks ${INDEX}.`);
  return hub;
}

/** The voices of the published repository. Its index is pinned by sha256, and gives the md5 of every other file. */
export async function publishedVoices(model: Manifest, library: ModelLibrary): Promise<PublishedVoice[]> {
  const hub = indexOf(model);
  await library.repair({ ...model, sources: [hub] });
  const index = indexSchema.parse(JSON.parse(await readFile(join(library.directoryOf(model), INDEX), 'utf8')));

  return Object.entries(index).map(([id, voice]) => {
    const installable = (card: boolean): Installable => ({
      ...model,
      id: `${model.id}/${id}`,
      sources: Object.entries(voice.files)
        .filter(([path]) => path.endsWith(MODEL_CARD) === card)
        .map(([path, { size_bytes, md5_digest }]) => ({
          ...hub,
          folder: posix.dirname(path),
          files: [{ path: posix.basename(path), size: size_bytes, md5: md5_digest }],
        })),
    });
    const { aliases, language, num_speakers: speakers } = voice;
    return {
      id,
      aliases,
      language: language.name_english,
      speakers,
      files: installable(false),
      card: installable(true),
    };
  });
}

/** Those that have a folder on this machine. It never asks the hub. */
export async function pulledVoices(model: Manifest, library: ModelLibrary): Promise<PublishedVoice[]> {
  const names = await readdir(library.directoryOf(model)).catch((): string[] => []);
  if ((await library.faultyFiles({ ...model, sources: [indexOf(model)] })).length > 0) return [];
  return (await publishedVoices(model, library)).filter(({ id }) => names.includes(id));
}

/** Fetches a voice's card, and words what it says for whoever pulled the voice. */
export async function describeLicence(card: Installable, library: ModelLibrary): Promise<string> {
  const path = join(library.directoryOf(card), MODEL_CARD);
  try {
    await library.install(card);
  } catch {
    return `Its ${MODEL_CARD} could not be fetched, so its licence is unknown. Some voices forbid commercial use.`;
  }
  const licence = licenceIn(await readFile(path, 'utf8')) ?? 'not stated';
  return `Licence: ${licence}. Some voices forbid commercial use, so read ${path}`;
}

/** By its name or a former one, in any letter case. The error offers the voices of the same language. */
export function findPublished(voices: PublishedVoice[], name: string): PublishedVoice {
  const key = (text: string) => text.normalize().toLowerCase().replaceAll('_', '-');
  const voice = voices.find(({ id, aliases }) => [id, ...aliases].some((each) => key(each) === key(name)));
  if (voice) return voice;
  const [language] = key(name).split('-');
  const near = voices.map(({ id }) => id).filter((id) => id.startsWith(`${language}_`));
  const advice = near.length > 0 ? `Use one of: ${near.join(', ')}` : '"syrinx voices --published" lists them';
  throw new Error(`There is no published Piper voice ${quote(name)}. ${advice}.`);
}
