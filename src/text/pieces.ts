/** Part of a sentence, and what it was cut at. */
export interface Piece {
  phonemes: string;
  end: 'sentence' | 'clause' | 'word';
}

/** Kokoro hurries through longer pieces, and first audio waits for the plan of a whole one. */
const COMFORTABLE_LENGTH = 280;
/** A shorter piece would sound like a sentence of its own. */
const SHORTEST_CLAUSE = 40;

const AFTER_CLAUSE = /(?<=[.,;:!?—…][”)]*) /g;
/** "And", "but", "or", "which", "when", "where", "while" and "because". */
const BEFORE_CONJUNCTION = / (?=(?:[ˈˌ]?(?:[æa]nd|ɔ[ɹː]+)|b.?ʌt|w.?(?:ɪʧ|ɛn|ɛ[ɹː]|Il)|bɪk.[ʌɒ]z) )/g;

/** Cuts a long sentence at clause marks, and between words only when it exceeds `maxLength`, into even pieces. */
export function* piecesOf(sentence: string, maxLength: number): Generator<Piece> {
  const comfortable = Math.min(COMFORTABLE_LENGTH, maxLength);
  let rest = sentence;
  while (rest.length > comfortable) {
    const ideal = Math.ceil(rest.length / Math.ceil(rest.length / comfortable));
    const reach = rest.slice(0, maxLength + 1);
    const clause = nearest(reach, AFTER_CLAUSE, ideal, SHORTEST_CLAUSE, rest.length - SHORTEST_CLAUSE);
    if (clause === undefined && rest.length <= maxLength) break;
    const cut =
      clause ??
      nearest(reach, BEFORE_CONJUNCTION, ideal, 0.75 * ideal, 1.25 * ideal) ??
      nearest(reach, / /g, ideal, 1, maxLength) ??
      ideal;
    yield { phonemes: rest.slice(0, cut), end: clause === undefined ? 'word' : 'clause' };
    rest = rest.slice(cut).trimStart();
  }
  yield { phonemes: rest, end: 'sentence' };
}

function nearest(text: string, places: RegExp, ideal: number, first: number, last: number): number | undefined {
  let best: number | undefined;
  for (const { index } of text.matchAll(places)) {
    if (index < first || index > last) continue;
    if (best === undefined || Math.abs(index - ideal) < Math.abs(best - ideal)) best = index;
  }
  return best;
}
