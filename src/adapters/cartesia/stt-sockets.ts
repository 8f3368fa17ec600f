import { z } from 'zod';
import { ServiceError } from '../../errors.js';
import { expectListening } from '../../live/listening.js';
import { LiveTranscription } from '../../live/live-transcription.js';
import { spacedTextOf, type UtteranceEvents } from '../../live/utterances.js';
import type { Connection } from '../../server/connection.js';
import { parseFrame } from '../../server/websocket.js';
import type { Word } from '../../transcription/types.js';
import { textOf } from '../../transcription/words.js';
import { decimal, list, oneOf, optional, parseFields } from '../fields.js';
import { type Handshake, socketRoute } from '../route.js';
import { timedWords, toMillisecond } from '../timing.js';
import { CARTESIA, describeError } from './dialect.js';

const querySchema = z.object({
  model: optional(z.string()),
  encoding: optional(z.string()),
  sample_rate: optional(decimal),
  language: optional(z.string()),
  keyterm: list(z.string()),
  max_silence_duration_secs: optional(decimal),
  turn_end_timeout_ms: optional(decimal),
});

const TRANSCRIPT_SILENCE_SECONDS = 0.5;
/** An agent answers when a turn ends, so a pause between two sentences must not end it. */
const TURN_SILENCE_SECONDS = 0.7;

/** LiveKit's two streams look for the status under different names. */
const wordError = (error: ServiceError, socketId: string) => ({
  type: 'error',
  ...describeError(error, socketId),
  code: error.status,
});

const common = { scope: 'stt', dialect: CARTESIA, query: querySchema, wordError } as const;

function prepare(handshake: Handshake<z.infer<typeof querySchema>>, usualSilenceSeconds: number) {
  const { model, language, keyterm, encoding = 'pcm_s16le', sample_rate = 16_000, ...query } = handshake.query;
  const longest = (query.turn_end_timeout_ms ?? Infinity) / 1000;
  handshake.ctx.set('Cartesia-Request-Id', handshake.arrival.requestId);
  return expectListening(handshake, {
    model,
    language,
    vocabulary: keyterm,
    format: { encoding, sampleRate: sample_rate, channels: 1 },
    silenceSeconds: query.max_silence_duration_secs ?? Math.min(usualSilenceSeconds, longest),
    endsAtPause: true,
  });
}

const senderOn = (connection: Connection) => (type: string, fields?: object) => {
  connection.post({ type, request_id: connection.id, ...fields });
};

/** Clients join the final texts as they are, so each but the first keeps its leading space. */
function transcriptEvents(connection: Connection): UtteranceEvents {
  const send = senderOn(connection);
  let reportedUntil = 0;
  const increment = (words: Word[]) => (reportedUntil === 0 ? textOf(words) : spacedTextOf(words));
  return {
    partial(words) {
      send('transcript', { text: increment(words), is_final: false });
    },
    heard({ words, language, end }) {
      // LiveKit takes any final result for speech.
      if (words.length === 0) return;
      const timing = { duration: toMillisecond(end - reportedUntil), words: timedWords(words) };
      send('transcript', { text: increment(words), is_final: true, language, ...timing });
      reportedUntil = end;
    },
    failed(error) {
      connection.post(wordError(error, connection.id));
    },
  };
}

export const sttSocket = socketRoute(
  { ...common, id: 'listenOnSocket', summary: "Live transcription, for Cartesia's clients", path: '/stt/websocket' },
  async (handshake) => {
    const options = await prepare(handshake, TRANSCRIPT_SILENCE_SECONDS);
    return (connection) => {
      const send = senderOn(connection);
      const events = transcriptEvents(connection);
      const live = new LiveTranscription(connection, options, events, connection.fail.bind(connection), connection.id);
      return async (frame) => {
        if (typeof frame !== 'string') return live.push(frame);
        const command = frame.trim();
        if (command === 'finalize') {
          await live.commit();
          send('flush_done');
        } else if (command === 'close' || command === 'done') {
          await live.finish();
          send('done');
          connection.close('finished');
        } else {
          throw new ServiceError(
            'validation_error',
            'Send audio in binary messages, or the text "finalize" or "close".',
          );
        }
      };
    };
  },
);

function turnEvents(connection: Connection): UtteranceEvents {
  const send = senderOn(connection);
  return {
    started() {
      send('turn.start');
    },
    partial(words) {
      send('turn.update', { transcript: textOf(words) });
    },
    heard({ words, language }) {
      send('turn.end', { transcript: textOf(words), language, words: timedWords(words) });
    },
    failed(error) {
      connection.post(wordError(error, connection.id));
      send('turn.end', { transcript: '' });
    },
  };
}

/** `config` sets thresholds of a model of turn-taking, which there is not here. */
const commandSchema = z.object({ type: oneOf(['close', 'config']) });

export const turnsSocket = socketRoute(
  { ...common, id: 'listenForTurns', summary: "Live turns, for Cartesia's clients", path: '/stt/turns/websocket' },
  async (handshake) => {
    const options = await prepare(handshake, TURN_SILENCE_SECONDS);
    return (connection) => {
      const events = turnEvents(connection);
      const live = new LiveTranscription(connection, options, events, connection.fail.bind(connection), connection.id);
      senderOn(connection)('connected');
      return async (frame) => {
        if (typeof frame !== 'string') return live.push(frame);
        if (parseFields(commandSchema, parseFrame(frame)).type !== 'close') return;
        await live.hangUp();
        connection.close('finished');
      };
    };
  },
);
