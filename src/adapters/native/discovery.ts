import type { Catalogue } from '../../models/catalogue.js';

/** The body of GET /v1/models: the list that SDKs expect, with the catalogue's columns added. */
export function listModels({ models }: Catalogue) {
  const data = models.map((model) => ({
    id: model.id,
    object: 'model',
    created: Date.parse(model.released) / 1000,
    owned_by: 'syrinx',
    name: model.name,
    task: model.task,
    default: model.default,
    best_for: model.bestFor,
    price: model.pricePerMinute === 0 ? 'Free' : model.pricePerMinute,
    unit: 'audio minute',
    languages: model.languages,
    licence: model.licence,
    credit: model.credit,
  }));
  return { object: 'list', data };
}

/** The body of GET /v1/voices. */
export function listVoices({ models }: Catalogue) {
  const data = models.flatMap((model) => model.voices.map((voice) => ({ ...voice, object: 'voice', model: model.id })));
  return { object: 'list', data };
}
