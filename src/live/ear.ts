import { shifted, type Span } from '../audio/spans.js';
import { type JobOptions, RECOGNITION_RATE } from '../engine/types.js';
import type { Manifest } from '../models/manifest.js';
import type { Runtime } from '../runtime/runtime.js';
import { findSpeech } from '../speakers/speech.js';
import { hear } from '../transcription/hear.js';
import type { Hints, Word } from '../transcription/types.js';
import type { Meter } from './meter.js';
import { SteadyLanguage } from './steady-language.js';
import type { Tape } from './tape.js';

export interface EarOptions extends Hints {
  model: Manifest;
}

/** One pass of one model makes words of any speech. Those of a language that it lacks are less sure than this. */
const GUESS_CONFIDENCE = 0.7;

/** Runs the models on parts of a tape, and keeps track of its language. All times are the tape's. */
export class Ear {
  private readonly language = new SteadyLanguage();

  constructor(
    private readonly tape: Tape,
    private readonly parts: { runtime: Runtime; meter: () => Promise<Meter> },
    private readonly options: () => EarOptions,
  ) {}

  /** Not once the stream has turned out to be in a language that only a second model can write. */
  get canGuess(): boolean {
    const { model, language } = this.options();
    const { current } = this.language;
    return language !== undefined || current === undefined || model.languages.includes(current);
  }

  /** The speech in samples that end where the tape does. */
  async speechIn(samples: Float32Array): Promise<Span[]> {
    const from = this.tape.end - samples.length / RECOGNITION_RATE;
    const segmenter = await this.parts.runtime.analyzer('segment');
    // As urgent as a stream that is about to run dry, and so behind first audio and final results.
    const spans = await findSpeech(segmenter, samples, await this.job({ urgency: 'live', bufferedSeconds: 1 }));
    return spans.map((span) => shifted(span, from));
  }

  /** Gives nothing if there are no words. `weight` is for how many seconds it counts towards the stream's language. */
  async transcribe(span: Span, weight: number): Promise<{ words: Word[]; language: string } | undefined> {
    const heard = await this.hear(span, { urgency: 'live' });
    if (heard.words.length === 0) return undefined;
    const isHinted = this.options().language !== undefined;
    return { words: heard.words, language: isHinted ? heard.language : this.language.settle(heard, weight) };
  }

  /** For a result that will be replaced. It runs on cores that nothing more urgent wants, and gives no unsure words. */
  async guess(span: Span, signal: AbortSignal): Promise<Word[]> {
    const { words, confidence } = await this.hear(span, { urgency: 'bulk', signal }, true);
    return confidence < GUESS_CONFIDENCE ? [] : words;
  }

  private async hear({ start, end }: Span, wanted: JobOptions, quick = false) {
    const samples = this.tape.slice(start, end);
    const { model, language, prompt, vocabulary } = this.options();
    const request = { model, language, prompt, vocabulary, quick, expected: this.language.current };
    const heard = await hear(this.parts.runtime, samples, { ...request, job: await this.job(wanted) });
    const inStream = (seconds: number) => Math.min(start + seconds, end);
    const words = heard.words.map((word) => ({ ...word, start: inStream(word.start), end: inStream(word.end) }));
    return { ...heard, words };
  }

  private async job(options: JobOptions): Promise<JobOptions> {
    const { signal, caller } = (await this.parts.meter()).ticket;
    return { signal, ...options, owner: caller.keyId };
  }
}
