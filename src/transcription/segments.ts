import { extentOf, overlapOf, runsOf } from '../audio/spans.js';
import type { Turn } from '../speakers/types.js';
import type { Passage, Segment, Word } from './types.js';
import { confidenceOf, textOf } from './words.js';

/** A segment whose speaker is still a number of the recording's own. */
export type Stretch = Omit<Segment, 'speaker'> & { speaker: number | undefined };

interface Placed {
  word: Word;
  language: string | null;
  turn: Turn | undefined;
}

/** A pause that ends a segment. */
const LONGEST_PAUSE = 2;
/** One speaker's turns are one segment across a pause shorter than this. */
const TURN_PAUSE = 0.5;
/** A longer turn is cut at its sentences, and a longer sentence at its commas. */
const LONGEST_SECONDS = 30;
const UNHEARD_SPEAKER = -1;
export const SENTENCE_END = /[.?!…。？！؟।]["'”’»)]*$/u;
export const CLAUSE_END = /[,;:，、；：،]["'”’»)]*$/u;

/** A full stop after a short word may be an abbreviation's, unless the speaker pauses. */
function endsSentence(word: Word, next: Word): boolean {
  const mayBeAbbreviation = /^ ?\p{Lu}\p{L}{0,2}\.$|\.\p{L}\.$/u.test(word.text) && next.start - word.end < 0.3;
  return SENTENCE_END.test(word.text) && !mayBeAbbreviation && !/^ ?\p{Ll}/u.test(next.text);
}

/** Gives each word the turn that it overlaps most, or else the nearest. */
function place(passages: Passage[], turns: Turn[], tagged: boolean): Placed[] {
  let first = 0;
  return passages.flatMap(({ words, language }) =>
    words.map((word) => {
      while ((turns[first + 1]?.end ?? Infinity) <= word.start) first++;
      let turn = turns[first];
      for (let index = first + 1; turn && (turns[index - 1]?.start ?? Infinity) < word.end; index++) {
        const other = turns[index];
        if (other && overlapOf(other, word) > overlapOf(turn, word)) turn = other;
      }
      return { word, turn, language: (tagged ? language : null) ?? null };
    }),
  );
}

function parts(previous: Placed, next: Placed, [first]: Placed[]): boolean {
  if (previous.turn?.speaker !== next.turn?.speaker || previous.language !== next.language) return true;
  if (next.word.start - previous.word.end >= LONGEST_PAUSE) return true;
  if (previous.turn && next.turn && next.turn.start - previous.turn.end >= TURN_PAUSE) return true;
  const seconds = next.word.end - (first?.word.start ?? 0);
  if (endsSentence(previous.word, next.word)) return !next.turn || seconds > LONGEST_SECONDS;
  return seconds > (CLAUSE_END.test(previous.word.text) ? LONGEST_SECONDS : 2 * LONGEST_SECONDS);
}

/** Groups words by speaker, or without turns by sentence. `tagged` keeps their languages, and keeps them apart. */
export function segmentsOf(passages: Passage[], turns: Turn[] | undefined, tagged: boolean): Stretch[] {
  const runs = runsOf(place(passages, turns ?? [], tagged), parts);
  const spoken = runs.map((run) => extentOf(run.map(({ word }) => word)));
  let reached = 0;
  return runs.map((run, index) => {
    const words = run.map(({ word }) => word);
    const { start, end } = extentOf(words);
    const [opening, closing] = [run[0].turn, run.at(-1)?.turn];
    // A segment that opens or closes a turn has the turn's edge, which takes in breaths and hesitations.
    const opens = opening && opening !== runs[index - 1]?.at(-1)?.turn;
    const closes = closing && closing !== runs[index + 1]?.[0].turn;
    const from = opens ? Math.min(start, Math.max(opening.start, reached)) : start;
    reached = closes ? Math.max(end, Math.min(closing.end, spoken[index + 1]?.start ?? Infinity)) : end;
    const { language } = run[0];
    return {
      start: from,
      end: reached,
      text: textOf(words),
      // A recogniser may be sure of words where no turn was found. Someone said them.
      speaker: opening?.speaker ?? (turns && UNHEARD_SPEAKER),
      language,
      confidence: confidenceOf(words),
      words,
    };
  });
}

/** Puts segments in order of time, and names their speakers in order of appearance. */
export function labelSpeakers(stretches: Stretch[]): Segment[] {
  const labels = new Map<number, string>();
  return stretches
    .toSorted((a, b) => a.start - b.start)
    .map(({ speaker, ...rest }) => {
      if (speaker === undefined) return { ...rest, speaker: null };
      const label = labels.get(speaker) ?? `SPEAKER_${String(labels.size).padStart(2, '0')}`;
      labels.set(speaker, label);
      return { ...rest, speaker: label };
    });
}
