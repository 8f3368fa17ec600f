import type { Ticket } from '../admission/ticket.js';
import { type Encoder, openEncoder, type Sound } from '../audio/encoder.js';
import { SYNTHESIS_RATE } from '../engine/types.js';
import type { ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import type { Connection } from '../server/connection.js';
import { type Delivery, inWrites } from '../server/delivery.js';
import { Playback } from '../speech/playback.js';
import { speak, type SpeechRequest, type SpokenWord } from '../speech/speak.js';
import { speakingLoad } from './load.js';
import { type Part, TurnText } from './turn-text.js';

export interface TurnOptions extends Pick<SpeechRequest, 'voice' | 'model' | 'language'> {
  sound: Sound;
}

/** How one protocol words what a turn gives. */
export interface TurnWording<Message> {
  audio(bytes: Buffer): Message;
  /** Timed from the start of the turn. */
  words?(words: SpokenWord[]): Message | undefined;
  flushed?(): Message;
  /** For clients that give up on a silent socket. */
  stillWorking?(): Message;
  error(error: ServiceError, requestId: string): Message;
}

const STILL_WORKING_MS = 2000;
/** About six seconds of speech. A shorter turn is over before it could hold others up, and counts for less. */
const SUSTAINED_CHARACTERS = 100;

/** One reply, spoken on a socket while its text arrives. It is one request, however many messages carry it. */
export class SpokenTurn<Message> {
  readonly text: TurnText;
  isCancelled = false;
  private readonly requestId = newId('req');
  private readonly playback: Playback;
  private ticket: Ticket | undefined;
  private sentSamples = 0;
  private loadedCharacters = 0;

  constructor(
    private readonly connection: Connection<Message>,
    private readonly wording: TurnWording<Message>,
  ) {
    const { maxTextCharacters, stallSeconds } = connection.services.runtime.settings;
    this.playback = new Playback(connection.playback);
    this.text = new TurnText({ maxCharacters: maxTextCharacters, idleSeconds: stallSeconds });
  }

  /** Stops the speech. What has been sent is charged. */
  cancel(): void {
    this.isCancelled = true;
    this.text.discard();
    this.text.end();
    this.ticket?.close();
  }

  /**
   * Resolves once the text has ended and the charge is durable. A failure, that of `options` too, is sent as an error,
   * and the rest of the text is dropped.
   */
  async run(options: () => Promise<TurnOptions> | TurnOptions): Promise<void> {
    const { connection, text } = this;
    const cancel = this.cancel.bind(this);
    if (!connection.isOpen) return;
    connection.gone.addEventListener('abort', cancel);
    const end = connection.begin(this.requestId);
    try {
      let first = await text.next();
      for (; first?.kind === 'flush'; first = await text.next()) this.reportFlush();
      if (first)
        await connection.admit('tts', async (ticket) => this.sayAll(ticket, await options(), first), this.requestId);
    } catch (thrown) {
      if (!this.isCancelled) connection.post(this.wording.error(connection.explain(thrown), this.requestId));
      text.discard();
      await text.next();
    } finally {
      connection.gone.removeEventListener('abort', cancel);
      end();
    }
  }

  private async sayAll(ticket: Ticket, options: TurnOptions, first: Part): Promise<void> {
    this.ticket = ticket;
    if (this.isCancelled || this.connection.socket.destroyed) return;
    const delivery = this.connection.openDelivery();
    const encoder = openEncoder('pcm', true, options.sound);
    try {
      for (let part: Part | undefined = first; part; part = await this.text.next(ticket.signal)) {
        if (part.kind === 'flush') this.reportFlush();
        else await this.say(part, options, { ticket, encoder, delivery });
      }
      const rest = await encoder.finish();
      if (rest.length > 0) await this.connection.send(this.wording.audio(rest), ticket.signal);
    } catch (thrown) {
      // A cancel, or a client that leaves, is an ordinary end.
      if (!(this.isCancelled as boolean)) throw thrown;
    } finally {
      encoder.close();
      await ticket.bill.settle((await this.deliveredSamples(delivery)) / SYNTHESIS_RATE, { isDelivered: true });
    }
  }

  private async say(
    { text, speed }: Extract<Part, { kind: 'text' }>,
    { voice, model, language }: TurnOptions,
    { ticket, encoder, delivery }: { ticket: Ticket; encoder: Encoder; delivery: Delivery },
  ): Promise<void> {
    const { connection, wording, playback } = this;
    const offset = this.sentSamples / SYNTHESIS_RATE;
    const heartbeat = setInterval(() => {
      if (wording.stillWorking && !connection.isCongested) connection.post(wording.stillWorking());
    }, STILL_WORKING_MS);
    try {
      await this.holdLoad(ticket, { text, voice, model });
      const request = { text, voice, model, language, speed, playback, live: true, continues: this.text.continues };
      const speech = await speak(connection.services.runtime, ticket, request);
      for await (const samples of inWrites(speech)) {
        const words = speech.newWords();
        const timed = words.map((word) => ({ ...word, start: offset + word.start, end: offset + word.end }));
        const times = words.length > 0 ? wording.words?.(timed) : undefined;
        if (times) connection.post(times);
        const bytes = await encoder.write(samples);
        if (bytes.length > 0) await connection.send(wording.audio(bytes), ticket.signal);
        heartbeat.refresh();
        this.sentSamples += samples.length;
        if (bytes.length > 0) delivery.mark(this.sentSamples);
      }
    } finally {
      clearInterval(heartbeat);
    }
  }

  /** Only a socket's first turn can be refused for load: the others belong to a call that is running. */
  private async holdLoad(ticket: Ticket, { text, voice, model }: SpeechRequest): Promise<void> {
    const characters = Math.min(text.length, SUSTAINED_CHARACTERS - this.loadedCharacters);
    if (characters === 0) return;
    const { connection } = this;
    const { organisationId } = ticket.caller;
    const chosen = await connection.services.runtime.voices.choose({ voice, model, organisationId });
    const load = (speakingLoad(await chosen.synthesizer()) * characters) / SUSTAINED_CHARACTERS;
    ticket.holdLoad('speaking', load, !connection.isEstablished);
    connection.isEstablished = true;
    this.loadedCharacters += characters;
  }

  private reportFlush(): void {
    if (this.wording.flushed) this.connection.post(this.wording.flushed());
  }

  /** On a socket that stays open, all that was sent will arrive. */
  private async deliveredSamples(delivery: Delivery): Promise<number> {
    const { gone, services, playback } = this.connection;
    // The audio of other turns may be ahead of this one's.
    const graceSeconds = services.runtime.settings.stallSeconds + playback.bufferedSeconds;
    try {
      gone.throwIfAborted();
      await delivery.arrival(this.sentSamples, graceSeconds, gone);
      return this.sentSamples;
    } catch {
      return delivery.cut();
    } finally {
      delivery.close();
    }
  }
}
