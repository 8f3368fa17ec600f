import { isDeepStrictEqual } from 'node:util';
import { bytesPerSecond, openPcmDecoder, type PcmDecoder, type PcmFormat } from '../audio/pcm.js';
import type { ServiceError } from '../errors.js';
import type { Connection } from '../server/connection.js';
import { IDLE_STEP_SECONDS } from './endpointer.js';
import { Meter } from './meter.js';
import { type HearingOptions, type UtteranceEvents, Utterances } from './utterances.js';

export interface ListeningOptions extends HearingOptions {
  format: PcmFormat;
}

/** With this much audio waiting, no more is read. */
const MAX_WAITING_SECONDS = 8;
/** Longer than a hiccup of the network. */
const QUIET_MS = 2000;

/**
 * Transcribes the audio of a socket as it arrives, and charges for it. It holds a ticket only while audio comes.
 * Wait for each call before the next. None rejects: a failure is an event.
 */
export class LiveTranscription<Message> {
  private readonly utterances: Utterances;
  private meter: Promise<Meter> | undefined;
  private decoder: PcmDecoder | undefined;
  private waiting: Buffer[] = [];
  private waitingSeconds = 0;
  private dueSeconds = IDLE_STEP_SECONDS;
  private isQueued = false;
  private isOver = false;
  /** Work on the audio takes turns here, beside the reading of more. */
  private steps = Promise.resolve();
  private timers: NodeJS.Timeout[] = [];
  private quietSinceMs: number | undefined;
  private readonly stop = () => {
    this.isOver = true;
    for (const timer of this.timers) clearTimeout(timer);
    this.utterances.stopPartial();
    this.decoder?.close();
    this.connection.gone.removeEventListener('abort', this.stop);
  };

  /** `onLost` hears why listening cannot go on, such as a lack of funds. `requestId` names the first ticket. */
  constructor(
    private readonly connection: Connection<Message>,
    private options: ListeningOptions,
    events: UtteranceEvents,
    private readonly onLost: (error: ServiceError) => void,
    private requestId?: string,
  ) {
    const { runtime } = connection.services;
    const parts = { runtime, meter: () => this.metered(), explain: (thrown: unknown) => connection.explain(thrown) };
    this.utterances = new Utterances(parts, options, events);
    connection.gone.addEventListener('abort', this.stop);
  }

  /** Waits while too much audio is ahead of the engine, which holds back a sender that is faster than it. */
  async push(bytes: Buffer): Promise<void> {
    const rate = bytesPerSecond(this.options.format);
    for (let start = 0; start < bytes.length && !this.isOver; start += rate) {
      const piece = bytes.subarray(start, start + rate);
      // A sender that is being held back is not quiet.
      this.quietSinceMs = undefined;
      await this.guard(async () => (await this.metered()).add(piece.length / rate));
      this.waiting.push(piece);
      this.waitingSeconds += piece.length / rate;
      this.hearIfDue();
      while (this.waitingSeconds >= MAX_WAITING_SECONDS && !(this.isOver as boolean)) await this.steps;
      this.watchForQuiet();
    }
  }

  /** The audio so far is heard, and charged, as it was set before. */
  configure(options: ListeningOptions): Promise<void> {
    return this.step(async () => {
      if (options.model !== this.options.model) {
        await this.utterances.pause();
        await this.release();
      }
      if (!isDeepStrictEqual(options.format, this.options.format)) {
        this.decoder?.close();
        this.decoder = undefined;
      }
      this.options = this.utterances.options = options;
    });
  }

  /** Ends the utterance here, and resolves once it has been reported. */
  commit(): Promise<void> {
    return this.step(() => this.utterances.commit());
  }

  /** Drops what has not been reported. It is charged all the same. */
  clear(): Promise<void> {
    return this.step(() => {
      this.utterances.forget();
    });
  }

  /** Reports what is left, and resolves once the last charge is durable. */
  async finish(): Promise<void> {
    await this.commit();
    await this.hangUp();
  }

  /** The same, but it only ends speech that has begun: the end of a call is no sign that anything was said. */
  async hangUp(): Promise<void> {
    await this.step(async () => {
      await this.utterances.pause();
      await this.release();
    });
    this.stop();
  }

  private hearIfDue(): void {
    if (this.isQueued || this.waitingSeconds < this.dueSeconds) return;
    this.isQueued = true;
    void this.step(() => {
      this.isQueued = false;
      this.hearIfDue();
    });
  }

  /** Runs `work` in its turn, after the audio that is waiting by then has been heard. */
  private step(work: () => Promise<void> | void): Promise<void> {
    const step = async () => {
      await this.hearWaiting();
      await work();
    };
    return (this.steps = this.steps.then(() => this.guard(step)));
  }

  private async hearWaiting(): Promise<void> {
    if (this.waiting.length === 0) return;
    const bytes = Buffer.concat(this.waiting);
    this.waiting = [];
    this.waitingSeconds = 0;
    this.decoder ??= openPcmDecoder(this.options.format);
    this.dueSeconds = await this.utterances.add(await this.decoder.write(bytes));
  }

  private async guard(work: () => Promise<void>): Promise<void> {
    if (this.isOver) return;
    try {
      await work();
    } catch (thrown) {
      if (this.isOver as boolean) return;
      this.stop();
      await this.release().catch(() => undefined);
      this.onLost(this.connection.explain(thrown));
    }
  }

  /** When audio stops coming, what there is gets heard and charged, and later the ticket goes back. */
  private watchForQuiet(): void {
    if (this.isOver) return;
    this.quietSinceMs = performance.now();
    for (const timer of this.timers) timer.refresh();
    if (this.timers.length > 0) return;
    const after = (quietMs: number, work: () => Promise<void>) =>
      setTimeout(() => {
        const { quietSinceMs } = this;
        if (quietSinceMs === undefined) return;
        void this.step(() => (quietSinceMs === this.quietSinceMs ? work() : undefined));
      }, quietMs);
    const { stallSeconds } = this.connection.services.runtime.settings;
    this.timers = [
      after(QUIET_MS, async () => {
        await this.utterances.pause();
        await (await this.meter)?.settle();
      }),
      after(Math.max(stallSeconds * 1000, 2 * QUIET_MS), async () => {
        await this.utterances.rest();
        await this.release();
      }),
    ];
  }

  private metered(): Promise<Meter> {
    if (this.isOver) return Promise.reject(new DOMException('Listening is over.', 'AbortError'));
    this.meter ??= Meter.open(this.connection, this.options.model, this.requestId);
    this.requestId = undefined;
    return this.meter;
  }

  private async release(): Promise<void> {
    const { meter } = this;
    this.meter = undefined;
    await (await meter)?.close();
  }
}
