import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import fc from 'fast-check';
import { encodeEvent, readEvents } from '../../dist/adapters/wyoming/events.js';
import { parseJson } from '../../dist/server/parse-json.js';
import * as input from '../support/bad-input.js';
import { generation, Peer, piecesOf } from '../support/sockets.js';
import { trials } from '../support/trials.js';

const PATIENCE_SECONDS = 60;
let service;

test.before(async () => {
  service = await input.startWithWyoming({ SYRINX_STALL_SECONDS: '1' });
});
test.after.always(() => service?.stop('SIGKILL'));

const failures = () => service.log.filter(({ status, code }) => status === 500 || code === 'internal_error');

for (const [name, bad] of Object.entries({ ...input.SLOW_INPUT, ...input.ENDLESS_INPUT })) {
  // Those that mostly wait run together. Endless bodies would starve one another past so short a stall.
  const declare = bad.flood && !/socket|Wyoming/.test(name) ? test.serial : test;
  declare(`the service answers ${name}, and hangs up`, async (t) => {
    const { text, hangUpMs } = await input.send(service, bad, PATIENCE_SECONDS);
    t.regex(text, bad.reply);
    t.not(hangUpMs, undefined);
  });
}

for (const [name, bad] of Object.entries({ ...input.INTRICATE_INPUT, ...input.EXPANDING_INPUT })) {
  test.serial(`the service refuses ${name}`, async (t) => {
    t.regex((await input.send(service, bad, PATIENCE_SECONDS)).text, bad.reply);
  });
}

test.serial('a body that keeps a modest pace may take longer than a stall', async (t) => {
  async function* slowly() {
    for (const piece of piecesOf(Buffer.from('{"voice_id":"af_heart","text":"…"}'.padStart(7000)), 500)) {
      yield piece;
      await sleep(100);
    }
  }
  t.is((await service.fetch('/v1/tts', { method: 'POST', body: slowly(), duplex: 'half' })).status, 200);
});

test.serial('a socket may be quiet between its messages, and after a ping', async (t) => {
  const peer = await Peer.open(service, '/tts/websocket');
  peer.send({ context_id: 'none', cancel: true });
  peer.ws.ping();
  await sleep(1200);
  peer.send(generation('a', '…'));
  t.false((await peer.until('done')).some(({ type }) => type === 'error'));
  await peer.close();
});

test.serial('the field after a hundred others is not dropped', async (t) => {
  const others = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`other${index}`, 'a']));
  const response = await service.stt(await service.say('…'), { ...others, model: 'no-such-model' });
  t.regex((await response.json()).error.message, /no-such-model/);
});

test.serial('brackets in a string are not counted as structure', (t) => {
  const text = fc.string({ unit: fc.constantFrom('['.repeat(40), '"', '\\', ',', '}') });
  const property = fc.property(fc.array(fc.oneof(text, fc.jsonValue({ maxDepth: 5 }))), (values) => {
    const json = JSON.stringify(values);
    t.deepEqual(parseJson(json), JSON.parse(json));
    t.throws(() => parseJson(`[${json},${'['.repeat(32)}${']'.repeat(32)}]`), { instanceOf: RangeError });
  });
  fc.assert(property, trials(200));
});

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, 0, -1, 0.5, 1e9, 1e308, '', '\0', '\ud800', '__proto__', 'constructor', { toString: 1 }),
);

/** A sound message, or one with an odd value somewhere inside it. */
function spoiled(sound) {
  if (typeof sound !== 'object') return oddValue;
  const within = Object.entries(sound).map(([name, value]) =>
    spoiled(value).map((odd) => Object.assign(structuredClone(sound), { [name]: odd })),
  );
  return fc.oneof(oddValue, fc.constant(sound), ...within.map((arbitrary) => ({ arbitrary, weight: 3 })));
}

const messagesLike = (...sound) => fc.array(fc.oneof(...sound.map(spoiled)), { minLength: 1, maxLength: 5 });
const bytes = fc.uint8Array({ maxLength: 400, size: 'max' }).map((array) => Buffer.from(array));

