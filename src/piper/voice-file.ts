import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { systemCode, systemReason } from '../errors.js';
import { MEGABYTE } from '../numbers.js';
import { decodeText } from '../text-encoding.js';

/** A voice on this machine's disk: an ONNX file, and a JSON file of the same name. */
export interface VoiceFile {
  id: string;
  path: string;
  bytes: number;
  /** Changes whenever one of its files does. */
  version: string;
  name: string;
  language: string;
  /** Null for a voice that reads letters. */
  espeakVoice: string | null;
  /** The number of each speaker, by name. Empty when there is only one. */
  speakers: Map<string, number>;
  defaultSpeaker: number;
  /** As the model card beside it states. */
  licence: string | null;
}

export const MODEL_CARD = 'MODEL_CARD';

const MOST_TEXT_BYTES = MEGABYTE;
/** Other marks have meanings of their own in a voice's id. */
const ID = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;
const PUBLISHED_NAME = /^(?<locale>[a-z]{2,3}_[A-Z]{2})-(?<name>[^-]+)-(?:x_low|low|medium|high)$/;

const configSchema = z.object({
  espeak: z.object({ voice: z.string() }).nullish(),
  language: z.object({ code: z.string().nullish() }).nullish(),
  phoneme_type: z.string().nullish(),
  phoneme_id_map: z.record(z.string(), z.unknown()),
  num_speakers: z.int().max(100_000).default(1),
  speaker_id_map: z.record(z.string(), z.int().nonnegative()).nullish(),
  default_speaker_id: z.int().nonnegative().default(0),
});

type Config = z.infer<typeof configSchema>;

export const idOf = (path: string): string => basename(path, '.onnx').normalize();

export const looksPublished = (id: string): boolean => PUBLISHED_NAME.test(id);

export const licenceIn = (card: string): string | null =>
  /^[* \t]*Licen[cs]e:[ \t]*(\S.*)$/im.exec(card)?.[1]?.trim() ?? null;

export async function versionOf(path: string): Promise<string> {
  const paths = [path, `${path}.json`, join(dirname(path), MODEL_CARD)];
  const states = await Promise.all(paths.map((each) => stat(each).catch(() => undefined)));
  return states.map((state) => state && `${state.ino} ${state.size} ${state.ctimeMs}`).join();
}

async function readText(path: string): Promise<string> {
  const state = await stat(path);
  if (!state.isFile() || state.size > MOST_TEXT_BYTES) throw new Error('it is not a small text file');
  return decodeText(await readFile(path));
}

async function readConfig(path: string): Promise<Config> {
  const name = basename(path);
  let json: unknown;
  try {
    json = JSON.parse(await readText(path));
  } catch (cause) {
    if (systemCode(cause) === 'ENOENT') throw new Error(`there is no ${name} beside it`, { cause });
    const reason = cause instanceof SyntaxError ? 'it is not JSON' : systemReason(cause);
    throw new Error(`${name} cannot be read: ${reason}`, { cause });
  }
  const { data, error } = configSchema.safeParse(json);
  if (error) throw new Error(`${name} is not a Piper voice's: see its field "${error.issues[0]?.path.join('.')}"`);
  return data;
}

function espeakVoiceOf({ phoneme_type, espeak }: Config): string | null {
  // Some versions of the trainer wrote the name of the constant.
  const type = (phoneme_type ?? 'espeak').replace('PhonemeType.', '').toLowerCase();
  if (type === 'text') return null;
  if (type !== 'espeak') throw new Error(`it needs Piper's own "${type}" phonemes, and Syrinx has those of espeak-ng`);
  if (!espeak) throw new Error('its JSON file names no espeak-ng voice');
  return espeak.voice;
}

/** The first that is a language tag. */
function languageOf(candidates: (string | null | undefined)[]): string {
  for (const candidate of candidates) {
    try {
      return new Intl.Locale((candidate ?? '').replaceAll('_', '-')).baseName;
    } catch {
      continue;
    }
  }
  throw new Error('its JSON file names no language');
}

function speakersOf({ num_speakers, speaker_id_map }: Config): Map<string, number> {
  if (num_speakers <= 1) return new Map();
  const named = Object.entries(speaker_id_map ?? {}).sort(([, one], [, other]) => one - other);
  return new Map(named.length > 0 ? named : Array.from({ length: num_speakers }, (_, index) => [`${index}`, index]));
}

const titleOf = (name: string) => name.replaceAll('_', ' ').replace(/(?<=^| )\p{Ll}/gu, (first) => first.toUpperCase());

/** Throws a reason that names no folder, and so may be shown to a caller. */
export async function readVoiceFile(path: string, version: string): Promise<VoiceFile> {
  const id = idOf(path);
  if (!ID.test(id)) throw new Error('its name may hold only letters, digits, "_", "." and "-"');
  const { size } = await stat(path).catch((cause: unknown) => {
    throw new Error(`its ONNX file cannot be read: ${systemReason(cause)}`, { cause });
  });
  const config = await readConfig(`${path}.json`);
  const published = PUBLISHED_NAME.exec(id)?.groups;
  return {
    id,
    path,
    bytes: size,
    version,
    name: titleOf(published?.name ?? id),
    language: languageOf([config.language?.code, published?.locale, config.espeak?.voice]),
    espeakVoice: espeakVoiceOf(config),
    speakers: speakersOf(config),
    defaultSpeaker: config.default_speaker_id,
    licence: await readText(join(dirname(path), MODEL_CARD)).then(licenceIn, () => null),
  };
}
