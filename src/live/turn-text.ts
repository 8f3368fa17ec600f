import { ServiceError } from '../errors.js';
import { SentenceBuffer } from '../text/sentence-buffer.js';

interface Passage {
  kind: 'text';
  text: string;
  speed: number | undefined;
}

/** What a turn does next: says a passage, or tells the client that all before a flush has been said. */
export type Part = Passage | { kind: 'flush' };

export interface FragmentOptions {
  speed?: number;
  /** How long text may wait for the end of its sentence. */
  delayMs: number;
}

/** A model that writes faster than this is taken to be in the middle of a word. */
const MID_WORD_MS = 300;

/** Some clients send each sentence with no space after it. */
const joined = (text: string, more: string) => text + (/\s/.test(text.slice(-1) + more.charAt(0)) ? more : ` ${more}`);

/** The text of one spoken turn. It arrives in fragments, and is handed on in whole sentences where it can be. */
export class TurnText {
  private readonly sentences = new SentenceBuffer();
  private readonly queue: (Part | { kind: 'fault'; error: ServiceError })[] = [];
  private characters = 0;
  private speed: number | undefined;
  private lastAddedMs = 0;
  private delay: NodeJS.Timeout | undefined;
  private wake: (() => void) | undefined;
  private isRefused = false;
  private hasEnded = false;

  /** A turn whose reader has waited `idleSeconds` for more text ends by itself. */
  constructor(private readonly limits: { maxCharacters: number; idleSeconds: number }) {}

  get isOpen(): boolean {
    return !this.hasEnded;
  }

  /** Whether anything may follow the part that was taken last. */
  get continues(): boolean {
    return !this.hasEnded || this.queue.some((part) => part.kind === 'text' && part.text.trim() !== '');
  }

  add(fragment: string, { speed, delayMs }: FragmentOptions): void {
    // A code point takes at most two UTF-16 units, so no more need be counted.
    if (!this.accepts(Array.from(fragment.slice(0, 2 * this.limits.maxCharacters + 1)).length)) return;
    if (speed !== this.speed) this.release();
    this.speed = speed;
    this.lastAddedMs = performance.now();
    const sentences = this.sentences.push(fragment);
    if (sentences.length > 0) this.pass(sentences.join(''));
    if (delayMs === 0) this.release();
    else if (this.sentences.length > 0) this.delay ??= this.limitDelay(delayMs);
  }

  flush(): void {
    // It counts as a character, so that the queue is bounded.
    if (!this.accepts(1)) return;
    this.release();
    this.put({ kind: 'flush' });
  }

  end(): void {
    this.release();
    this.hasEnded = true;
    this.wake?.();
  }

  /** Has `next` throw after the parts that are queued, and drops all further text. */
  refuse(error: ServiceError): void {
    if (this.isRefused) return;
    this.sentences.flush();
    this.put({ kind: 'fault', error });
    this.isRefused = true;
  }

  /** Drops what has not been said, and all further text. */
  discard(): void {
    this.sentences.flush();
    this.queue.length = 0;
    this.isRefused = true;
  }

  /** Gives nothing once the turn has ended. Passages that are waiting come as one, so that speech can work ahead. */
  async next(signal?: AbortSignal): Promise<Part | undefined> {
    for (;;) {
      signal?.throwIfAborted();
      const part = this.queue.shift();
      if (part?.kind === 'fault') throw part.error;
      if (part?.kind === 'text' && part.text.trim() === '') continue;
      if (part || this.hasEnded) return part;
      await this.change(signal);
    }
  }

  private accepts(characters: number): boolean {
    const { maxCharacters } = this.limits;
    this.characters += characters;
    if (this.characters > maxCharacters) {
      this.refuse(new ServiceError('validation_error', `The turn's text is longer than ${maxCharacters} characters.`));
    }
    return !this.isRefused && !this.hasEnded;
  }

  private limitDelay(delayMs: number): NodeJS.Timeout {
    return setTimeout(() => {
      const held = this.sentences.flush();
      const isMidWord = performance.now() - this.lastAddedMs < MID_WORD_MS;
      const cut = (isMidWord && held.lastIndexOf(' ') + 1) || held.length;
      this.pass(held.slice(0, cut));
      if (cut === held.length) return;
      this.sentences.push(held.slice(cut));
      this.delay = this.limitDelay(delayMs);
    }, delayMs).unref();
  }

  private release(): void {
    this.pass(this.sentences.flush());
  }

  private pass(text: string): void {
    clearTimeout(this.delay);
    this.delay = undefined;
    if (text === '') return;
    const last = this.queue.at(-1);
    if (last?.kind !== 'text' || last.speed !== this.speed) this.put({ kind: 'text', text, speed: this.speed });
    else last.text = joined(last.text, text);
  }

  private put(part: (typeof this.queue)[number]): void {
    this.queue.push(part);
    this.wake?.();
  }

  private async change(signal?: AbortSignal): Promise<void> {
    const { characters } = this;
    let wake: () => void = () => undefined;
    const woken = new Promise<void>((resolve) => (this.wake = wake = resolve));
    const expiry = setTimeout(() => {
      if (this.characters === characters) this.end();
      wake();
    }, this.limits.idleSeconds * 1000).unref();
    signal?.addEventListener('abort', wake);
    await woken;
    signal?.removeEventListener('abort', wake);
    clearTimeout(expiry);
  }
}
