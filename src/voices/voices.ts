import { quote, ServiceError } from '../errors.js';
import type { Catalogue } from '../models/catalogue.js';
import type { ChosenVoice, ListedVoice, VoiceSource } from './types.js';

export interface VoiceRequest {
  voice: string;
  model?: string;
  organisationId: string;
}

export const unknownVoice = (id: string) =>
  new ServiceError(
    'validation_error',
    `The voice ${quote(id)} is not available. GET /v1/voices and "syrinx voices" list those that are.`,
  );

/** Every voice that an organisation may use, wherever it comes from. */
export class Voices {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly sources: VoiceSource[],
  ) {}

  add(source: VoiceSource): void {
    this.sources.push(source);
  }

  async list(organisationId: string): Promise<ListedVoice[]> {
    return (await Promise.all(this.sources.map((source) => source.list(organisationId)))).flat();
  }

  /** A request that names no model gets the voice's own. */
  async choose({ voice: id, model, organisationId }: VoiceRequest): Promise<ChosenVoice> {
    const named = model === undefined ? undefined : this.catalogue.find(model, 'tts');
    for (const source of this.sources) {
      const voice = await source.find(id, organisationId);
      if (!voice) continue;
      if (!named || named.id === voice.model.id) return voice;
      throw new ServiceError(
        'validation_error',
        `The voice ${quote(id)} belongs to the model ${voice.model.id}, not ${named.id}. Name that model, or none.`,
      );
    }
    throw unknownVoice(id);
  }
}
