import { isInnerDot, opensSentence } from './abbreviations.js';
import { Traced } from './traced.js';

export interface Sentence {
  text: Traced;
  /** Whether a blank line follows it. The end of the text is not one, since a turn may go on. */
  endsParagraph: boolean;
}

const BULLET = /^(?:[-*+•—] )+/;
const LIST_NUMBER = /^\d{1,3}[.)] /;
/** A line of a form or a report, such as "Total: 12". */
const LABELLED = /^\p{Lu}[\p{L} ]{0,24}: /u;
/** Text is not wrapped at fewer columns than this. */
const NARROWEST_WRAP = 40;
/** Nor at more than this. */
const WIDEST_WRAP = 140;
/** Enough of the text on either side of a dot to judge it. */
const CONTEXT = 40;

/** Cuts clean text at sentence ends, blank lines and the line ends of lists. */
export function* sentencesOf(text: Traced, language: string): Generator<Sentence> {
  const paragraphs = [...text.split(/\n ?\n/g)];
  for (const [index, paragraph] of paragraphs.entries()) {
    let held: Traced | undefined;
    for (const line of unwrap(paragraph)) {
      for (const sentence of cutAtEnds(line, language)) {
        if (held) yield { text: held, endsParagraph: false };
        held = sentence;
      }
    }
    if (held) yield { text: held, endsParagraph: index < paragraphs.length - 1 };
  }
}

/** Joins the lines that were broken only to fit a width. */
function* unwrap(paragraph: Traced): Generator<Traced> {
  const lines = [...paragraph.split(/\n/g)].map((line) => line.trim()).filter(({ text }) => text !== '');
  const width = lines.reduce((widest, { text }) => Math.max(widest, text.length), 0);
  let parts: Traced[] = [];
  for (const [index, line] of lines.entries()) {
    const { text } = line;
    const next = lines[index + 1]?.text;
    const isBroken = next !== undefined && breaksWord(text, next);
    parts.push(line.slice(BULLET.exec(text)?.[0].length ?? 0, text.length - (isBroken ? 1 : 0)));
    if (isBroken) continue;
    if (next !== undefined && runsOn(text, next, width)) {
      parts.push(Traced.of(' '));
    } else {
      yield Traced.join(parts);
      parts = [];
    }
  }
}

/** As in print, but not as in "pre- and post-war". */
function breaksWord(line: string, next: string): boolean {
  return /\p{Ll}-$/u.test(line) && /^(?!(?:and|or|to) )\p{Ll}/u.test(next);
}

function runsOn(line: string, next: string, width: number): boolean {
  if (BULLET.test(next) || LIST_NUMBER.test(next) || LABELLED.test(next)) return false;
  if (/(?:,|[\p{L}\d]-|\b(?:a|an|the|of|to|and|or|in|with))$/u.test(line)) return true;
  if (/^\p{Ll}/u.test(next) && line.split(' ', 4).length === 4) return true;
  if (opensSentence(next) && !/^I\b/.test(next) && /\p{Ll}/u.test(line)) return false;
  const nextWord = next.split(' ', 1)[0] ?? '';
  return width >= NARROWEST_WRAP && width <= WIDEST_WRAP && line.length + nextWord.length >= 0.8 * width;
}

function* cutAtEnds(line: Traced, language: string): Generator<Traced> {
  const { text } = line;
  let start = 0;
  // Chinese and Japanese need no space after a mark.
  for (const { 0: marks, index } of text.matchAll(/[.!?…][.!?…"')]*/g)) {
    const end = index + marks.length;
    const next = text.slice(end, end + CONTEXT);
    if (!/^[ \u3040-\u9FFF]/.test(next) || (index <= 3 && LIST_NUMBER.test(text))) continue;
    // As in: "Why?" she asked. A plain full stop counts before a small letter too, since some people type no capitals.
    const goesOn =
      marks === '.'
        ? isInnerDot(text.slice(Math.max(0, index - CONTEXT), index), next.trimStart(), language)
        : /^ \p{Ll}/u.test(next) || (marks.endsWith('"') && /^ ?(?:と|って)/.test(next));
    if (goesOn) continue;
    yield line.slice(start, end).trim();
    start = end;
  }
  if (start < text.length) yield line.slice(start).trim();
}
