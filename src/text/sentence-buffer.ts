import { isInnerDot } from './abbreviations.js';
import { LANGUAGES_WITH_CUSTOMS } from './world/customs.js';

/** Marks before a space, marks that need no space, and line ends. */
const POSSIBLE_END = /(?<![.!?…])[.!?…]+["'”’»)\]*_]*\s|[。！？।॥؟۔።]+[」』”）]*|\n/g;
/** A heading, a list item or a table's row. */
const BLOCK_START = /^[ \t]*(?:#{1,6} |[-*+•] |\d{1,3}[.)] |\|)/;
/** Enough of the text on either side of a mark to judge it. */
const CONTEXT = 200;

/**
 * Gathers text that arrives in fragments, as from a language model, and gives each sentence as soon as it is known to
 * be whole. What it gives, joined, is the text as it came.
 */
export class SentenceBuffer {
  #text = '';
  /** No sentence ends before this place. */
  #settled = 0;

  /** Of the text that is held, in UTF-16 units. */
  get length(): number {
    return this.#text.length;
  }

  /** Gives the sentences that the fragment completes. None is blank. */
  push(fragment: string): string[] {
    this.#text += fragment;
    const sentences: string[] = [];
    for (let end = this.#nextEnd(); end !== undefined; end = this.#nextEnd()) {
      sentences.push(this.#take(end));
    }
    return sentences;
  }

  /** Gives all that is held, which may be blank. */
  flush(): string {
    return this.#take(this.length);
  }

  #take(end: number): string {
    const taken = this.#text.slice(0, end);
    this.#text = this.#text.slice(end);
    this.#settled = 0;
    return taken;
  }

  #nextEnd(): number | undefined {
    const text = this.#text;
    const firstWord = text.search(/\S/);
    if (firstWord < 0) return undefined;
    POSSIBLE_END.lastIndex = Math.max(this.#settled, firstWord);
    for (let match = POSSIBLE_END.exec(text); match; match = POSSIBLE_END.exec(text)) {
      const end = match.index + match[0].length;
      const before = text.slice(Math.max(0, match.index - CONTEXT), match.index);
      const verdict = endsSentence(before, match[0], text.slice(end, end + CONTEXT));
      if (verdict === undefined) return undefined;
      // A blank line that has come already stays with its sentence, whose pause it lengthens.
      if (verdict) return end + (/^\s*\n/.exec(text.slice(end, end + CONTEXT))?.[0].length ?? 0);
      this.#settled = end;
    }
    this.#settled = Math.max(this.#settled, text.length - CONTEXT);
    return undefined;
  }
}

/** Undefined if that depends on text still to come. */
function endsSentence(before: string, marks: string, after: string): boolean | undefined {
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const next = after.trimStart();
  const hasNextWord = /^\S+\s/.test(next) || after.length === CONTEXT;
  if (marks === '\n') {
    if (line.trim() === '' || BLOCK_START.test(line) || BLOCK_START.test(after) || /^\s*\n/.test(after)) return true;
    return hasNextWord ? false : undefined;
  }
  const isInLink = line.lastIndexOf('[') > line.lastIndexOf(']') && !marks.includes(']');
  if (isInLink || /^\s*\d{1,3}$/.test(line)) return false;
  if (/^\.\s$/.test(marks)) {
    const word = line.slice(-40);
    // The language is not known here. Sentences that are given together are still read apart, so doubt costs little.
    const goesOn = (text: string) =>
      isInnerDot(word, text, 'en') ||
      LANGUAGES_WITH_CUSTOMS.some((language) => !/^\p{Ll}/u.test(text) && isInnerDot(word, text, language));
    const isShortNumber = /(?<![\d.,:$])\d{1,2}$/.test(word);
    if (!isShortNumber && !['1', 'x', 'X'].some(goesOn)) return true;
    return hasNextWord ? !(goesOn(next) || (isShortNumber && /^\p{Ll}/u.test(next))) : undefined;
  }
  if (!/…|\.\.|["'”’»)]\s/.test(marks)) return true;
  return next === '' ? undefined : !/^\p{Ll}/u.test(next);
}
