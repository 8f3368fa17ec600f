import { extentOf, lengthOf, type Span } from '../audio/spans.js';
import { CLAUSE_END, SENTENCE_END } from './segments.js';
import type { Transcript, Word } from './types.js';
import { textOf } from './words.js';

interface Cue extends Span {
  lines: string[];
  speaker: string | null;
}

// The usual limits of broadcast subtitles: two lines, on screen for one to seven seconds.
const LINE_WIDTH = 42;
const SHORTEST_SECONDS = 1;
const LONGEST_SECONDS = 7;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff01-\uff60]/gu;
/** In characters of imbalance: what a break is worth after a comma, a sentence, and a second's pause. */
const BREAK_BONUS = { clause: 20, sentence: 40, pause: 40 };

function widthOf(words: Word[]): number {
  const text = textOf(words);
  return text.length + (text.match(WIDE)?.length ?? 0);
}

/** The places between two words, from the best for a break to the worst. */
function breaksIn(words: Word[]): [Word[], Word[]][] {
  const total = widthOf(words);
  let before = 0;
  return words
    .slice(0, -1)
    .map((word, index) => {
      before += widthOf([word]) + Number(index > 0 && word.text.startsWith(' '));
      const pause = Math.min((words[index + 1]?.start ?? 0) - word.end, 1);
      const mark = CLAUSE_END.test(word.text)
        ? BREAK_BONUS.clause
        : SENTENCE_END.test(word.text)
          ? BREAK_BONUS.sentence
          : 0;
      return { index, cost: Math.abs(total - 2 * before) - mark - pause * BREAK_BONUS.pause };
    })
    .sort((a, b) => a.cost - b.cost)
    .map(({ index }) => [words.slice(0, index + 1), words.slice(index + 1)]);
}

/** Halves the words until each part fits a cue, and gives each cue's lines. */
function layOut(words: Word[]): Word[][][] {
  const fits = (line: Word[]) => widthOf(line) <= LINE_WIDTH;
  const isBrief = lengthOf(extentOf(words)) <= LONGEST_SECONDS;
  if (words.length === 1 || (isBrief && fits(words))) return [[words]];
  const breaks = breaksIn(words);
  const lines = isBrief && widthOf(words) <= 2 * LINE_WIDTH + 1 && breaks.find((pair) => pair.every(fits));
  return lines ? [lines] : (breaks[0] ?? []).flatMap(layOut);
}

function cuesOf({ segments, seconds }: Pick<Transcript, 'segments' | 'seconds'>): Cue[] {
  const cues = segments
    .flatMap(({ words, speaker }) =>
      layOut(words).map((lines) => ({ ...extentOf(lines.flat()), lines: lines.map(textOf), speaker })),
    )
    .sort((a, b) => a.start - b.start);
  return cues.map((cue, index) => {
    const wanted = Math.min(cue.start + SHORTEST_SECONDS, cues[index + 1]?.start ?? seconds);
    return { ...cue, end: Math.max(cue.end, wanted, cue.start + 0.001) };
  });
}

function timesOf({ start, end }: Span, decimalMark: string): string {
  const clock = (seconds: number) =>
    new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23).replace('.', decimalMark);
  return `${clock(start)} --> ${clock(end)}`;
}

/** A change of speaker is named on a line of its own. */
export function toSrt(transcript: Pick<Transcript, 'segments' | 'seconds'>): string {
  const cues = cuesOf(transcript);
  // The format has no escapes, so what a player would take for a tag or a time gets a look-alike.
  const plain = (line: string) =>
    line.replaceAll('<', '‹').replaceAll('>', '›').replaceAll('{', '(').replaceAll('}', ')');
  return cues
    .map(({ speaker, lines, ...span }, index) => {
      const name = speaker && speaker !== cues[index - 1]?.speaker ? [`[${speaker}]`] : [];
      return [index + 1, timesOf(span, ','), ...name, ...lines.map(plain), '', ''].join('\n');
    })
    .join('');
}

export function toVtt(transcript: Pick<Transcript, 'segments' | 'seconds'>): string {
  const escape = (line: string) => line.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const blocks = cuesOf(transcript).map(
    ({ speaker, lines, ...span }) =>
      `${timesOf(span, '.')}\n${speaker ? `<v ${speaker}>` : ''}${lines.map(escape).join('\n')}\n\n`,
  );
  return `WEBVTT\n\n${blocks.join('')}`;
}
