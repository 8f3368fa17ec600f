import type { Engine } from '../engine/index.js';
import { quote, ServiceError } from '../errors.js';
import type { Catalogue } from '../models/catalogue.js';
import type { InstallOptions, ModelLibrary } from '../models/library.js';
import type { Manifest } from '../models/manifest.js';
import type { Supply } from '../models/supply.js';
import type { Settings } from '../settings/index.js';
import type { ChosenVoice, ListedVoice, VoiceSource } from '../voices/types.js';
import { LoadedVoices, unusableVoice } from './loaded.js';
import { piperOf, Shelf } from './shelf.js';
import { looksPublished, type VoiceFile } from './voice-file.js';

interface Host {
  catalogue: Catalogue;
  engine: Engine;
  library: ModelLibrary;
  options: InstallOptions;
  settings: Settings;
  supply: Supply;
}

const SPEAKERS_IN_MESSAGE = 12;

function speakerNumber({ id, speakers, defaultSpeaker }: VoiceFile, name: string | undefined): number {
  const number = name === undefined ? defaultSpeaker : speakers.get(name);
  if (number !== undefined) return number;
  const some = [...speakers.keys()].slice(0, SPEAKERS_IN_MESSAGE).join(', ');
  const advice = speakers.size === 0 ? 'It has only one.' : `GET /v1/voices lists its speakers, among them ${some}.`;
  throw new ServiceError('validation_error', `The voice ${quote(id)} has no speaker ${quote(name ?? '')}. ${advice}`);
}

/** Piper's voices. An id may end in `@` and the name of one of the voice's speakers. */
export class PiperVoices implements VoiceSource {
  readonly #model: Manifest;
  readonly #shelf: Shelf;
  readonly #loaded: LoadedVoices;

  constructor(private readonly runtime: Host) {
    this.#model = piperOf(runtime.catalogue);
    this.#shelf = new Shelf(this.#model, runtime.library, runtime.settings);
    this.#loaded = new LoadedVoices(runtime.engine, runtime.settings);
  }

  async list(): Promise<ListedVoice[]> {
    const voices = (await this.#shelf.list()).flatMap(({ voice }) => voice ?? []);
    return voices.map(({ id, name, language, licence, speakers }) => ({
      id,
      name,
      language,
      gender: this.#shipped(id)?.gender ?? null,
      model: this.#model.id,
      kind: 'library',
      state: 'ready',
      licence,
      ...(speakers.size > 0 && { speakers: [...speakers.keys()] }),
    }));
  }

  async find(id: string): Promise<ChosenVoice | undefined> {
    const [name = '', speaker] = id.normalize().split(/@(.*)/s);
    const found = (await this.#shelf.find(name)) ?? (await this.#findMissing(name));
    if (!found) return undefined;
    if (!found.voice) throw unusableVoice(name, found.problem);
    const { voice } = found;
    return {
      id,
      model: this.#model,
      language: voice.language,
      espeakVoice: voice.espeakVoice ?? undefined,
      readsLetters: voice.espeakVoice === null,
      sound: String(speakerNumber(voice, speaker)),
      synthesizer: () => this.#loaded.synthesizer(voice),
    };
  }

  #shipped(id: string) {
    return this.#model.voices.find((voice) => voice.id === id);
  }

  /** Waits for the voices that come with set-up if they are due, and says how to get any other. */
  async #findMissing(id: string) {
    const { supply, options } = this.runtime;
    const shipped = this.#shipped(id) !== undefined;
    if (shipped) await supply.fetchIfDue(this.#model, options);
    const fetched = shipped && (await this.#shelf.find(id));
    if (fetched) return fetched;
    if (!looksPublished(id)) return undefined;
    throw new ServiceError(
      shipped ? 'service_unavailable' : 'validation_error',
      `The voice ${quote(id)} is not installed. "syrinx models pull" with that name, on the server, adds a published voice.`,
    );
  }
}
