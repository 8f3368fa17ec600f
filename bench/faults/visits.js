// What callers do to a service over a long day, well and badly. `n` counts the visits, and varies each of them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { encodeEvent, readEvents } from '../../dist/adapters/wyoming/events.js';
import { succeeded } from '../../test/support/service.js';
import { audioIn, generation, Peer, piecesOf, toRaw } from '../../test/support/sockets.js';
import { SENTENCES, textOf } from '../inputs.js';

const FORMATS = ['wav', 'mp3', 'ogg', 'flac', 'aac'];
const VOICES = ['af_heart', 'bf_emma', 'am_michael', 'en_US-ljspeech-medium', 'af_bella', 'bm_george', 'af_sky'];
const LONG_TEXT = textOf(600);

const pick = (items, n) => items[n % items.length];
/** The number makes each text new to every cache. */
const freshText = (n) => `Order ${n} is ready.`;
const momentMs = (n) => (n * 37) % 400;

async function abandon(send, n) {
  try {
    await (await succeeded(send({ signal: AbortSignal.timeout(momentMs(n)) }))).arrayBuffer();
  } catch (error) {
    if (!['TimeoutError', 'AbortError'].includes(error.name)) throw error;
  }
}

function assertNoError(messages) {
  assert.equal(
    messages.find(({ type }) => type.endsWith('error')),
    undefined,
  );
}

/** Gives the two kinds of visit, as functions of `n`. `caller` is the service with a customer's key. */
export async function planVisits(caller, wyomingUrl) {
  const clips = [];
  for (const [index, format] of ['wav', 'mp3', 'ogg', 'flac'].entries()) {
    clips.push({ name: `a.${format}`, bytes: await caller.say(SENTENCES[index], { output_format: format }) });
  }
  const pcm = await toRaw(clips[1].bytes, { sample_rate: 16_000 });

  async function listenOn(path) {
    const peer = await Peer.open(caller, path);
    for (const frame of piecesOf(pcm, 3200)) peer.send(frame);
    return peer;
  }

  async function speakOnWyoming(text, until) {
    const socket = connect(new URL(wyomingUrl).port, '127.0.0.1');
    socket.write(encodeEvent({ type: 'synthesize', data: { text } }));
    try {
      for await (const event of readEvents(socket)) {
        assertNoError([event]);
        if (event.type === until) return;
      }
      assert.fail(`Wyoming closed before ${until}.`);
    } finally {
      socket.destroy();
    }
  }

  const complete = [
    (n) => caller.say(freshText(n), { output_format: pick(FORMATS, n), voice_id: pick(VOICES, n) }),
    (n) => caller.say(pick(SENTENCES, n >> 1), { stream: true, output_format: pick(['pcm', 'mp3', 'ogg'], n >> 2) }),
    async (n) => {
      const { bytes, name } = pick(clips, n);
      assert.notEqual((await caller.hear(bytes, { name })).text, '');
    },
    async (n) => {
      const peer = await Peer.open(caller, '/tts/websocket');
      peer.send(generation('turn', freshText(n)));
      assert.notEqual(audioIn(await peer.until('done')).length, 0);
      await peer.close();
    },
    async () => {
      const peer = await listenOn('/stt/websocket');
      peer.send('close');
      assertNoError(await peer.until('done'));
      await peer.close();
    },
    (n) => speakOnWyoming(freshText(n), 'audio-stop'),
    async (n) => {
      for (const path of ['/v1/voices', '/v1/account', '/v1/history'])
        await (await succeeded(caller.fetch(path))).json();
      const refusals = [
        caller.tts({ text: freshText(n), voice_id: `nobody-${n}` }),
        caller.stt(clips[0].bytes.subarray(n % 100, 2000), { name: 'a.flac' }),
        caller.fetch(`/nowhere/${n}`),
      ];
      for (const response of await Promise.all(refusals))
        assert.ok((await response.json()).error && response.status < 500);
    },
  ];

  const hangUps = [
    (n) => abandon((options) => caller.tts({ text: LONG_TEXT, output_format: pick(FORMATS, n) }, options), n),
    async (n) => {
      const response = await succeeded(
        caller.tts({ text: LONG_TEXT, stream: true, output_format: pick(['pcm', 'mp3', 'ogg'], n) }),
      );
      await response.body.cancel();
    },
    (n) => abandon((options) => caller.stt(clips[2].bytes, { name: clips[2].name }, options), n),
    async () => {
      const headers = {
        authorization: `Bearer ${caller.key}`,
        expect: '100-continue',
        'content-type': 'multipart/form-data; boundary=edge',
        'content-length': 5_000_000,
      };
      const upload = request(`${caller.url}/v1/stt`, { method: 'POST', headers });
      await once(upload, 'continue');
      upload.on('error', () => undefined);
      upload.write('--edge\r\nContent-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\n');
      await new Promise((resolve) => upload.write(clips[0].bytes, resolve));
      upload.destroy();
    },
    async () => {
      const peer = await Peer.open(caller, '/tts/websocket');
      peer.send(generation('turn', LONG_TEXT, { continue: true }));
      await peer.next('chunk');
      peer.ws.terminate();
    },
    async (n) => {
      const peer = await listenOn('/stt/turns/websocket');
      await sleep(momentMs(n));
      peer.ws.terminate();
    },
    async (n) => {
      const peer = await Peer.open(caller, '/v1/realtime');
      peer.send({ type: 'input_audio_buffer.append', audio: pcm.toString('base64') });
      peer.send({ type: 'input_audio_buffer.commit' });
      await sleep(momentMs(n));
      peer.ws.terminate();
    },
    () => speakOnWyoming(LONG_TEXT, 'audio-chunk'),
  ];
  return { complete, hangUps };
}
