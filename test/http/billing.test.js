import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import Sqlite from 'better-sqlite3';
import { assertRefusal, Client } from '../support/accounts.js';
import { audioFile, samplesOf, silence } from '../support/audio.js';
import { Service, until } from '../support/service.js';

const SENTENCE = 'The ferry leaves the harbour at dawn and returns before dark. ';
const SILENT = { text: '…' };
// A sample of speech costs a hundred micros, and each allowance is 0.6 s.
const SETTINGS = {
  SYRINX_DISCOVERY_PER_MINUTE: '100000',
  SYRINX_PRICES: 'kokoro-82m-v1=144,parakeet-0.6b-v3=60',
  SYRINX_TTS_ALLOWANCE_MINUTES: '0.01',
  SYRINX_STT_ALLOWANCE_MINUTES: '0.01',
};
let service;
let owner;
let second;

test.before(async () => {
  service = await Service.start(SETTINGS);
  owner = new Client(service);
  second = await audioFile(silence(1), 'wav');
});
test.after.always(() => service?.stop());

const account = (client) => client.call('GET /v1/account');
const topUp = (client, body) => owner.send(`POST /v1/admin/organisations/${client.organisation}/top-ups`, body);

test.serial('1, 8: use draws on the allowance of its type, then on the balance, and then gets 402', async (t) => {
  const client = await owner.newCustomer();
  await client.speech.say('…');
  t.like(await account(client), { balance: '0.000000', allowance_minutes: { tts: 0.2 / 60, stt: 0.01 } });
  await client.speech.say('…');
  t.like((await owner.chargesOf(client))[0], { audio_seconds: 0.4, allowance_seconds: 0.2, amount: '-0.480000' });
  for (const stream of [false, true]) {
    await assertRefusal(t, client.speech.tts({ ...SILENT, stream }), 402, 'insufficient_balance');
  }
  await client.speech.hear(second);
  await assertRefusal(t, client.speech.stt(second), 402, 'insufficient_balance');
  t.like(await account(client), { balance: '-0.880000', open_reservations: 0 });

  await topUp(client, { amount: '0.88', reference: 'a' });
  await assertRefusal(t, client.speech.tts(SILENT), 402, 'insufficient_balance');
  await topUp(client, { amount: 0.000001, reference: 'b' });
  t.truthy(await client.speech.say('…'));
});

test.serial('1: the charge follows the exact samples, buffered, streamed or uploaded', async (t) => {
  const client = await owner.newCustomer({ balance: '100' });
  const { length } = await client.speech.say('Hello there.', { output_format: 'pcm' });
  const streamed = await client.speech.say('Hello there.', { output_format: 'pcm', stream: true });
  await client.speech.say('Hello there.', { output_format: 'ogg', stream: true });
  await client.speech.hear(
    await audioFile(silence(1), 'wav', { args: ['-af', 'aresample=44100,atrim=end_sample=30001'] }),
  );
  t.deepEqual(
    (await owner.chargesOf(client)).map(({ audio_seconds }) => audio_seconds),
    [30_001 / 44_100, streamed.length / 48_000, streamed.length / 48_000, length / 48_000],
  );
  const speechMicros = ((length + 2 * streamed.length) / 2 - 14_400) * 100;
  const listeningMicros = Math.floor((30_001 / 44_100 - 0.6) * 1e6);
  t.is((await account(client)).balance, ((100e6 - speechMicros - listeningMicros) / 1e6).toFixed(6));
});

test.serial('8: requests in progress reserve the funds, and one that is dropped costs nothing', async (t) => {
  const client = await owner.newCustomer({ balance: '1' });
  const caller = new AbortController();
  const long = client.speech.tts({ text: SENTENCE.repeat(150) }, { signal: caller.signal });
  await until(async () => (await account(client)).open_reservations === 1);
  t.regex((await assertRefusal(t, client.speech.tts(SILENT), 402, 'insufficient_balance')).message, /reserved/);
  caller.abort();
  await t.throwsAsync(long, { any: true });
  await until(async () => (await account(client)).open_reservations === 0);
  t.deepEqual(await owner.chargesOf(client), []);
});

test.serial('a metered organisation is counted, and never refused', async (t) => {
  const client = await owner.newCustomer({ billing: 'metered' });
  for (let count = 0; count < 3; count++) await client.speech.hear(second);
  t.like(await account(client), { balance: '-2.400000' });
});

