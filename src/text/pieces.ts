import type { Traced } from './traced.js';

/** Part of a sentence, and what it was cut at. */
export interface Piece {
  text: Traced;
  end: 'sentence' | 'clause' | 'word';
}

/** A shorter piece would sound like a sentence of its own. */
const SHORTEST_CLAUSE = 40;

const AFTER_CLAUSE = /(?<=[.,;:!?—…][”)]{0,3}) /g;
/** These words, as they are written or in phonemes. */
const BEFORE_CONJUNCTION =
  / (?=(?:and|but|or|which|when|where|while|because|[ˈˌ]?(?:[æa]nd|ɔ[ɹː]+)|b.?ʌt|w.?(?:ɪʧ|ɛn|ɛ[ɹː]|Il)|bɪk.[ʌɒ]z) )/g;

/**
 * Cuts a sentence that is longer than is `comfortable` into even pieces: at clause marks, and between words only when
 * it exceeds `maxLength`.
 */
export function* piecesOf(sentence: Traced, comfortable: number, maxLength: number): Generator<Piece> {
  let rest = sentence;
  for (let { length } = rest.text; length > comfortable; { length } = rest.text) {
    const ideal = Math.ceil(length / Math.ceil(length / comfortable));
    const reach = rest.text.slice(0, maxLength + 1);
    const clause = nearest(reach, AFTER_CLAUSE, ideal, SHORTEST_CLAUSE, length - SHORTEST_CLAUSE);
    if (clause === undefined && length <= maxLength) break;
    const cut =
      clause ??
      nearest(reach, BEFORE_CONJUNCTION, ideal, 0.75 * ideal, 1.25 * ideal) ??
      nearest(reach, / /g, ideal, 1, maxLength) ??
      ideal - (/[\uDC00-\uDFFF]/.test(reach.charAt(ideal)) ? 1 : 0);
    yield { text: rest.slice(0, cut), end: clause === undefined ? 'word' : 'clause' };
    rest = rest.slice(cut).trim();
  }
  yield { text: rest, end: 'sentence' };
}

function nearest(text: string, places: RegExp, ideal: number, first: number, last: number): number | undefined {
  let best: number | undefined;
  for (const { index } of text.matchAll(places)) {
    if (index < first || index > last) continue;
    if (best === undefined || Math.abs(index - ideal) < Math.abs(best - ideal)) best = index;
  }
  return best;
}
