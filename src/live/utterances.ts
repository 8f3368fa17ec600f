import { LONGEST_CHUNK_SECONDS, planChunks } from '../audio/chunks.js';
import { framePowers } from '../audio/pcm.js';
import { RECOGNITION_RATE } from '../engine/types.js';
import type { ServiceError } from '../errors.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Word } from '../transcription/types.js';
import { notBeforeSpeech } from '../transcription/words.js';
import { Ear, type EarOptions } from './ear.js';
import { CONTEXT_SECONDS, Endpointer, GLANCE_SECONDS } from './endpointer.js';
import type { Meter } from './meter.js';
import { PartialPacer } from './partial-pacer.js';
import { Tape } from './tape.js';

export interface HearingOptions extends EarOptions {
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

/** With the space before the first word, which sets them off from earlier ones. */
export const spacedTextOf = (words: readonly Word[]): string => words.map(({ text }) => text).join('');

/** Cuts a stream of audio into utterances, and reports each with its words. Make one call at a time. */
export class Utterances {
  private readonly tape = new Tape();
  private readonly endpointer: Endpointer;
  private readonly ear: Ear;
  private readonly partials = new PartialPacer();
  private current: Utterance | undefined;
  /** While someone speaks: where the audio that is yet to be transcribed begins. */
  private speechFrom: number | undefined;
  private speechStart = 0;
  private heardUntil = 0;
  private hasSpeechSinceCommit = false;

  constructor(
    private readonly parts: Parts,
    public options: HearingOptions,
    private readonly events: UtteranceEvents,
  ) {
    this.endpointer = new Endpointer(options.silenceSeconds);
    this.ear = new Ear(this.tape, parts, () => this.options);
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
    this.offerPartial();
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
    this.partials.stop();
  }

  /** A start of speech interrupts an agent, so one that a glance shows must also show in a full view. */
  private async look(seenUntil: number): Promise<void> {
    const { tape, ear, endpointer } = this;
    const isSilent = this.speechFrom === undefined;
    let spans = await ear.speechIn(tape.slice(seenUntil - (isSilent ? GLANCE_SECONDS : CONTEXT_SECONDS), tape.end));
    if (isSilent && spans.some((span) => endpointer.isNew(span))) {
      spans = await ear.speechIn(tape.latest(FULL_VIEW_SECONDS));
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
    this.partials.skipTo(at);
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
    const { signal } = (await this.parts.meter()).ticket;
    try {
      const heard = await this.ear.transcribe({ start: from, end: to }, to - from);
      if (!heard) return;
      utterance.words = [...utterance.words, ...notBeforeSpeech(heard.words, [{ start: this.speechStart, end: to }])];
      utterance.language = heard.language;
    } catch (thrown) {
      signal.throwIfAborted();
      utterance.failure = this.parts.explain(thrown);
    }
  }

  private async hearUnnoticed(): Promise<void> {
    const { start, end } = this.tape;
    const from = Math.max(start, this.heardUntil, end - LONGEST_CHUNK_SECONDS);
    if (end - from < LEAD_SECONDS / 2) return;
    const heard = await this.ear.transcribe({ start: from, end }, 0);
    const first = heard?.words[0];
    if (!first) return;
    await this.startSpeech(first.start, from);
    if (this.current) Object.assign(this.current, heard, { end });
  }

  /** It runs beside the calls that follow. */
  private offerPartial(): void {
    const { current, speechFrom: start, events, ear, tape } = this;
    if (!events.partial || !current || current.failure || start === undefined || !ear.canGuess) return;
    this.partials.offer(tape.end, async (signal) => {
      const words = await ear.guess({ start, end: Math.min(tape.end, start + LONGEST_CHUNK_SECONDS) }, signal);
      if (!signal.aborted && words.length > 0) events.partial?.([...current.words, ...words]);
    });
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
