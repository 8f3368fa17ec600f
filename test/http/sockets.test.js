// The sockets' protocols, limits and bills, with bare clients.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { Client } from '../support/accounts.js';
import { Service, until } from '../support/service.js';
import { audioIn, generation, Peer, piecesOf, RAW, toRaw, toWav } from '../support/sockets.js';
import { wordsOf } from '../support/words.js';

const SENTENCES = ['What is the weather like today?', 'Please close the kitchen window.'];
const SPEAK = '/tts/websocket';
const LISTEN = '/stt/websocket?sample_rate=24000';
const TURNS = '/stt/turns/websocket?sample_rate=24000';
const REALTIME = '/v1/realtime?intent=transcription';
const TRANSCRIPTION = 'conversation.item.input_audio_transcription';

let service;
let owner;
/** Each sentence's bare samples. */
let spoken;

test.before(async () => {
  service = await Service.start({
    SYRINX_STALL_SECONDS: '2',
    SYRINX_STT_ALLOWANCE_MINUTES: '0.5',
    SYRINX_MAX_TEXT_CHARACTERS: '2000',
    SYRINX_LOG_LEVEL: 'debug',
  });
  owner = new Client(service);
  spoken = await Promise.all(SENTENCES.map((text) => service.say(text, { output_format: 'pcm' })));
});
test.after.always(() => service?.stop('SIGKILL'));

const open = (path, { key } = service) => Peer.open(service, path, { key });
const silence = (seconds) => Buffer.alloc(48_000 * seconds);
const secondsOf = (pcm) => pcm.length / 48_000;
const billed = async (customer) =>
  (await owner.chargesOf(customer)).reverse().map(({ audio_seconds }) => audio_seconds);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const near = (t, actual, expected, slack = 1e-6) =>
  t.true(Math.abs(actual - expected) <= slack, `${actual} should be within ${slack} of ${expected}`);
const typesOf = (messages) => messages.map(({ type }) => type).filter((type, index, all) => type !== all[index - 1]);
const finalsOf = (messages) => messages.filter(({ is_final }) => is_final);
const append = (peer, audio) => peer.send({ type: 'input_audio_buffer.append', audio: audio.toString('base64') });
const update = (peer, input) =>
  peer.send({ type: 'session.update', session: { type: 'transcription', audio: { input } } });

function stream(peer, ...audio) {
  for (const piece of piecesOf(Buffer.concat(audio), 4801)) peer.send(piece);
}

test.serial('5.7: an upgrade is refused with a status, in the envelope of its vendor', async (t) => {
  const refusal = (path, options) => t.throwsAsync(Peer.open(service, path, options));
  t.like(await refusal(SPEAK, { key: null }), { status: 401, body: { error_code: 'unauthorized' } });
  t.like(await refusal(REALTIME, { key: 'sk-1' }), { status: 401, body: { error: { code: 'unauthorized' } } });
  const { key } = await owner.newCustomer({ key: { scopes: ['tts'] } });
  for (const path of [LISTEN, TURNS, REALTIME]) t.is((await refusal(path, { key })).status, 403);
  const fenced = await owner.newCustomer({ key: { allowlist: ['192.0.2.0/24'] } });
  t.like(await refusal(SPEAK, fenced), { status: 403, body: { error_code: 'ip_not_allowed', client_ip: '127.0.0.1' } });
  for (const query of [
    'model=ink-2',
    'encoding=opus',
    'sample_rate=7',
    'language=xx',
    'max_silence_duration_secs=-1',
  ]) {
    t.is((await refusal(`/stt/websocket?${query}`)).status, 400, query);
  }
  t.is((await service.fetch(SPEAK)).status, 426);
});

test.serial('a key may come in the query or as a subprotocol, and reaches no log', async (t) => {
  const peers = await Promise.all([
    Peer.open(service, `${SPEAK}?api_key=${service.key}`, { key: null }),
    Peer.open(service, `${LISTEN}&access_token=${service.key}`, { key: null }),
    Peer.open(service, REALTIME, { key: null, protocols: [`openai-insecure-api-key.${service.key}`, 'realtime'] }),
  ]);
  t.is(peers[2].ws.protocol, 'realtime');
  await t.throwsAsync(Peer.open(service, `/nowhere?api_key=${service.key}`));
  await Promise.all(peers.map((peer) => peer.close()));
  await until(() => service.log.filter(({ status }) => status === 101).length === 3);
  t.false((JSON.stringify(service.log) + service.stderr).includes(service.key));
});

