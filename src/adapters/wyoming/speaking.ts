import { z } from 'zod';
import { SYNTHESIS_RATE } from '../../engine/types.js';
import { quote, ServiceError } from '../../errors.js';
import { SpokenTurn } from '../../live/spoken-turn.js';
import type { Connection } from '../../server/connection.js';
import { optional, parseFields } from '../fields.js';
import { errorEvent, type WyomingEvent } from './events.js';
import { readyVoices } from './info.js';

const FORMAT = { rate: SYNTHESIS_RATE, width: 2, channels: 1 };
/** How long a language model's text may wait for the end of its sentence. */
const DELAY_MS = 3000;

const textSchema = z.object({ text: z.string() });
const startSchema = z.object({
  voice: optional(
    z.object({ name: optional(z.string()), language: optional(z.string()), speaker: optional(z.string()) }),
  ),
});

/** The speech of one Wyoming connection, a turn at a time. */
export class Speaking {
  private stream: { turn: SpokenTurn<WyomingEvent>; finished: Promise<void>; opening: object } | undefined;

  constructor(private readonly connection: Connection<WyomingEvent>) {}

  async synthesize(data: object): Promise<void> {
    // A stream's client sends its whole text once more, for servers that cannot stream.
    if (this.stream) return;
    const { turn, finished } = this.begin(data);
    this.feed(turn, data, 0);
    turn.text.end();
    await finished;
  }

  async start(data: object): Promise<void> {
    await this.stop();
    this.stream = this.begin(data);
  }

  async add(data: object): Promise<void> {
    if (!this.stream) throw new ServiceError('validation_error', 'Send synthesize-start before synthesize-chunk.');
    // A language model that pauses for long, to call a tool, outlasts its turn.
    if (!this.stream.turn.text.isOpen) {
      await this.stream.finished;
      this.stream = this.begin(this.stream.opening);
    }
    this.feed(this.stream.turn, data, DELAY_MS);
  }

  async stop(): Promise<void> {
    if (!this.stream) return;
    this.stream.turn.text.end();
    await this.stream.finished;
    this.stream = undefined;
    this.connection.post({ type: 'synthesize-stopped' });
  }

  /** A fault is the turn's, so that the event which the client waits for still follows. */
  private feed({ text }: SpokenTurn<WyomingEvent>, data: object, delayMs: number): void {
    try {
      text.add(parseFields(textSchema, data).text, { delayMs });
    } catch (thrown) {
      text.refuse(this.connection.explain(thrown));
    }
  }

  private begin(data: object) {
    const { connection } = this;
    let hasStarted = false;
    const turn = new SpokenTurn(connection, {
      audio(payload) {
        if (!hasStarted) connection.post({ type: 'audio-start', data: FORMAT });
        hasStarted = true;
        return { type: 'audio-chunk', data: FORMAT, payload };
      },
      error: errorEvent,
    });
    const run = async () => {
      await turn.run(async () => ({ voice: await this.choose(data), sound: {} }));
      if (!hasStarted) connection.post({ type: 'audio-start', data: FORMAT });
      connection.post({ type: 'audio-stop' });
    };
    return { turn, finished: run(), opening: data };
  }

  /** The named voice, or else the first of the language. */
  private async choose(data: object) {
    const { name, speaker, language } = parseFields(startSchema, data).voice ?? {};
    if (name !== undefined) return speaker === undefined ? name : `${name}@${speaker}`;
    const voices = await readyVoices(this.connection.services.runtime, this.connection.caller);
    const tag = (language ?? 'en-US').replace('_', '-').toLowerCase();
    const primary = (other: string) => other.split('-')[0];
    const voice =
      voices.find((candidate) => candidate.language.toLowerCase() === tag) ??
      voices.find((candidate) => primary(candidate.language) === primary(tag));
    if (voice) return voice.id;
    throw new ServiceError('validation_error', `No voice speaks ${quote(tag)}.`);
  }
}
