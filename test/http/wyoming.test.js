import { once } from 'node:events';
import { join } from 'node:path';
import test from 'ava';
import { Client } from '../support/accounts.js';
import { Service, syrinx, temporaryFolder } from '../support/service.js';
import { piecesOf, toWav } from '../support/sockets.js';
import { openWyoming } from '../support/wyoming.js';

const SYRINX_DATA_DIR = join(temporaryFolder(), 'data');
const SETTINGS = { SYRINX_DATA_DIR, SYRINX_WYOMING_PORT: '0', SYRINX_WYOMING_KEY: 'Home' };
const FORMAT = { rate: 24_000, width: 2, channels: 1 };
const TEXT = 'Turn on the kitchen light.';

let service;
let owner;
let keyId;

test.before(async () => {
  const { stdout } = await syrinx(['keys', 'create', '--name', 'Home'], { settings: { SYRINX_DATA_DIR } });
  service = await Service.start(SETTINGS);
  owner = new Client(service);
  keyId = (await new Client(service, stdout.trim()).call('GET /v1/account')).key_id;
});
test.after.always(() => service?.stop());

const open = () => openWyoming(service);
const audioIn = (events) => Buffer.concat(events.map(({ payload }) => payload));
const typesOf = (events) => [...new Set(events.map(({ type }) => type))];

test.serial('Wyoming describes the service, speaks and listens, on the bill of its key', async (t) => {
  const peer = await open();
  peer.send('describe');
  const { asr, tts } = (await peer.next('info')).data;
  t.like(asr[0].models[0], { name: 'parakeet-0.6b-v3', installed: true });
  t.like(
    tts[0].voices.find(({ name }) => name === 'bf_emma'),
    { languages: ['en-GB'] },
  );

  peer.send('synthesize', { text: TEXT });
  const events = await peer.until('audio-stop');
  t.deepEqual(typesOf(events), ['audio-start', 'audio-chunk', 'audio-stop']);
  t.deepEqual(events[0].data, FORMAT);

  const pcm = audioIn(events);
  peer.send('transcribe', { language: 'en' });
  peer.send('audio-start', FORMAT);
  for (const piece of piecesOf(pcm, 2048)) peer.send('audio-chunk', FORMAT, piece);
  peer.send('audio-stop');
  t.like(await peer.until('transcript'), [{ data: { text: TEXT, language: 'en' } }]);
  const charges = await owner.chargesOf({ organisation: 'org_owner' });
  t.is(charges.length, 2);
  t.true(
    charges.every(
      ({ key_id, audio_seconds }) => key_id === keyId && Math.abs(audio_seconds - pcm.length / 48_000) < 1e-5,
    ),
  );
  peer.socket.end();
});

test.serial('streamed text is spoken as it comes, and only once', async (t) => {
  const peer = await open();
  const voice = { name: 'am_michael' };
  peer.send('synthesize-start', { voice });
  for (const text of ['The light ', 'is on. Good']) peer.send('synthesize-chunk', { text });
  await peer.next('audio-chunk');
  peer.send('synthesize-chunk', { text: ' night.' });
  peer.send('synthesize', { text: 'The light is on. Good night.', voice });
  peer.send('synthesize-stop');
  await peer.next('synthesize-stopped');
  t.deepEqual(typesOf(peer.all), ['audio-start', 'audio-chunk', 'audio-stop', 'synthesize-stopped']);
  t.regex((await service.hear(await toWav(audioIn(peer.all)))).text, /^The light is on\W+good ?night\.$/i);
  peer.socket.end();
});

test.serial('a refused request gets an error and then its closing event, and broken framing ends it all', async (t) => {
  const peer = await open();
  peer.send('synthesize', { text: 'Hello.', voice: { name: 'nobody' } });
  t.like((await peer.until('audio-stop'))[0], { type: 'error', data: { code: 'validation_error' } });
  for (const data of [{ text: 'Hello.', voice: 'af_heart' }, {}]) {
    peer.send('synthesize', data);
    t.deepEqual(typesOf(await peer.until('audio-stop')), ['error', 'audio-start', 'audio-stop']);
  }
  peer.send('audio-start', { ...FORMAT, rate: 5 });
  peer.send('audio-chunk', FORMAT, Buffer.alloc(100));
  peer.send('audio-stop');
  t.like(await peer.until('transcript'), [{ type: 'error' }, { data: { text: '' } }]);
  peer.socket.write('POST / HTTP/1.1\r\n');
  await peer.closed;
  t.is(peer.all.at(-1).type, 'error');
});

test.serial('a client that ends its side after its requests still gets the replies', async (t) => {
  const peer = await open();
  peer.send('describe');
  peer.send('synthesize', { text: '…' });
  peer.socket.end();
  await peer.closed;
  t.deepEqual(typesOf(peer.all), ['info', 'audio-start', 'audio-chunk', 'audio-stop']);
});

test.serial("the key's allowlist binds every caller", async (t) => {
  const running = await open();
  await once(running.socket, 'connect');
  await owner.call(`PATCH /v1/admin/keys/${keyId}`, { allowlist: ['192.0.2.7'] });
  for (const peer of [running, await open()]) {
    await peer.closed;
    t.like(peer.all, [{ type: 'error', data: { code: 'ip_not_allowed' } }]);
  }
  await owner.call(`PATCH /v1/admin/keys/${keyId}`, { allowlist: [] });
});

test.serial('Wyoming does not start without a key, or off loopback without an allowlist', async (t) => {
  const failure = async (settings) =>
    JSON.parse((await syrinx(['serve'], { settings: { ...SETTINGS, ...settings } })).stderr).msg;
  t.regex(await failure({ SYRINX_WYOMING_KEY: 'Other' }), /"Other" names none in use/);
  t.regex(await failure({ SYRINX_WYOMING_HOST: '0.0.0.0' }), new RegExp(`syrinx keys update ${keyId} --allowlist`));
});