test.serial('a request that offers another upgrade keeps its body', async (t) => {
  const headers = { authorization: `Bearer ${service.key}`, connection: 'Upgrade', upgrade: 'h2c' };
  const sent = request(`${service.url}/v1/admin/organisations`, { method: 'POST', headers }).end('{"name": "Java"}');
  t.like(await json((await once(sent, 'response'))[0]), { name: 'Java' });
});

test.serial('CORS is off by default', async (t) => {
  const response = await service.fetch('/v1/models', { headers: { origin: 'https://app.example.com' } });
  t.false(response.headers.has('access-control-allow-origin'));
});

test.serial('a turn is one request and one charge, however many messages carry it', async (t) => {
  const customer = await owner.newCustomer({ key: { limits: { requests_per_minute: 1 } } });
  const peer = await open(SPEAK, customer);
  for (const text of ['Yes. ', 'No. ', 'Maybe. ']) {
    peer.send(generation('a', text, { continue: true, flush: true }));
    await peer.next('flush_done');
  }
  peer.send(generation('a', ' '));
  await peer.next('done');
  for (const message of peer.all) t.like(message, { context_id: 'a', done: message.type === 'done' });
  const [charge, ...others] = await billed(customer);
  near(t, charge, secondsOf(audioIn(peer.all)));
  t.deepEqual(others, []);

  peer.send(generation('b', 'Again.', { continue: true }));
  peer.send(generation('b', ' And again. ', { continue: true }));
  t.like(await peer.next('error'), { context_id: 'b', error_code: 'rate_limited', status_code: 429, done: false });
  peer.send(generation('b', ''));
  peer.send(generation('c', ''));
  t.deepEqual(
    [await peer.next(() => true), await peer.next(() => true)].map(({ type, context_id }) => type + context_id).sort(),
    ['doneb', 'donec'],
  );
  await peer.close();
});

test.serial('a bad message gets an error, and the speech socket stays usable', async (t) => {
  const peer = await open(SPEAK);
  for (const frame of ['{', '[]', 'null', Buffer.from('{}'), { context_id: 7 }]) {
    peer.send(frame);
    t.like(await peer.until(() => true), [{ type: 'error', context_id: '', status_code: 400 }]);
  }
  const faults = [
    { model_id: 'sonic-3' },
    { voice: { mode: 'embedding', embedding: [1] } },
    { voice: 'nobody' },
    { output_format: { ...RAW, sample_rate: 12_345 } },
    { generation_config: { speed: 9 } },
    { transcript: 'word '.repeat(401) },
  ];
  for (const fields of faults) {
    peer.send(generation('a', 'Hello.', fields));
    t.like(await peer.until('done'), [{ type: 'error', context_id: 'a', status_code: 400 }, { type: 'done' }]);
  }
  peer.send(generation('a', '…'));
  t.deepEqual(typesOf(await peer.until('done')), ['chunk', 'done']);
  peer.send('x'.repeat(2 ** 21 + 1));
  t.is(await peer.closed, 1009);
});

test.serial('a cancel stops one context, which pays for what was sent', async (t) => {
  const customer = await owner.newCustomer({ key: { limits: { concurrency: 1 } } });
  const peer = await open(SPEAK, customer);
  peer.send(generation('long', `${SENTENCES[0]} `.repeat(60), { continue: true }));
  await peer.next('chunk');
  peer.send({ context_id: 'long', cancel: true });
  peer.send(generation('long', ''));
  peer.send(generation('next', 'Good morning.'));
  await peer.next('done');
  const next = await peer.until('done');
  const sent = secondsOf(audioIn(peer.all));
  t.true(sent < 60);
  near(t, sum(await billed(customer)), sent);
  t.true(next.every(({ context_id }) => context_id === 'next'));
  t.is((await service.hear(await toWav(audioIn(next)))).text, 'Good morning.');
  await peer.close();
});

