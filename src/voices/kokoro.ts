import type { Synthesizer } from '../engine/types.js';
import { quote, ServiceError } from '../errors.js';
import type { Catalogue } from '../models/catalogue.js';
import type { Manifest, Voice } from '../models/manifest.js';
import { isMix, parseMix } from './mixes.js';
import type { ChosenVoice, ListedVoice, VoiceSource } from './types.js';

export const KOKORO = 'kokoro-82m-v1';

/** The names that OpenAI's clients send, each with the library voice that answers to it. */
export const ALIASES = new Map([
  ['alloy', 'af_alloy'],
  ['ash', 'am_adam'],
  ['ballad', 'bm_lewis'],
  ['cedar', 'am_michael'],
  ['coral', 'af_bella'],
  ['echo', 'am_echo'],
  ['fable', 'bm_fable'],
  ['marin', 'af_heart'],
  ['nova', 'af_nova'],
  ['onyx', 'am_onyx'],
  ['sage', 'af_sarah'],
  ['shimmer', 'af_sky'],
  ['verse', 'am_puck'],
]);

interface Models {
  catalogue: Catalogue;
  synthesizer(model: Manifest): Synthesizer | Promise<Synthesizer>;
}

export const kokoroOf = (catalogue: Catalogue): Manifest => catalogue.find(KOKORO);

export function kokoroVoice(models: Models, voice: Pick<ChosenVoice, 'id' | 'language' | 'sound'>): ChosenVoice {
  const model = kokoroOf(models.catalogue);
  return { ...voice, model, synthesizer: async () => models.synthesizer(model) };
}

/** Kokoro's library voices, their aliases, and weighted mixes of them. */
export class KokoroVoices implements VoiceSource {
  constructor(private readonly models: Models) {}

  list(): Promise<ListedVoice[]> {
    const { id: model, voices } = kokoroOf(this.models.catalogue);
    const library = voices.map((voice) => ({ ...voice, kind: 'library' as const }));
    const aliases = [...ALIASES.keys()].flatMap((id) => {
      const voice = this.libraryVoice(id);
      return voice ? [{ ...voice, id, name: id.charAt(0).toUpperCase() + id.slice(1), kind: 'alias' as const }] : [];
    });
    return Promise.resolve([...library, ...aliases].map((voice) => ({ ...voice, model, state: 'ready' })));
  }

  find(id: string): Promise<ChosenVoice | undefined> {
    if (isMix(id)) return Promise.resolve(this.mix(id));
    const voice = this.libraryVoice(id);
    return Promise.resolve(voice && kokoroVoice(this.models, { id, language: voice.language, sound: voice.id }));
  }

  private libraryVoice(id: string): Voice | undefined {
    const own = ALIASES.get(id) ?? id;
    return kokoroOf(this.models.catalogue).voices.find((voice) => voice.id === own);
  }

  /** A mix speaks the language of its heaviest voice. */
  private mix(id: string): ChosenVoice {
    const parts = parseMix(id).map((part) => {
      const voice = this.libraryVoice(part.id);
      if (voice) return { voice, share: part.share };
      throw new ServiceError(
        'validation_error',
        `Only the library voices of ${KOKORO} can be mixed, and ${quote(part.id)} is not one.`,
      );
    });
    const { language } = parts.reduce((heaviest, part) => (part.share > heaviest.share ? part : heaviest)).voice;
    const shares = parts.map(({ voice, share }) => ({ voice: voice.id, timbre: share, manner: share }));
    return kokoroVoice(this.models, { id, language, sound: { shares } });
  }
}
