import { isAbbreviationDot, opensSentence } from './abbreviations.js';

export interface Sentence {
  text: string;
  endsParagraph: boolean;
}

const BULLET = /^[-*+•] /;
const LIST_NUMBER = /^\d{1,3}[.)] /;
/** Text is not wrapped at fewer columns than this. */
const NARROWEST_WRAP = 40;
/** Enough of the text on either side of a dot to judge it. */
const CONTEXT = 24;

/** Cuts clean text at sentence ends, blank lines and the line ends of lists. */
export function* sentencesOf(text: string): Generator<Sentence> {
  for (const paragraph of text.split(/\n ?\n/)) {
    let held: string | undefined;
    for (const line of unwrap(paragraph)) {
      for (const sentence of cutAtEnds(line)) {
        if (held) yield { text: held, endsParagraph: false };
        held = sentence;
      }
    }
    if (held) yield { text: held, endsParagraph: true };
  }
}

/** Whether the dot at this place belongs to an abbreviation inside a sentence. */
export function abbreviationEndsAt(text: string, dot: number): boolean {
  const word = /(?<![\p{L}\d'.])\p{L}[\p{L}.]*$/u.exec(text.slice(Math.max(0, dot - CONTEXT), dot))?.[0];
  return word !== undefined && isAbbreviationDot(word, text.slice(dot + 1, dot + CONTEXT).trimStart());
}

/** Joins the lines that were broken only to fit a width. */
function* unwrap(paragraph: string): Generator<string> {
  const lines = paragraph.split('\n').flatMap((line) => line.trim() || []);
  const width = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  let joined = '';
  for (const [index, line] of lines.entries()) {
    joined += line.replace(BULLET, '');
    const next = lines[index + 1];
    if (next !== undefined && breaksWord(line, next)) {
      joined = joined.slice(0, -1);
    } else if (next !== undefined && runsOn(line, next, width)) {
      joined += ' ';
    } else {
      yield joined;
      joined = '';
    }
  }
}

/** As in print, but not as in "pre- and post-war". */
function breaksWord(line: string, next: string): boolean {
  return /\p{Ll}-$/u.test(line) && /^(?!(?:and|or|to) )\p{Ll}/u.test(next);
}

function runsOn(line: string, next: string, width: number): boolean {
  if (BULLET.test(next) || LIST_NUMBER.test(next)) return false;
  if (/(?:,|[\p{L}\d]-|\b(?:a|an|the|of|to|and|or|in|with))$/u.test(line)) return true;
  if (/^\p{Ll}/u.test(next) && line.split(' ', 4).length === 4) return true;
  if (opensSentence(next) && !/^I\b/.test(next) && /\p{Ll}/u.test(line)) return false;
  const nextWord = next.split(' ', 1)[0] ?? '';
  return width >= NARROWEST_WRAP && line.length + nextWord.length >= 0.8 * width;
}

function* cutAtEnds(line: string): Generator<string> {
  let start = 0;
  for (const { 0: marks, index } of line.matchAll(/[.!?…][.!?…"')]*/g)) {
    const end = index + marks.length;
    if (line[end] !== ' ' || (index <= 3 && LIST_NUMBER.test(line))) continue;
    // As in: "Why?" she asked. A plain full stop counts before a small letter too, since some people type no capitals.
    const goesOn = marks === '.' ? abbreviationEndsAt(line, index) : /\p{Ll}/u.test(line.charAt(end + 1));
    if (goesOn) continue;
    yield line.slice(start, end);
    start = end + 1;
  }
  yield line.slice(start);
}