test.serial('a closing message that comes after the end of its context gets no second done', async (t) => {
  const peer = await open(SPEAK);
  for (const id of ['a', 'b', 'expired']) peer.send(generation(id, '', { continue: true }));
  for (const context_id of ['a', 'b']) peer.send({ context_id, cancel: true });
  await peer.next(({ context_id }) => context_id === 'expired');
  for (const id of ['a', 'b', 'expired', 'last']) peer.send(generation(id, ''));
  await peer.next(({ context_id }) => context_id === 'last');
  t.deepEqual(
    peer.all.map(({ context_id }) => context_id),
    ['a', 'b', 'expired', 'last'],
  );
  await peer.close();
});

test.serial('text is spoken when its delay is over, and a context that is never closed expires', async (t) => {
  const peer = await open(SPEAK);
  peer.send(generation('a', 'Hello', { continue: true, max_buffer_delay_ms: 50 }));
  t.deepEqual(typesOf(await peer.until('done')), ['chunk', 'done']);
  await peer.close();
});

test.serial('sockets for each key, and contexts for each socket, are limited', async (t) => {
  const customer = await owner.newCustomer({ key: { limits: { sockets: 1 } } });
  const peer = await open(SPEAK, customer);
  t.like(await t.throwsAsync(open(LISTEN, customer)), {
    status: 429,
    body: { error_code: 'concurrency_limit_exceeded' },
  });
  for (let index = 1; index <= 17; index++) peer.send(generation(`c${index}`, '', { continue: true }));
  t.like(await peer.next('error'), { context_id: 'c17', error_code: 'concurrency_limit_exceeded' });
  await peer.close();
  await (await until(() => open(LISTEN, customer).catch(() => undefined))).close();
});

test.serial('a reader has time to play the audio of all its contexts, and not only of the shortest', async (t) => {
  const peer = await open(SPEAK);
  const output_format = { container: 'raw', encoding: 'pcm_f32le', sample_rate: 48_000 };
  const ask = (id, text) => peer.send(generation(id, text, { output_format }));
  ask('long', '<break time="10s"/> One. <break time="10s"/> Two. <break time="10s"/> Three.');
  await peer.next('chunk');
  peer.ws.pause();
  ask('short', '<break time="4.5s"/> Four.');
  // Longer than the short context and the grace after it.
  await sleep(9000);
  peer.ws.resume();
  const messages = [...(await peer.until('done')), ...(await peer.until('done'))];
  t.false(messages.some(({ type }) => type === 'error'));
  await peer.close();
});

test.serial('a reader that stalls holds up only its own turn, and pays only for what reached it', async (t) => {
  const [slow, quick] = [await owner.newCustomer(), await owner.newCustomer()];
  const [stalled, other] = [await open(SPEAK, slow), await open(SPEAK, quick)];
  // 120 s of silence, which is 30 MB in the first format: more than the kernel's buffers hold.
  const ask = (peer, encoding, sample_rate) => {
    const fields = { output_format: { container: 'raw', encoding, sample_rate }, flush: true };
    for (let left = 299; left >= 0; left--) peer.send(generation('a', '…', { ...fields, continue: left > 0 }));
  };
  stalled.ws.pause();
  ask(stalled, 'pcm_f32le', 48_000);
  ask(other, 'pcm_mulaw', 8000);
  near(t, audioIn(await other.until('done')).length / 8000, 120, 1);
  t.deepEqual(await billed(slow), []);
  stalled.ws.terminate();
  await service.logged(({ msg, key_id }) => msg === 'socket request' && key_id === slow.id);
  t.true(sum(await billed(slow)) < 30);
  await other.close();
});

test.serial("a turn that was heard is charged, though another's audio is unread at the hang-up", async (t) => {
  const customer = await owner.newCustomer();
  const peer = await open(SPEAK, customer);
  const silent = (id, encoding, sample_rate) =>
    generation(id, '…', { output_format: { container: 'raw', encoding, sample_rate }, flush: true, continue: true });
  peer.send(silent('heard', 'pcm_mulaw', 8000));
  await peer.next('flush_done');
  peer.ws.pause();
  for (let count = 0; count < 100; count++) peer.send(silent('unread', 'pcm_f32le', 48_000));
  await sleep(500);
  peer.ws.terminate();
  const ended = () => service.log.filter(({ msg, key_id }) => msg === 'socket request' && key_id === customer.id);
  await until(() => ended().length === 2);
  const charges = await owner.chargesOf(customer);
  const isHeard = ({ reference }) =>
    reference ===
    ended()
      .map(({ request_id }) => request_id)
      .sort()[0];
  t.is(charges.find(isHeard)?.audio_seconds, 0.4);
});

