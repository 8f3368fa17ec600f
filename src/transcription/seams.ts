import { extentOf, lengthOf, type Span } from '../audio/spans.js';
import type { Passage, Word } from './types.js';
import { spellingOf, wordsIn } from './words.js';

type Hear = (span: Span) => Promise<Passage[]>;

const LONGEST_ECHO_WORDS = 5;
/** Words further apart are not one sound heard twice. */
const LONGEST_ECHO_PAUSE = 1.5;
/** So many words, that take this share of the time of their repeat, were spoken: guessed ones get almost none. */
const SPOKEN_PHRASE = { words: 3, share: 0.6 };
/** What is heard again, on either side of the cut. */
const CONTEXT_SECONDS = 4;

/** The words that both end `tail` and begin `head`. */
function echoOf(tail: Word[], head: Word[]): Word[] {
  for (let count = Math.min(LONGEST_ECHO_WORDS, tail.length, head.length); count > 0; count--) {
    if (spellingOf(tail.slice(-count)) === spellingOf(head.slice(0, count))) return tail.slice(-count);
  }
  return [];
}

/** Gives `before` without the words that `after` opens with, if a second hearing has them only once. */
async function withoutEcho(before: Passage[], after: Passage[], seconds: number, hear: Hear): Promise<Passage[]> {
  const [tail, head] = [wordsIn(before), wordsIn(after)];
  const [last, first] = [tail.at(-1), head[0]];
  const echo = echoOf(tail, head);
  if (!last || !first || echo.length === 0 || first.start - last.end > LONGEST_ECHO_PAUSE) return before;
  const share = lengthOf(extentOf(echo)) / lengthOf(extentOf(head.slice(0, echo.length)));
  if (echo.length >= SPOKEN_PHRASE.words && share >= SPOKEN_PHRASE.share) return before;

  const seam = {
    start: Math.max(last.end - CONTEXT_SECONDS, 0),
    end: Math.min(first.start + CONTEXT_SECONDS, seconds),
  };
  const again = spellingOf(wordsIn(await hear(seam)));
  const once = [...tail.slice(-echo.length - 1, -echo.length), ...head.slice(0, echo.length + 1)];
  if (!again.includes(spellingOf(once)) || again.includes(spellingOf([...echo, ...echo]))) return before;
  return before.map(({ language, words }) => ({ language, words: words.filter((word) => !echo.includes(word)) }));
}

/**
 * Joins the parts of some audio that were heard apart. A model may end one with the words that it expects next, and the
 * next part then has them too. But people also repeat themselves, so such a place is heard again in one piece.
 */
export async function stitch(parts: Passage[][], seconds: number, hear: Hear): Promise<Passage[]> {
  const passages: Passage[] = [];
  for (const [index, part] of parts.entries())
    passages.push(...(await withoutEcho(part, parts[index + 1] ?? [], seconds, hear)));
  return passages;
}
