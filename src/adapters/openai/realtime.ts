import { z } from 'zod';
import { ServiceError } from '../../errors.js';
import { expectListening, listeningOptions } from '../../live/listening.js';
import { LiveTranscription } from '../../live/live-transcription.js';
import { parseFrame } from '../../server/websocket.js';
import { optional, parseFields } from '../fields.js';
import { socketRoute } from '../route.js';
import { describeError, OPENAI } from './dialect.js';
import { realtimeEvent, RealtimeItems } from './realtime-items.js';
import { describeSession, newSession, sessionSchema, updateSession } from './realtime-session.js';

const eventSchema = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('session.update'), session: sessionSchema }),
    z.object({ type: z.literal('input_audio_buffer.append'), audio: z.string() }),
    z.object({ type: z.literal(['input_audio_buffer.commit', 'input_audio_buffer.clear']) }),
  ],
  'Expected session.update, or input_audio_buffer.append, .commit or .clear.',
);

function wordError(error: ServiceError, causeId?: unknown) {
  const { param, ...described } = describeError(error);
  // LiveKit's plugin throws on a null.
  const event_id = typeof causeId === 'string' && causeId.length <= 512 ? causeId : undefined;
  return realtimeEvent('error', { error: { ...described, param: param ?? undefined, event_id } });
}

/** Node skips what is not base64, which would shift every sample after it. Some encoders wrap their lines. */
function fromBase64(wrapped: string): Buffer {
  const text = wrapped.includes('\n') ? wrapped.replace(/[\r\n]+/g, '') : wrapped;
  const bytes = Buffer.from(text, 'base64');
  if (bytes.length === Buffer.byteLength(text, 'base64')) return bytes;
  throw new ServiceError('validation_error', 'audio must be base64.');
}

export const realtimeSocket = socketRoute(
  {
    id: 'realtime',
    summary: "Live transcription, for OpenAI's clients",
    path: '/v1/realtime',
    scope: 'stt',
    dialect: OPENAI,
    query: z.object({ model: optional(z.string()) }),
    wordError: (error) => wordError(error),
  },
  async (handshake) => {
    let session = newSession(handshake.query.model);
    const first = await expectListening(handshake, session);

    return (connection) => {
      const post = connection.post.bind(connection);
      const items = new RealtimeItems(post);
      const live = new LiveTranscription(connection, first, items, connection.fail.bind(connection), connection.id);
      post(realtimeEvent('session.created', { session: describeSession(connection.id, first) }));

      async function handle(event: z.infer<typeof eventSchema>): Promise<void> {
        if (event.type === 'input_audio_buffer.append') {
          await live.push(fromBase64(event.audio));
        } else if (event.type === 'session.update') {
          const updated = updateSession(session, event.session);
          const options = await listeningOptions(connection.services.runtime, updated);
          await live.configure(options);
          session = updated;
          items.reportsSpeech = options.endsAtPause;
          post(realtimeEvent('session.updated', { session: describeSession(connection.id, options) }));
        } else if (event.type === 'input_audio_buffer.commit') {
          const { count } = items;
          await live.commit();
          if (items.count === count) items.empty();
        } else {
          await live.clear();
          items.startOver();
          post(realtimeEvent('input_audio_buffer.cleared'));
        }
      }

      return async (frame) => {
        const event = parseFrame(frame) as { event_id?: unknown } | null;
        try {
          await handle(parseFields(eventSchema, event));
        } catch (thrown) {
          post(wordError(connection.explain(thrown), event?.event_id));
        }
      };
    };
  },
);