test.serial('revoking a key closes its sockets, and what they heard is charged', async (t) => {
  const customer = await owner.newCustomer();
  const peers = await Promise.all([SPEAK, LISTEN].map((path) => open(path, customer)));
  stream(peers[1], silence(1));
  peers[1].send('finalize');
  await peers[1].next('flush_done');
  await owner.call(`POST /v1/admin/keys/${customer.id}/revoke`);
  for (const peer of peers) {
    t.like(await peer.next('error'), { error_code: 'unauthorized' });
    t.is(await peer.closed, 1008);
  }
  near(t, (await owner.firstChargeOf(customer)).audio_seconds, 1, 1e-5);
});

test.serial('the server finds each utterance, times its words, and charges every few seconds', async (t) => {
  const customer = await owner.newCustomer();
  const peer = await open(LISTEN, customer);
  const audio = [silence(3), spoken[0], silence(2), spoken[1], silence(4)];
  stream(peer, ...audio);
  const finals = [await peer.next(({ is_final }) => is_final), await peer.next(({ is_final }) => is_final)];
  t.is(finals.map(({ text }) => text).join(''), SENTENCES.join(' '));
  near(t, finals[0].words[0].start, 3, 0.3);
  near(t, finals[1].words[0].start, 5 + secondsOf(spoken[0]), 0.3);
  near(t, finals[1].words.at(-1).end, 4.6 + secondsOf(spoken[0]) + secondsOf(spoken[1]), 0.4);

  peer.send('hello');
  t.like(await peer.next('error'), { status_code: 400, code: 400 });
  peer.send('close');
  t.deepEqual(typesOf(await peer.until('done')), ['done']);
  t.is(await peer.closed, 1000);
  const charges = await billed(customer);
  t.true(charges.length >= 3 && charges.every((seconds) => seconds <= 6));
  near(t, sum(charges), secondsOf(Buffer.concat(audio)), 1e-5);
  t.like((await customer.call('GET /v1/usage')).data, [{ requests: 1 }]);
});

test.serial('partial results come while someone speaks, and a turn ends when the audio stops', async (t) => {
  const peer = await open(TURNS);
  let sent = 48_000;
  peer.send(spoken[0].subarray(0, sent));
  // A trickle keeps the speech going for as long as the first result takes.
  await until(() => {
    peer.send(spoken[0].subarray(sent, (sent += 20)));
    return peer.all.length >= 3;
  });
  t.deepEqual(typesOf(peer.all), ['connected', 'turn.start', 'turn.update']);
  t.regex(peer.all[2].transcript, /^What/);
  stream(peer, spoken[0].subarray(sent));
  t.like(await peer.next('turn.end'), { transcript: SENTENCES[0] });
  peer.send({ type: 'close' });
  t.is(await peer.closed, 1000);
});

const MUSIC = new URL('../../../shared/corpus/noise/no-speech/music-jazz.ogg', import.meta.url);

(existsSync(MUSIC) ? test.serial : test.serial.skip)('music starts no turn', async (t) => {
  const music = await toRaw(readFileSync(MUSIC), RAW);
  const peer = await open(TURNS);
  for (const piece of piecesOf(music.subarray(0, 3 * 48_000), 12_000)) {
    peer.send(piece);
    await sleep(50);
  }
  peer.send({ type: 'close' });
  await peer.closed;
  t.deepEqual(typesOf(peer.all), ['connected']);
});

