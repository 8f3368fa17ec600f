import { quote, ServiceError } from '../errors.js';

export interface MixPart {
  id: string;
  /** The shares of a mix add up to 1. */
  share: number;
}

const MOST_PARTS = 8;
const PART = /^(?<id>\w+)(?:\s*\((?<weight>[^()]*)\))?$/;

export const isMix = (id: string): boolean => /[+(]/.test(id);

/** Reads an id such as `af_bella(2)+af_sky`. A weight that is left out is 1. */
export function parseMix(mix: string): MixPart[] {
  const refuse = (rule: string) => new ServiceError('validation_error', `The voice mix ${quote(mix)} ${rule}.`);
  const texts = mix.split('+', MOST_PARTS + 1);
  if (texts.length > MOST_PARTS) throw refuse(`has more than ${MOST_PARTS} voices`);
  const parts = texts.map((text) => {
    const { id, weight = '1' } = PART.exec(text.trim())?.groups ?? {};
    if (id === undefined) throw refuse('must look like "af_bella(2)+af_sky(1)"');
    if (!/^\d{0,9}\.?\d{1,9}$/.test(weight.trim())) throw refuse('must have weights such as 2 or 0.35');
    return { id, weight: Number(weight) };
  });
  const total = parts.reduce((sum, { weight }) => sum + weight, 0);
  if (total === 0) throw refuse('must have a weight above 0');
  return parts.map(({ id, weight }) => ({ id, share: weight / total }));
}