test.serial('a top-up may be repeated, but not with another amount', async (t) => {
  const client = await owner.newCustomer();
  const replies = await Promise.all([1, 2, 3].map(() => topUp(client, { amount: '12.5', reference: 'invoice 7' })));
  for (const reply of replies) t.like(await reply.json(), { number: 1, amount: '12.500000', balance: '12.500000' });
  await assertRefusal(t, topUp(client, { amount: '13', reference: 'invoice 7' }), 409, 'conflict');
  for (const amount of ['0', '1.0000001', '1e3', '12,50', 1e21, null]) {
    t.like(await (await topUp(client, { amount, reference: 'x' })).json(), { detail: [{ loc: ['body', 'amount'] }] });
  }
  t.like(await account(client), { balance: '12.500000' });
});

/** The bytes that the kernel has yet to send from `localPort`, and those that it holds there unread. */
function queuesAt(localPort, remotePort) {
  const ends = (address, port) => parseInt(address.split(':')[1], 16) === port;
  const rows = readFileSync('/proc/net/tcp', 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  const row = rows.find(([, local, remote]) => ends(local, localPort) && ends(remote, remotePort));
  const [unsent, unread] = row[4].split(':').map((hex) => parseInt(hex, 16));
  return { unsent, unread };
}

// The first is all in the socket's buffer when its reader leaves.
for (const [output_format, sentences] of [
  ['pcm', 5],
  ['flac', 150],
  ['ogg', 150],
]) {
  test.serial(
    `4.1.4: a reader of ${output_format} that stalls and hangs up pays for what reached its machine`,
    async (t) => {
      const sample = await service.say(SENTENCE.repeat(2), { output_format, stream: true });
      const bytesPerSecond =
        output_format === 'pcm' ? 48_000 : sample.length / ((await samplesOf(sample)).length / 16_000);
      const client = await owner.newCustomer({ balance: '10000' });
      const body = JSON.stringify({
        text: SENTENCE.repeat(sentences),
        voice_id: 'af_heart',
        output_format,
        stream: true,
      });
      const port = Number(new URL(service.url).port);
      const socket = connect(port, '127.0.0.1').pause();
      const head = `POST /v1/tts HTTP/1.1\r\nHost: syrinx\r\nAuthorization: Bearer ${client.key}\r\n`;
      await new Promise((resolve) => socket.write(`${head}Content-Length: ${body.length}\r\n\r\n${body}`, resolve));

      await until(() => queuesAt(port, socket.localPort).unsent > 12 * bytesPerSecond);
      const reached = (socket.bytesRead + queuesAt(socket.localPort, port).unread) / bytesPerSecond;
      socket.destroy();
      const { audio_seconds } = await owner.firstChargeOf(client);
      t.log(`${reached.toFixed(1)} s reached the reader, who paid for ${audio_seconds.toFixed(1)} s`);
      t.true(audio_seconds <= reached + 5 && audio_seconds >= 0.9 * reached - 1.5);
    },
  );
}

test.serial(
  '4.1.2: while the ledger cannot be written, no reply completes and the service still answers',
  async (t) => {
    const database = new Sqlite(join(service.dataFolder, 'syrinx.db'));
    t.teardown(() => database.close());
    database.exec("create trigger broken before insert on ledger begin select raise(abort, 'no room'); end");
    await assertRefusal(t, service.tts(SILENT), 503, 'service_unavailable');
    await assertRefusal(t, service.stt(second), 503, 'service_unavailable');
    await t.throwsAsync(service.say('…', { stream: true }));
    database.exec('drop trigger broken');

    database.exec('begin immediate');
    const stream = (await service.tts({ ...SILENT, stream: true })).arrayBuffer();
    const meanwhile = owner.call('GET /v1/account').then(() => 'answered');
    t.is(await Promise.race([stream, meanwhile]), 'answered');
    database.exec('rollback');
    t.is((await stream).byteLength, 0.4 * 48_000);
  },
);

test.serial(
  '7.1, 8: a free model has a monthly quota that outlasts a restart, and draws on nothing else',
  async (t) => {
    const client = await owner.newCustomer();
    const settings = {
      ...SETTINGS,
      SYRINX_DATA_DIR: service.dataFolder,
      SYRINX_PRICES: 'kokoro-82m-v1=0',
      SYRINX_FREE_MINUTES: '0.01',
    };
    const restart = async () => {
      await service.stop();
      service = await Service.start(settings);
      return new Client(service, client.key);
    };
    const before = await restart();
    t.like(await before.call('GET /v1/models'), { data: [{ price: 'Free' }] });
    for (let count = 0; count < 2; count++) await before.speech.say('…');

    const after = await restart();
    const { retry_after } = await assertRefusal(t, after.speech.tts(SILENT), 429, 'quota_exceeded');
    t.regex(new Date(Date.now() + retry_after * 1000).toISOString(), /-01T00:00/);
    t.like(await account(after), {
      balance: '0.000000',
      allowance_minutes: { tts: 0.01 },
      free_minutes: { 'kokoro-82m-v1': 0 },
    });
    for (let count = 0; count < 3; count++) t.truthy(await service.say('…'));
  },
);