test.serial('Realtime takes telephone audio, and words each utterance as an item', async (t) => {
  const peer = await open(REALTIME);
  await peer.next('session.created');
  for (const [type, encoding] of [
    ['audio/pcmu', 'pcm_mulaw'],
    ['audio/pcma', 'pcm_alaw'],
  ]) {
    update(peer, { format: { type }, turn_detection: { type: 'server_vad', silence_duration_ms: 350 } });
    t.like(await peer.next('session.updated'), { session: { audio: { input: { format: { type, rate: 8000 } } } } });
    const call = await toRaw(await toWav(Buffer.concat([spoken[1], silence(0.5)])), { encoding, sample_rate: 8000 });
    for (const piece of piecesOf(call, 160)) append(peer, piece);
    const item = await peer.until(`${TRANSCRIPTION}.completed`);
    const steps = typesOf(item.filter(({ delta }) => !delta)).map((name) => name.split('.').at(-1));
    t.deepEqual(steps, ['speech_started', 'speech_stopped', 'committed', 'completed']);
    t.is(new Set(item.map(({ item_id }) => item_id)).size, 1);
    t.is(item.at(-1).transcript, SENTENCES[1]);
    t.deepEqual(wordsOf(item.map(({ delta = '' }) => delta).join('')), wordsOf(SENTENCES[1]));
    t.false(JSON.stringify(item).includes('null'));
  }
  await peer.close();
});

test.serial('a Realtime update keeps the hints that it leaves out, and clears those that it empties', async (t) => {
  const peer = await open(REALTIME);
  const updated = async (transcription) => {
    update(peer, { transcription });
    return (await peer.next('session.updated')).session.audio.input.transcription;
  };
  await updated({ language: 'de', prompt: 'One' });
  t.like(await updated({ prompt: 'Two' }), { language: 'de', prompt: 'Two' });
  t.like(await updated({ languages: ['fr'] }), { language: 'fr', prompt: 'Two' });
  t.like(await updated({ languages: ['fr', 'de'], prompt: '' }), { language: undefined, prompt: undefined });
  await updated({ language: 'de' });
  t.like(await updated({ language: null }), { language: undefined });
  await peer.close();
});

test.serial('Realtime takes base64 that is wrapped in lines', async (t) => {
  const peer = await open(REALTIME);
  peer.send({ type: 'input_audio_buffer.append', audio: spoken[1].toString('base64').replace(/.{1,76}/g, '$&\r\n') });
  peer.send({ type: 'input_audio_buffer.commit' });
  t.like(await peer.next(({ type }) => /completed|error/.test(type)), { transcript: SENTENCES[1] });
  await peer.close();
});

test.serial('without turn detection, an item is all that came before a commit', async (t) => {
  const peer = await open(REALTIME);
  const commit = async () => {
    peer.send({ type: 'input_audio_buffer.commit' });
    return (await peer.next(({ type }) => /completed|error/.test(type))).transcript;
  };
  update(peer, { turn_detection: null });
  t.is(await commit(), '');
  append(peer, spoken[1]);
  peer.send({ type: 'input_audio_buffer.clear' });
  append(peer, Buffer.concat([spoken[0], silence(2), spoken[1]]));
  t.is(await commit(), SENTENCES.join(' '));
  t.false(peer.all.some(({ type }) => type.includes('speech_')));

  const faults = [
    { type: 'response.create' },
    { type: 'input_audio_buffer.append', audio: '!not base64!' },
    { type: 'session.update', session: { type: 'realtime' } },
    { type: 'session.update', session: { audio: { input: { transcription: { model: 'whisper-1' } } } } },
  ];
  for (const fault of faults) {
    peer.send({ ...fault, event_id: 'mine' });
    t.like(await peer.next('error'), { error: { code: 'validation_error', event_id: 'mine' } });
  }
  append(peer, silence(1));
  t.is(await commit(), '');
  await peer.close();
});

test.serial('speech is transcribed by the model that it is charged to, though the session takes another', async (t) => {
  const peer = await open(REALTIME);
  update(peer, { turn_detection: { silence_duration_ms: 5000 } });
  await peer.next('session.updated');
  append(peer, spoken[0]);
  update(peer, { transcription: { model: 'whisper-small-v1' } });
  const events = await peer.until(({ type }) => /session.updated|error/.test(type));
  t.like(events.slice(-2), [{ transcript: SENTENCES[0] }, { type: 'session.updated' }]);
  await peer.close();
});

test.serial('a language that the model lacks gets no partial results of invented words', async (t) => {
  const speech = await service.say('今日は天気がいいので、公園まで散歩に行きましょう。', {
    voice_id: 'jf_alpha',
    output_format: 'pcm',
  });
  const peer = await open(LISTEN);
  for (const piece of piecesOf(speech, 24_000)) {
    peer.send(piece);
    await sleep(200);
  }
  peer.send('finalize');
  const [first] = await peer.until('flush_done');
  t.like(first, { is_final: true, language: 'ja' });
  t.regex(first.text, /天気/);
  await peer.close();
});

