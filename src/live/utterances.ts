import { LONGEST_CHUNK_SECONDS, planChunks } from '../audio/chunks.js';
import { framePowers } from '../audio/pcm.js';
import type { Span } from '../audio/spans.js';
import { type JobOptions, RECOGNITION_RATE } from '../engine/types.js';
import type { ServiceError } from '../errors.js';
import type { Manifest } from '../models/manifest.js';
import type { Runtime } from '../runtime/runtime.js';
import { findSpeech } from '../speakers/speech.js';
import { hear } from '../transcription/hear.js';
import type { Word } from '../transcription/types.js';
import { notBeforeSpeech } from '../transcription/words.js';
import { CONTEXT_SECONDS, Endpointer, GLANCE_SECONDS } from './endpointer.js';
import type { Meter } from './meter.js';
import { SteadyLanguage } from './steady-language.js';
import { Tape } from './tape.js';

export interface HearingOptions {
  model: Manifest;
  language?: string;
  prompt?: string;
  vocabulary?: string[];
  /** The silence after which speech is transcribed. */
  silenceSeconds: number;
  /** Whether that silence ends the utterance. If not, only a commit does. */
  endsAtPause: boolean;
}

/** All times are seconds from the start of the stream. */
export interface Heard {
  words: Word[];
  /** `und` if there were no words to tell it by. */
  language: string;
  start: number;
  end: number;
}

/** For each utterance, in order: `started`, any number of `partial`, `stopped`, and then `heard` or `failed`. */
export interface UtteranceEvents {
  started?(at: number): void;
  /** All the words so far, which may yet change. */
  partial?(words: Word[]): void;
  stopped?(at: number): void;
  heard(heard: Heard): void;
  failed(error: ServiceError): void;
}

interface Parts {
  runtime: Runtime;
  meter: () => Promise<Meter>;
  explain: (thrown: unknown) => ServiceError;
}

interface Utterance extends Heard {
  failure?: ServiceError;
}

/** The most that a recogniser takes, and a frame more, from which `planChunks` cuts. */
const CUTTABLE_SECONDS = LONGEST_CHUNK_SECONDS + 0.04;
/** What the segmenter was trained on. In less, music and noise often pass for speech. */
const FULL_VIEW_SECONDS = 10;
/** The silence that is heard round speech, since the segmenter misses soft edges. */
const LEAD_SECONDS = 0.4;
const TAIL_SECONDS = 0.4;
/** The next speech may have begun this long before the segmenter shows it. */
const ONSET_SECONDS = 0.1;
const PARTIAL_STEP_SECONDS = 0.45;
/** After a partial result, the next waits this many times as long as it took. So they thin out under load. */
const PARTIAL_REST = 4;
/** One pass of one model makes words of any speech. Those of a language that it lacks are less sure than this. */
const PARTIAL_CONFIDENCE = 0.7;

/** With the space before the first word, which sets them off from earlier ones. */
export const spacedTextOf = (words: readonly Word[]): string => words.map(({ text }) => text).join('');

/** Cuts a stream of audio into utterances and transcribes them. Make one call at a time. */
export class Utterances {
  private readonly tape = new Tape();
  private readonly endpointer: Endpointer;
  private readonly language = new SteadyLanguage();
  private current: Utterance | undefined;
  /** While someone speaks: where the audio that is yet to be transcribed begins. */
  private speechFrom: number | undefined;
  private speechStart = 0;
  private heardUntil = 0;
  private hasSpeechSinceCommit = false;
  private partial: AbortController | undefined;
  private nextPartial = { atMs: 0, atSeconds: 0 };

  constructor(
    private readonly parts: Parts,
    public options: HearingOptions,
    private readonly events: UtteranceEvents,
  ) {
    this.endpointer = new Endpointer(options.silenceSeconds);
  }

  /** Takes more audio, and gives how many seconds may gather before it is worth calling again. */
  async add(samples: Float32Array): Promise<number> {
    const { tape, endpointer } = this;
    endpointer.silenceSeconds = this.options.silenceSeconds;
    const step = (FULL_VIEW_SECONDS - CONTEXT_SECONDS) * RECOGNITION_RATE;
    for (let start = 0; start < samples.length; start += step) {
      const seenUntil = tape.end;
      tape.append(samples.subarray(start, start + step));
      await this.look(seenUntil);
      const wanted = this.speechFrom ?? Math.max(this.heardUntil, tape.end - LONGEST_CHUNK_SECONDS);
      tape.forgetBefore(Math.min(wanted, tape.end - FULL_VIEW_SECONDS));
    }
    await this.startPartial();
    return endpointer.nextLook(tape.end) - tape.end;
  }

