import type { Span, Traced } from './traced.js';

/** A word of the text as it was sent, and the phonemes of a line that say it. */
export interface WrittenWord {
  text: string;
  /** Punctuation that markup sets apart from it, as in "**this**." */
  mark?: string;
  /** In code points. */
  offset: number;
  /** Places among the phonemes. They have fractions where several words are read as one expression, like "$4 million". */
  first: number;
  last: number;
}

interface Group extends Span {
  first: number;
  last: number;
}

/** What may stand between two parts of one written word. */
const JOINING = /^[^\s<>—–|\u3000-\u9FFF\uFF00-\uFFEF]{0,8}$/;
const UNSPACED = /[\u3000-\u9FFF]/;
const OPENING = /[("'“‘«¿¡$#@]{1,3}$/;
const CLOSING = /^[.,;:!?…)"'”’»%。、，！？।]{1,4}/;
const MARK_AFTER_MARKUP = /^(?:<\/[\w-]{1,20}>|[*_`~]){1,6}([.,;:!?…。、，！？।]{1,4})/;
const LONGEST_MARKUP = 64;

/** A letter is about one phoneme, and a digit is a word. */
export const estimatePhonemes = (text: string) =>
  text.length + 6 * (text.match(/\d/g)?.length ?? 0) + 3 * (text.match(/[\u3040-\u9FFF]/g)?.length ?? 0);

/** Finds the written words behind each line of one text. The lines must come in order. */
export class WordFinder {
  /** A place in the text, in UTF-16 units and in code points. */
  #units = 0;
  #points = 0;
  /** The last word found, and where its expression ends. */
  #latest?: { word: WrittenWord; to: number };

  constructor(private readonly source: string) {}

  wordsOf(phonemes: Traced): WrittenWord[] {
    const groups = this.#groupsOf(phonemes);
    return groups.flatMap((group, index) => {
      const { source } = this;
      const after = source.slice(group.to, Math.min(group.to + 4, groups[index + 1]?.from ?? Infinity));
      group.to += CLOSING.exec(after)?.[0].length ?? 0;
      const before = source.slice(Math.max(group.from - 3, groups[index - 1]?.to ?? 0), group.from);
      group.from -= OPENING.exec(before)?.[0].length ?? 0;
      const [, mark] = MARK_AFTER_MARKUP.exec(source.slice(group.to, group.to + LONGEST_MARKUP)) ?? [];
      return this.#divide(group).map((word, at, all) => (mark && at === all.length - 1 ? { ...word, mark } : word));
    });
  }

  #groupsOf(phonemes: Traced): Group[] {
    const groups: Group[] = [];
    for (let index = 0; index < phonemes.text.length; index++) {
      const { from, to } = phonemes.span(index, index + 1);
      if (to === 0 || phonemes.text[index] === ' ') continue;
      const group = groups.at(-1);
      if (group && (from < group.to || this.#areJoined(group.to, from))) {
        Object.assign(group, { from: Math.min(from, group.from), to: Math.max(to, group.to), last: index + 1 });
      } else {
        groups.push({ from, to, first: index, last: index + 1 });
      }
    }
    return groups;
  }

  #areJoined(end: number, start: number): boolean {
    const { source } = this;
    return JOINING.test(source.slice(end, start)) && !UNSPACED.test(source.charAt(end - 1) + source.charAt(start));
  }

  #divide({ from, to, first, last }: Group): WrittenWord[] {
    // A long link or number may run on from the line before.
    if (this.#latest && to <= this.#latest.to) return [{ ...this.#latest.word, first, last }];
    const words = [...this.source.slice(from, to).matchAll(/\S+/g)];
    const share = (last - first) / words.reduce((sum, [word]) => sum + estimatePhonemes(word), 0);
    let reached = first;
    const found = words.map(({ 0: text, index }) => {
      const start = reached;
      reached = Math.min(last, reached + share * estimatePhonemes(text));
      return { text, offset: this.#codePointsBefore(from + index), first: start, last: reached };
    });
    const word = found.at(-1);
    if (word) this.#latest = { word, to };
    return found;
  }

  #codePointsBefore(place: number): number {
    const between = this.source.slice(Math.min(place, this.#units), Math.max(place, this.#units));
    this.#points += Math.sign(place - this.#units) * Array.from(between).length;
    this.#units = place;
    return this.#points;
  }
}
