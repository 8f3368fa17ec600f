import { z } from 'zod';
import { ServiceError } from '../../errors.js';
import { SpokenTurn, type TurnWording } from '../../live/spoken-turn.js';
import type { Connection } from '../../server/connection.js';
import { parseFrame } from '../../server/websocket.js';
import { flag, optional, parseFields } from '../fields.js';
import { socketRoute } from '../route.js';
import { CARTESIA, describeError } from './dialect.js';
import { generationSchema, optionsOf, Replies, speedOf } from './generation.js';

const MAX_CONTEXTS = 16;
/** A context that has failed stays open, doing nothing, until its closing message. */
const MAX_CONTEXTS_WITH_FAILED = 256;
const USUAL_DELAY_MS = 3000;

/** What must be known of a message even if the rest of it is wrong. */
const addressSchema = z.object({
  context_id: optional(z.string().max(256)),
  continue: optional(flag),
  cancel: optional(flag),
});

const openingSchema = generationSchema.extend({
  transcript: optional(z.string()),
  flush: optional(flag),
  add_timestamps: optional(flag),
  max_buffer_delay_ms: optional(z.number().min(0).max(5000)),
});

type Opening = z.infer<typeof openingSchema>;

/** A context keeps the voice, model, language and format that it was opened with. */
const followingSchema = openingSchema.partial({ voice: true, output_format: true });

const wordError = (replies: Replies, error: ServiceError, requestId: string) =>
  replies.reply('error', describeError(error, requestId));

interface Context {
  id: string;
  turn: SpokenTurn<object>;
  /** Unset until a valid message has come. */
  opening?: Opening;
  isRefused: boolean;
  finished: Promise<void>;
}

/** The contexts of one socket. Each is a spoken turn, which gets exactly one `done`, and nothing after it. */
class Contexts {
  private readonly all = new Set<Context>();
  /** The latest ids whose closing message is yet to come, though a cancel or a long wait may have ended them. */
  private readonly unclosedIds = new Set<string>();
  private unnamed = 0;

  constructor(private readonly connection: Connection) {}

  handle(message: unknown): void {
    const address = parseFields(addressSchema, message);
    const id = address.context_id ?? `${this.connection.id}.${this.unnamed}`;
    const namesakes = [...this.all].filter((context) => context.id === id);
    if (address.cancel) {
      for (const { turn } of namesakes) turn.cancel();
      return;
    }
    const latest = namesakes.at(-1);
    const { transcript } = message as { transcript?: unknown };
    const isOnlyClosing = !address.continue && typeof transcript === 'string' && transcript.trim() === '';
    const wasUnclosed = this.unclosedIds.delete(id);
    if (address.continue) this.expectClosing(id);
    // Its one `done` has been seen to.
    if (!latest?.turn.text.isOpen && isOnlyClosing && wasUnclosed) return;

    const context = latest?.turn.text.isOpen ? latest : this.open(id);
    try {
      this.feed(context, message);
    } catch (thrown) {
      context.isRefused = true;
      context.turn.text.refuse(this.connection.explain(thrown));
    }
    if (address.continue) return;
    context.turn.text.end();
    if (address.context_id === undefined) this.unnamed++;
  }

  private expectClosing(id: string): void {
    const [oldest = id] = this.unclosedIds.add(id);
    if (this.unclosedIds.size > MAX_CONTEXTS_WITH_FAILED) this.unclosedIds.delete(oldest);
  }

  private feed(context: Context, message: unknown): void {
    if (context.isRefused) return;
    if (!context.opening && [...this.all].filter(({ isRefused }) => !isRefused).length > MAX_CONTEXTS) throw tooMany();
    context.opening ??= parseFields(openingSchema, message);
    const { opening, turn } = context;
    const fields = parseFields(followingSchema, message);
    const delayMs = fields.max_buffer_delay_ms ?? opening.max_buffer_delay_ms ?? USUAL_DELAY_MS;
    if (fields.transcript) turn.text.add(fields.transcript, { speed: speedOf(fields) ?? speedOf(opening), delayMs });
    if (fields.flush) turn.text.flush();
  }

  /**
   * It waits for its namesakes, so that their replies do not mix, and for cancelled turns, whose places among the key's
   * requests it may need.
   */
  private open(id: string): Context {
    if (this.all.size >= MAX_CONTEXTS_WITH_FAILED) throw tooMany();
    const { connection } = this;
    const replies = new Replies(id);
    const wording: TurnWording<object> = {
      audio: (bytes) => replies.chunk(bytes),
      words: (words) => (context.opening?.add_timestamps ? replies.timestamps(words) : undefined),
      flushed: () => replies.flushDone(),
      stillWorking: () => replies.chunk(Buffer.alloc(0)),
      error: (error, requestId) => wordError(replies, error, requestId),
    };
    const turn = new SpokenTurn(connection, wording);
    // A turn asks for these only once it has text, which came with a valid opening.
    const options = () => optionsOf(context.opening as Opening, connection.services.runtime.settings);
    const ahead = [...this.all].filter((other) => other.id === id || other.turn.isCancelled);
    const waited = Promise.all(ahead.map(({ finished }) => finished));
    const run = async () => {
      await waited;
      await turn.run(options);
      this.all.delete(context);
      connection.post(replies.done());
    };
    const context: Context = { id, turn, isRefused: false, finished: run() };
    this.all.add(context);
    return context;
  }
}

function tooMany(): ServiceError {
  const message = `A socket may have ${MAX_CONTEXTS} contexts open.`;
  return new ServiceError('concurrency_limit_exceeded', message, { retryAfterSeconds: 1 });
}

export const ttsSocket = socketRoute(
  {
    id: 'speakOnSocket',
    summary: "Speech for voice agents, for Cartesia's clients",
    path: '/tts/websocket',
    scope: 'tts',
    dialect: CARTESIA,
    // Pipecat reconnects if a message has no context_id.
    wordError: (error, socketId) => wordError(new Replies(''), error, socketId),
  },
  () => (connection) => {
    const contexts = new Contexts(connection);
    return (frame) => {
      contexts.handle(parseFrame(frame));
    };
  },
);