  /** The audio has stopped coming, which is as good as a silence. */
  async pause(): Promise<void> {
    const { end } = this.tape;
    if (this.speechFrom === undefined) return;
    this.endpointer.restart(end);
    await this.endSpeech(end, end);
  }

  /** Ends the utterance here. If the segmenter found none, the client's word is taken that there may be one. */
  async commit(): Promise<void> {
    await this.pause();
    if (!this.hasSpeechSinceCommit) await this.hearUnnoticed();
    this.hasSpeechSinceCommit = false;
    this.stop();
    this.report();
    this.forget();
  }

  /** Drops the audio and the words that have not been reported. */
  forget(): void {
    this.stopPartial();
    this.current = this.speechFrom = undefined;
    this.heardUntil = this.tape.end;
    this.endpointer.restart(this.tape.end);
  }

  /** For a stream that has been quiet for long. Words that wait for a commit are kept. */
  async rest(): Promise<void> {
    await this.pause();
    this.tape.forgetAll();
  }

  stopPartial(): void {
    this.partial?.abort();
    this.partial = undefined;
  }

  /** The speech in samples that end where the tape does. */
  private async speechIn(samples: Float32Array): Promise<Span[]> {
    const from = this.tape.end - samples.length / RECOGNITION_RATE;
    const segmenter = await this.parts.runtime.analyzer('segment');
    // As urgent as a stream that is about to run dry, and so behind first audio and final results.
    const spans = await findSpeech(segmenter, samples, await this.job({ urgency: 'live', bufferedSeconds: 1 }));
    return spans.map(({ start, end }) => ({ start: from + start, end: from + end }));
  }

  /** A start of speech interrupts an agent, so one that a glance shows must also show in a full view. */
  private async look(seenUntil: number): Promise<void> {
    const { tape, endpointer } = this;
    const isSilent = this.speechFrom === undefined;
    let spans = await this.speechIn(tape.slice(seenUntil - (isSilent ? GLANCE_SECONDS : CONTEXT_SECONDS), tape.end));
    if (isSilent && spans.some((span) => endpointer.isNew(span))) {
      spans = await this.speechIn(tape.latest(FULL_VIEW_SECONDS));
    }
    for (const { kind, at } of endpointer.observe(spans, tape.end)) {
      if (kind === 'start') await this.startSpeech(at, Math.max(at - LEAD_SECONDS, this.heardUntil));
      else await this.endSpeech(at, at + Math.min(TAIL_SECONDS, endpointer.silenceSeconds - ONSET_SECONDS));
    }
    await this.cutEndless(tape.end);
  }

  private async startSpeech(at: number, from: number): Promise<void> {
    this.speechFrom = Math.max(from, this.tape.start);
    this.speechStart = at;
    this.hasSpeechSinceCommit = true;
    this.nextPartial.atSeconds = at + PARTIAL_STEP_SECONDS;
    if (this.current) return;
    const utterance: Utterance = { words: [], language: 'und', start: at, end: at };
    this.current = utterance;
    this.events.started?.(at);
    const meter = await this.parts.meter();
    await meter.countUtterance().catch((thrown: unknown) => (utterance.failure = this.parts.explain(thrown)));
  }

  /** The speech ended `at`, and its audio is heard up to `to`. */
  private async endSpeech(at: number, to: number): Promise<void> {
    await this.cutEndless(to);
    const { current, speechFrom: from } = this;
    if (!current || from === undefined) return;
    this.stopPartial();
    this.speechFrom = undefined;
    this.heardUntil = Math.min(to, at + ONSET_SECONDS);
    current.end = Math.max(at, current.start);
    if (this.options.endsAtPause) this.stop();
    await this.transcribe(current, from, Math.min(to, from + LONGEST_CHUNK_SECONDS));
    if (this.options.endsAtPause) this.report();
    else if (!current.failure) this.events.partial?.(current.words);
  }

