import type { Span } from '../speakers/types.js';
import { wordsIn } from './hear.js';
import type { Passage, Word } from './types.js';

const LONGEST_ECHO_WORDS = 5;
/** Words further apart are not one sound heard twice. */
const LONGEST_ECHO_PAUSE = 1.5;
/** What is heard again, on either side of the cut. */
const CONTEXT_SECONDS = 4;

/** Without case or punctuation, and with a space on both sides of each word. */
const spellingOf = (words: Word[]) =>
  ` ${words.map(({ text }) => `${text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '')} `).join('')}`;

/** The words that both end `tail` and begin `head`. */
function echoOf(tail: Word[], head: Word[]): Word[] {
  for (let count = Math.min(LONGEST_ECHO_WORDS, tail.length, head.length); count > 0; count--) {
    if (spellingOf(tail.slice(-count)) === spellingOf(head.slice(0, count))) return tail.slice(-count);
  }
  return [];
}

/**
 * At the end of a chunk a model may write the words that it expects next, and the next chunk then has them too. People
 * also repeat themselves, so the place is heard again in one piece. Gives `before` without the words that this disproves.
 */
export async function withoutEcho(
  before: Passage[],
  after: Passage[],
  hear: (span: Span) => Promise<Passage[]>,
): Promise<Passage[]> {
  const [tail, head] = [wordsIn(before), wordsIn(after)];
  const [last, first] = [tail.at(-1), head[0]];
  const echo = echoOf(tail, head);
  if (!last || !first || echo.length === 0 || first.start - last.end > LONGEST_ECHO_PAUSE) return before;

  const again = spellingOf(
    wordsIn(await hear({ start: last.end - CONTEXT_SECONDS, end: first.start + CONTEXT_SECONDS })),
  );
  const once = [...tail.slice(-echo.length - 1, -echo.length), ...head.slice(0, echo.length + 1)];
  if (!again.includes(spellingOf(once)) || again.includes(spellingOf([...echo, ...echo]))) return before;
  return before.map(({ language, words }) => ({ language, words: words.filter((word) => !echo.includes(word)) }));
}
