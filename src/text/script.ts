import { quote } from '../errors.js';
import { sumOf } from '../numbers.js';
import { BREAK, takeBreaks } from './breaks.js';
import { cleanForms, cleanMarks, PRIVATE_USE } from './clean.js';
import { spellOutEnglish } from './english/index.js';
import { withMarksInWords } from './english/marks.js';
import { InvalidTextError } from './errors.js';
import { withoutHtml, withoutMarkdown } from './markup.js';
import type { Phonemizer } from './phonemizer.js';
import { type Piece, piecesOf } from './pieces.js';
import { pronounce, type Pronouncer } from './pronounce.js';
import { type Pronunciation, Pronunciations } from './pronunciations.js';
import { sentencesOf } from './sentences.js';
import { accentOf, type Speaker } from './sounds/accent.js';
import { asEspeakWrites } from './sounds/ipa.js';
import { withoutTex } from './tex.js';
import { Traced } from './traced.js';
import { estimatePhonemes, WordFinder, type WrittenWord } from './words.js';
import { spellOut } from './world/index.js';
import { requireSpeakable } from './writing-system.js';

export { InvalidTextError, UnspeakableTextError } from './errors.js';
export { Phonemizer } from './phonemizer.js';
export type { Pronunciation } from './pronunciations.js';

export interface ReadOptions extends Speaker {
  phonemizer: Phonemizer;
  maxPhonemes: number;
  pronunciations?: readonly Pronunciation[] | undefined;
  signal?: AbortSignal;
}

/** What a voice says in one go. A line with no phonemes is a break, which takes the place of the pause before it. */
export interface Line {
  phonemes: string;
  words: WrittenWord[];
  /** The silence to put after it when more follows, at normal speed. */
  pauseSeconds: number;
}

const PAUSE_SECONDS = { word: 0.06, clause: 0.18, sentence: 0.35, paragraph: 0.6 };
/** Kokoro hurries through longer pieces, and first audio waits for the plan of a whole one. */
const COMFORTABLE_PHONEMES = 280;
/** So that first audio does not wait for the phonemes of a whole text that has no full stop. */
const CHARACTERS_AT_ONCE = 1500;

/** A text made ready for a voice. Making one checks the whole text, and its lines are worked out as they are asked for. */
export class Script {
  readonly estimatedPhonemes: number;
  /** Of all its breaks. */
  readonly silentSeconds: number;
  readonly #text: Traced;
  readonly #breaks: Map<number, number>;
  readonly #finder: WordFinder;
  readonly #pronouncer: Pronouncer;
  readonly #maxPhonemes: number;

  constructor(source: string, options: ReadOptions) {
    const { language, phonemizer, signal } = options;
    const pronunciations = new Pronunciations(options.pronunciations);
    this.#pronouncer = { language, phonemizer, signal, pronunciations, accent: accentOf(options) };
    this.#checkIpa();
    const { text: marked, breaks } = takeBreaks(Traced.source(source.replace(PRIVATE_USE, ' ')));
    const { text, ipaLength } = pronunciations.applyTo(cleanForms(withoutHtml(marked)));
    const plain = withoutTex(text);
    this.#text = requireSpeakable(
      cleanMarks(withoutMarkdown(/^en\b/.test(language) ? withMarksInWords(plain) : plain)),
      language,
      this.#pronouncer.accent.characters !== undefined,
    );
    this.#breaks = breaks;
    this.#finder = new WordFinder(source);
    this.#maxPhonemes = options.maxPhonemes;
    this.estimatedPhonemes = estimatePhonemes(this.#text.text) + ipaLength;
    this.silentSeconds = sumOf([...breaks.values()]);
  }

  async *lines(): AsyncGenerator<Line> {
    for (const { text: sentence, endsParagraph } of sentencesOf(this.#text, this.#pronouncer.language)) {
      const lastPause = PAUSE_SECONDS[endsParagraph ? 'paragraph' : 'sentence'];
      let start = 0;
      for (const part of sentence.split(new RegExp(BREAK, 'g'))) {
        const end = start + part.text.length;
        const goesOn = /[\p{L}\d]/u.test(sentence.text.slice(end));
        for await (const piece of this.#piecesOf(part.trim(), goesOn ? ',' : '.')) {
          const pauseSeconds = piece.end === 'sentence' ? lastPause : PAUSE_SECONDS[piece.end];
          yield { phonemes: piece.text.text, words: this.#finder.wordsOf(piece.text), pauseSeconds };
        }
        if (end < sentence.text.length) {
          yield { phonemes: '', words: [], pauseSeconds: this.#breaks.get(sentence.span(end, end + 1).from) ?? 0 };
        }
        start = end + 1;
      }
    }
  }

  async *#piecesOf(sentence: Traced, closing: string): AsyncGenerator<Piece> {
    const { language } = this.#pronouncer;
    const spelledOut = /^en\b/.test(language) ? spellOutEnglish(sentence, language) : spellOut(sentence, language);
    const comfortable = Math.min(COMFORTABLE_PHONEMES, this.#maxPhonemes);
    for (const part of piecesOf(spelledOut, CHARACTERS_AT_ONCE, CHARACTERS_AT_ONCE)) {
      const phonemes = await pronounce(part.text, part.end === 'sentence' ? closing : '', this.#pronouncer);
      if (phonemes.text === '') continue;
      for (const { text, end } of piecesOf(phonemes, comfortable, this.#maxPhonemes)) {
        yield { text, end: end === 'sentence' ? part.end : end };
      }
    }
  }

  #checkIpa(): void {
    const { pronunciations, accent } = this.#pronouncer;
    for (const { text, ipa } of pronunciations.transcribed) {
      try {
        if (!/[^ ˈˌː]/.test(accent.symbolsOf(asEspeakWrites(ipa)))) throw new Error('It holds no sound.');
      } catch (cause) {
        throw new InvalidTextError(`The IPA for ${quote(text)} cannot be used. ${(cause as Error).message}`);
      }
    }
  }
}

/** What a voice is to say for a text, a sentence at a time. */
export async function* readAloud(text: string, options: ReadOptions): AsyncGenerator<Line> {
  yield* new Script(text, options).lines();
}

/** Starts a child and compiles the common patterns now, so that the first request need not wait for either. */
export async function warmUp(phonemizer: Phonemizer): Promise<void> {
  const text = 'Dr. Lee read 2 kg/day on Jan 5 at 9:30, per NASA: $4 — see a.io.';
  // A pattern is compiled apart for text with and without wide characters.
  for (const sample of [text, text.replace('—', 'or')]) {
    await readAloud(sample, { phonemizer, language: 'en-US', maxPhonemes: COMFORTABLE_PHONEMES }).next();
  }
}