  /** Speech that outgrows the recogniser is cut in its best pause, as an upload is. */
  private async cutEndless(to: number): Promise<void> {
    while (this.speechFrom !== undefined && to - this.speechFrom > CUTTABLE_SECONDS) {
      const samples = this.tape.slice(this.speechFrom, to);
      const [first] = planChunks({ samples, framePowers: framePowers(samples) });
      const cut = this.speechFrom + (first?.end ?? samples.length) / RECOGNITION_RATE;
      await this.endSpeech(cut, cut);
      await this.startSpeech(cut, cut);
    }
  }

  private async transcribe(utterance: Utterance, from: number, to: number): Promise<void> {
    if (utterance.failure || to <= from) return;
    const job = await this.job({ urgency: 'live' });
    try {
      const heard = await this.hear(from, to, job);
      utterance.words = [...utterance.words, ...notBeforeSpeech(heard.words, [{ start: this.speechStart, end: to }])];
      if (heard.words.length > 0) utterance.language = this.languageOf(heard, to - from);
    } catch (thrown) {
      job.signal?.throwIfAborted();
      utterance.failure = this.parts.explain(thrown);
    }
  }

  private async hearUnnoticed(): Promise<void> {
    const { start, end } = this.tape;
    const from = Math.max(start, this.heardUntil, end - LONGEST_CHUNK_SECONDS);
    if (end - from < LEAD_SECONDS / 2) return;
    const heard = await this.hear(from, end, await this.job({ urgency: 'live' }));
    const [first] = heard.words;
    if (!first) return;
    await this.startSpeech(first.start, from);
    if (this.current) Object.assign(this.current, { words: heard.words, language: this.languageOf(heard, 0), end });
  }

  /** It runs beside the calls that follow, on cores that nothing more urgent wants. */
  private async startPartial(): Promise<void> {
    const { current, speechFrom: from, events, nextPartial } = this;
    const to = this.tape.end;
    if (!events.partial || !current || current.failure || from === undefined || this.partial) return;
    if (to < nextPartial.atSeconds || performance.now() < nextPartial.atMs) return;
    if (this.isBeyondModel) return;

    const partial = (this.partial = new AbortController());
    const startedAtMs = performance.now();
    const job = { ...(await this.job({ urgency: 'bulk' })), signal: partial.signal };
    void this.hear(from, Math.min(to, from + LONGEST_CHUNK_SECONDS), job, { quick: true })
      .then(({ words, confidence }) => {
        if (partial.signal.aborted || words.length === 0 || confidence < PARTIAL_CONFIDENCE) return;
        events.partial?.([...current.words, ...words]);
      })
      // The final result reports a failure that lasts.
      .catch(() => undefined)
      .finally(() => {
        if (partial.signal.aborted) return;
        const nowMs = performance.now();
        this.partial = undefined;
        this.nextPartial = { atMs: nowMs + PARTIAL_REST * (nowMs - startedAtMs), atSeconds: to + PARTIAL_STEP_SECONDS };
      });
  }

  /** Whether the session has turned out to be in a language that only a second model can write. */
  private get isBeyondModel(): boolean {
    const { model, language } = this.options;
    const { current } = this.language;
    return language === undefined && current !== undefined && !model.languages.includes(current);
  }

  private async hear(from: number, to: number, job: JobOptions, { quick = false } = {}) {
    const { model, language, prompt, vocabulary } = this.options;
    const request = { model, language, prompt, vocabulary, job, quick, expected: this.language.current };
    const heard = await hear(this.parts.runtime, this.tape.slice(from, to), request);
    const inStream = (seconds: number) => Math.min(from + seconds, to);
    const words = heard.words.map((word) => ({ ...word, start: inStream(word.start), end: inStream(word.end) }));
    return { ...heard, words };
  }

  private languageOf(heard: { text: string; language: string }, seconds: number): string {
    return this.options.language === undefined ? this.language.settle(heard, seconds) : heard.language;
  }

  private async job(options: JobOptions): Promise<JobOptions> {
    const { signal, caller } = (await this.parts.meter()).ticket;
    return { ...options, signal, owner: caller.keyId };
  }

  private stop(): void {
    if (this.current) this.events.stopped?.(this.current.end);
  }

  private report(): void {
    const { current } = this;
    this.current = undefined;
    if (current?.failure) this.events.failed(current.failure);
    else if (current) this.events.heard(current);
  }
}
