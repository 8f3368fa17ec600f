/** A stretch of the text as it was sent, in UTF-16 units. */
export interface Span {
  from: number;
  to: number;
}

const NOWHERE: Span = { from: 0, to: 0 };

/** A string that remembers, for each of its characters, which part of the text as it was sent gave rise to it. */
export class Traced {
  private constructor(
    readonly text: string,
    /** Two numbers for each character: its span. */
    private readonly spans: Int32Array,
  ) {}

  static source(text: string): Traced {
    const spans = new Int32Array(2 * text.length);
    for (let index = 0; index < spans.length; index++) spans[index] = (index + 1) >> 1;
    return new Traced(text, spans);
  }

  /** Text that stands for one span as a whole, or for nothing. */
  static of(text: string, { from, to }: Span = NOWHERE): Traced {
    const spans = new Int32Array(2 * text.length);
    for (let index = 0; index < spans.length; index++) spans[index] = index % 2 ? to : from;
    return new Traced(text, spans);
  }

  static join(parts: Traced[]): Traced {
    const text = parts.map((part) => part.text).join('');
    const spans = new Int32Array(2 * text.length);
    let filled = 0;
    for (const part of parts) {
      spans.set(part.spans, filled);
      filled += part.spans.length;
    }
    return new Traced(text, spans);
  }

  /** What these characters stand for. It is empty if they were only added. */
  span(start = 0, end = this.text.length): Span {
    let [from, to] = [Infinity, 0];
    for (let index = start; index < end; index++) {
      const last = this.spans[2 * index + 1] ?? 0;
      if (last === 0) continue;
      from = Math.min(from, this.spans[2 * index] ?? 0);
      to = Math.max(to, last);
    }
    return to === 0 ? NOWHERE : { from, to };
  }

  slice(start: number, end = this.text.length): Traced {
    return new Traced(this.text.slice(start, end), this.spans.subarray(2 * start, 2 * end));
  }

  trim(): Traced {
    const start = this.text.length - this.text.trimStart().length;
    return this.slice(start, Math.max(start, this.text.trimEnd().length));
  }

  *split(separator: RegExp): Generator<Traced> {
    let start = 0;
    for (const { 0: gap, index } of this.text.matchAll(separator)) {
      yield this.slice(start, index);
      start = index + gap.length;
    }
    yield this.slice(start);
  }

  /** The pattern must be global. A match for which `replacer` gives nothing stays as it is. */
  replace(pattern: RegExp, replacer: (match: RegExpExecArray) => string | undefined): Traced {
    // Most patterns match nothing, and this costs far less than an iterator.
    if (this.text.search(pattern) < 0) return this;
    const edits: Edit[] = [];
    for (const match of this.text.matchAll(pattern)) {
      const text = replacer(match);
      if (text !== undefined && text !== match[0]) edits.push(...editsOf(match[0], text, match.index));
    }
    return edits.length === 0 ? this : this.edited(edits);
  }

  private edited(edits: Edit[]): Traced {
    const length = edits.reduce((sum, { start, end, text }) => sum + text.length - (end - start), this.text.length);
    const spans = new Int32Array(2 * length);
    let result = '';
    let read = 0;
    const keepUntil = (end: number) => {
      for (let from = 2 * read, to = 2 * result.length; from < 2 * end;) spans[to++] = this.spans[from++] ?? 0;
      result += this.text.slice(read, end);
    };
    for (const { start, end, text } of edits) {
      keepUntil(start);
      const { from, to } = this.span(start, end);
      for (let index = 2 * result.length; index < 2 * (result.length + text.length); index += 2) {
        spans[index] = from;
        spans[index + 1] = to;
      }
      result += text;
      read = end;
    }
    keepUntil(this.text.length);
    return new Traced(result, spans);
  }
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** What a replacement leaves as it was keeps its own trace: the inside of markup, or whole words at either end. */
function editsOf(old: string, text: string, at: number): Edit[] {
  const end = at + old.length;
  const inside = text === '' ? -1 : old.indexOf(text);
  if (inside >= 0) {
    return [
      { start: at, end: at + inside, text: '' },
      { start: at + inside + text.length, end, text: '' },
    ];
  }
  const shared = Math.min(old.length, text.length) - 1;
  let [head, tail] = [0, 0];
  for (let count = 0; count < shared && old[count] === text[count]; count++) if (old[count] === ' ') head = count + 1;
  for (let count = 1; count <= shared - head && old.at(-count) === text.at(-count); count++) {
    if (old.at(-count) === ' ') tail = count;
  }
  return [{ start: at + head, end: end - tail, text: text.slice(head, text.length - tail) }];
}