test.serial('a socket that stops sending gives back its ticket, and may go on later', async (t) => {
  const customer = await owner.newCustomer();
  const peer = await open(TURNS, customer);
  stream(peer, silence(0.5));
  await service.logged(({ msg, key_id }) => msg === 'socket request' && key_id === customer.id);
  near(t, sum(await billed(customer)), 0.5, 1e-5);
  stream(peer, spoken[0], silence(1));
  const { transcript, words } = await peer.next('turn.end');
  t.is(transcript, SENTENCES[0]);
  near(t, words[0].start, 0.5, 0.3);
  await peer.close();
});

test.serial('each utterance counts as a request, and one over the limit leaves the socket open', async (t) => {
  const peer = await open(TURNS, await owner.newCustomer({ key: { limits: { requests_per_minute: 1 } } }));
  stream(peer, spoken[0], silence(1), spoken[1], silence(1));
  t.like(await peer.next('turn.end'), { transcript: SENTENCES[0] });
  t.like((await peer.until('turn.end')).slice(-2), [{ error_code: 'rate_limited' }, { transcript: '' }]);
  peer.send({ type: 'close' });
  t.is(await peer.closed, 1000);
});

test.serial('listening stops when the funds are gone, and cannot start again', async (t) => {
  const customer = await owner.newCustomer();
  const peer = await open('/stt/websocket?encoding=pcm_u8&sample_rate=8000', customer);
  peer.send(Buffer.alloc(8000 * 120, 128));
  t.like(await peer.next('error'), { error_code: 'insufficient_balance', status_code: 402 });
  t.is(await peer.closed, 1008);
  near(t, sum(await billed(customer)), 30);
  t.is((await t.throwsAsync(open(REALTIME, customer))).status, 402);
});

test.serial('an endless utterance is cut at a pause, with no word lost or doubled', async (t) => {
  // Without their closing silence, and with a silence of 5 s asked for, the sentences never end an utterance.
  const round = spoken.map((pcm) => pcm.subarray(0, -12_000));
  const rounds = Math.ceil(32 / secondsOf(Buffer.concat(round)));
  const peer = await open(`${LISTEN}&max_silence_duration_secs=5`);
  stream(peer, ...Array(rounds).fill(round).flat(), silence(0.4));
  peer.send('finalize');
  const finals = finalsOf(await peer.until('flush_done'));
  t.is(finals.length, 2);
  t.deepEqual(wordsOf(finals.map(({ text }) => text).join('')), wordsOf(`${SENTENCES.join(' ')} `.repeat(rounds)));
  await peer.close();
});

test.serial('a full service refuses new calls and serves the running ones, until it stops', async (t) => {
  await service.stop();
  service = await Service.start({ SYRINX_CALL_LOAD: '0.000001', SYRINX_SHUTDOWN_SECONDS: '3' });
  const [running, waiting, speaking, late] = await Promise.all([TURNS, TURNS, SPEAK, SPEAK].map((path) => open(path)));
  stream(running, spoken[0], silence(1));
  await running.next('turn.end');
  t.like(await t.throwsAsync(open(REALTIME)), { status: 503, body: { error: { code: 'service_unavailable' } } });
  stream(waiting, silence(1));
  t.like(await waiting.next('error'), { status_code: 503 });
  stream(running, spoken[1], silence(1));
  t.like(await running.next('turn.end'), { transcript: SENTENCES[1] });

  speaking.send(generation('a', '…', { continue: true, flush: true }));
  await speaking.next('flush_done');
  late.send(generation('b', '…'));
  t.like(await late.next('error'), { status_code: 503 });
  speaking.send(generation('c', '…'));
  t.deepEqual(typesOf(await speaking.until('done')), ['chunk', 'done']);

  // An idle socket is closed at once, a busy one when its turn is over, and a listener when the time is up.
  const stopped = service.stop();
  t.is(await late.closed, 1001);
  speaking.send(generation('a', '…'));
  t.deepEqual(typesOf(await speaking.until('done')), ['chunk', 'done']);
  t.is(await speaking.closed, 1001);
  t.is(await running.closed, 1001);
  t.is(await stopped, 0);
});