/** After any messages, the `last` one still gets its reply, and nothing has failed inside the service. */
function bearsAnything(path, messages, last, isLastReply) {
  test.serial(`no message to ${path} is an internal error, or leaves it deaf`, async (t) => {
    const property = fc.asyncProperty(messages, fc.array(bytes, { maxLength: 2 }), async (texts, binaries) => {
      const peer = await Peer.open(service, path);
      for (const message of [...texts.map((text) => JSON.stringify(text) ?? ''), ...binaries, last]) peer.send(message);
      await peer.next(isLastReply).finally(() => peer.close());
      t.deepEqual(failures(), []);
    });
    await fc.assert(property, trials(40));
  });
}

bearsAnything(
  '/tts/websocket',
  messagesLike(
    generation('a', '…', { continue: true, flush: true, language: 'en', max_buffer_delay_ms: 0, add_timestamps: true }),
    generation('a', '…', { voice: { mode: 'id', id: 'af_heart' }, generation_config: { speed: 1, volume: 1 } }),
    { context_id: 'a', cancel: true },
  ),
  generation('the last', ''),
  ({ type, context_id }) => type === 'done' && context_id === 'the last',
);

const SESSION_INPUT = {
  format: { type: 'audio/pcm', rate: 24_000 },
  transcription: { model: 'parakeet-0.6b-v3', language: 'en', prompt: 'a', keywords: ['a'] },
  turn_detection: { type: 'server_vad', silence_duration_ms: 500 },
};
bearsAnything(
  '/v1/realtime',
  messagesLike(
    ...Object.keys(SESSION_INPUT).map((name) => ({
      type: 'session.update',
      session: { audio: { input: { [name]: SESSION_INPUT[name] } } },
    })),
    { type: 'input_audio_buffer.append', audio: 'AAAA', event_id: 'a' },
    { type: 'input_audio_buffer.commit' },
  ),
  { type: 'unknown', event_id: 'the last' },
  ({ error }) => error?.event_id === 'the last',
);

bearsAnything('/stt/websocket', messagesLike('finalize'), 'close', 'done');

test.serial(
  'no query of a listening socket is an internal error, nor any bytes in the format that it names',
  async (t) => {
    const sound = { encoding: 'pcm_f32le', sample_rate: 8000, language: 'en', keyterm: 'a', turn_end_timeout_ms: 500 };
    const property = fc.asyncProperty(spoiled(sound), bytes, async (fields, audio) => {
      const asText = ([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)];
      const query = new URLSearchParams(Object.entries(fields ?? {}).map(asText));
      const peer = await Peer.open(service, `/stt/turns/websocket?${query}`).catch(
        ({ status }) => void t.is(status, 400),
      );
      for (const message of [audio, { type: 'close' }]) peer?.send(message);
      if (peer) t.is(await peer.closed, 1000);
      t.deepEqual(failures(), []);
    });
    await fc.assert(property, trials(40));
  },
);

test.serial('no Wyoming event is an internal error, or leaves the connection deaf', async (t) => {
  const format = { rate: 16_000, width: 2, channels: 1 };
  const voice = { name: 'af_heart', language: 'en', speaker: '0' };
  const dataByType = {
    transcribe: { name: 'parakeet-0.6b-v3', language: 'en', transcript_names: ['a'] },
    'audio-start': format,
    'audio-chunk': format,
    'audio-stop': {},
    synthesize: { text: '…', voice },
    'synthesize-start': { voice: { language: 'en' } },
    'synthesize-chunk': { text: '…' },
    'synthesize-stop': {},
  };
  const isObject = (data) => data?.constructor === Object;
  const events = Object.entries(dataByType).map(([type, data]) =>
    fc.record({ type: fc.constant(type), data: spoiled(data).filter(isObject), payload: bytes }),
  );
  const property = fc.asyncProperty(fc.array(fc.oneof(...events), { maxLength: 6 }), async (sent) => {
    const socket = connect(new URL(service.wyomingUrl).port, '127.0.0.1');
    const closed = once(socket, 'close');
    socket.end(Buffer.concat([...sent, { type: 'ping' }].map(encodeEvent)));
    const types = [];
    for await (const { type } of readEvents(socket)) types.push(type);
    await closed;
    t.true(types.includes('pong'));
    t.deepEqual(failures(), []);
  });
  await fc.assert(property, trials(40));
});
