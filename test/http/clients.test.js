// The vendors' own packages, unmodified, against the running service.
import { once } from 'node:events';
import { globalAgent } from 'node:https';
import { createRequire } from 'node:module';
import { initializeLogger, stt as livekitStt } from '@livekit/agents';
import * as livekitCartesia from '@livekit/agents-plugin-cartesia';
import * as livekitOpenAi from '@livekit/agents-plugin-openai';
import test from 'ava';
import OpenAI, { toFile } from 'openai';
import { OpenAIRealtimeWS } from 'openai/realtime/ws';
import { WebSocket } from 'ws';
import { Client } from '../support/accounts.js';
import { framesOf, pcmOf, startAgent } from '../support/agent.js';
import { audioFile, probe, speech } from '../support/audio.js';
import { Service, syrinx, until } from '../support/service.js';
import { audioIn, Inbox, piecesOf, RAW, selfSigned, toRaw, toWav } from '../support/sockets.js';
import { wordsOf } from '../support/words.js';

// Its ES module cannot load ws, and Node 20 has no WebSocket of its own to fall back on.
const { Cartesia } = createRequire(import.meta.url)('@cartesia/cartesia-js');

const TTS = 'kokoro-82m-v1';
const STT = 'parakeet-0.6b-v3';
const QUESTION = 'What is the weather like today?';
const ORIGIN = 'https://app.example.com';

const { ca, settings: tls } = selfSigned();
let service;
let owner;
let secureUrl;
let openai;
let cartesia;
/** The question as a WAV file, and as its bare samples at 24 kHz. */
let wav;
let pcm;

test.before(async () => {
  initializeLogger({ pretty: false, level: 'silent' });
  service = await Service.start({
    ...tls,
    SYRINX_TLS_PORT: '0',
    SYRINX_MODEL_ALIASES: `tts-1=${TTS},whisper-1=${STT}`,
    SYRINX_VOICE_ALIASES: 'a-vendors-uuid=am_michael',
    SYRINX_CORS_ORIGINS: `${ORIGIN}/`,
    // A slow or busy machine would refuse a second listener. The bound has its own test, with the sockets.
    SYRINX_CALL_LOAD: '100',
  });
  secureUrl = (await service.logged(({ tls_url }) => tls_url)).tls_url;
  owner = new Client(service);
  openai = new OpenAI({ baseURL: `${service.url}/v1`, apiKey: service.key, maxRetries: 0 });
  cartesia = new Cartesia({ baseURL: service.url, apiKey: service.key, maxRetries: 0 });
  wav = await service.say(QUESTION);
  pcm = wav.subarray(44);
});
test.after.always(() => service?.stop());

const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
const silence = (seconds) => Buffer.alloc(48_000 * seconds);

async function assertSays(t, file, text, name = 'a.wav') {
  t.deepEqual(wordsOf((await service.hear(file, { name })).text), wordsOf(text), name);
}

async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

function inboxOf(emitter) {
  const inbox = new Inbox();
  emitter.on('event', (event) => inbox.add(event)).on('error', (error) => inbox.add({ type: 'error', error }));
  return inbox;
}

test.serial('4.5: openai speaks in six formats, streamed or buffered by container', async (t) => {
  const text = 'Close the window.';
  const types = { wav: 'wav', flac: 'flac', mp3: 'mpeg', opus: 'ogg', aac: 'aac', pcm: 'pcm' };
  for (const [format, type] of Object.entries(types)) {
    const response_format = format === 'wav' ? undefined : format;
    const response = await openai.audio.speech.create({ model: 'tts-1', voice: 'alloy', input: text, response_format });
    t.is(response.headers.get('content-type'), `audio/${type}`);
    t.is(response.headers.has('content-length'), format === 'wav' || format === 'flac', format);
    const bytes = await bytesOf(response);
    if (format === 'pcm') await assertSays(t, await toWav(bytes), text);
    else if (format === 'aac') await assertSays(t, await toWav(await toRaw(bytes, RAW)), text);
    else await assertSays(t, bytes, text, `a.${format}`);
  }
});

test.serial('6: the deltas of a speech event stream join into one file', async (t) => {
  for (const response_format of ['mp3', 'wav']) {
    const request = { model: TTS, voice: { id: 'af_heart' }, input: 'Good morning.', response_format };
    const response = await openai.audio.speech.create({ ...request, stream_format: 'sse' });
    t.is(response.headers.get('content-type'), 'text/event-stream');
    const lines = (await response.text()).trimEnd().split('\n\n');
    const events = lines.map((line) => JSON.parse(/^data: (.*)$/.exec(line)[1]));
    t.like(events.pop(), { type: 'speech.audio.done', usage: { total_tokens: 0 } });
    t.true(events.every(({ type }) => type === 'speech.audio.delta'));
    const file = Buffer.concat(events.map(({ audio }) => Buffer.from(audio, 'base64')));
    await assertSays(t, file, request.input, `a.${response_format}`);
  }
});

test.serial('4.6, 6: openai transcribes into every format, whatever the file is named', async (t) => {
  const create = async (fields) =>
    openai.audio.transcriptions.create({ model: 'whisper-1', file: await toFile(wav), ...fields });
  const seconds = pcm.length / 48_000;
  const plain = await create({ prompt: 'A forecast.', temperature: 0 });
  t.like(plain, { text: QUESTION, languages: [{ code: 'en' }], usage: { type: 'duration', seconds } });
  t.is(await create({ response_format: 'text', language: 'en' }), `${QUESTION}\n`);
  t.regex(await create({ response_format: 'srt' }), /^1\n00:00:00,\d{3} --> 00:00:0\d,\d{3}\nWhat is/);
  t.regex(await create({ response_format: 'vtt' }), /^WEBVTT\n\n(.*\n)?00:00:00\.\d{3} --> .*\nWhat is/);

  const verbose = await create({ response_format: 'verbose_json', timestamp_granularities: ['word', 'segment'] });
  t.like(verbose, { text: QUESTION, language: 'en', duration: seconds, segments: [{ id: 0, text: QUESTION }] });
  t.is(verbose.words.map(({ word }) => word).join(' '), QUESTION);
  t.true(
    verbose.words.every(({ start, end }, index) => start < end && end <= (verbose.words[index + 1]?.end ?? seconds)),
  );
  t.false('words' in (await create({ response_format: 'verbose_json' })));

  const diarized = await create({ response_format: 'diarized_json', chunking_strategy: { type: 'server_vad' } });
  t.like(diarized, { task: 'transcribe', segments: [{ id: 'seg_0', speaker: 'SPEAKER_00', text: QUESTION }] });
  t.like(await collect(await create({ stream: true })), [
    { type: 'transcript.text.delta', delta: QUESTION },
    { type: 'transcript.text.done', text: QUESTION },
  ]);
});

test.serial("a form's list keeps every item, however its name is repeated", async (t) => {
  const post = (path, entries) => {
    const body = new FormData();
    body.set('file', new Blob([wav]), 'question.wav');
    for (const entry of entries) body.append(...entry);
    return service.fetch(path, { method: 'POST', body });
  };
  for (const [first, second] of [
    ['', ''],
    ['[0]', '[1]'],
  ]) {
    const timed = await post('/v1/audio/transcriptions', [
      ['response_format', 'verbose_json'],
      [`timestamp_granularities${first}`, 'word'],
      [`timestamp_granularities${second}`, 'segment'],
    ]);
    t.like(await timed.json(), { words: [{ word: 'What' }], segments: [{ text: QUESTION }] });
  }
  const terms = await post('/v1/stt', [
    ['vocabulary', 'x'.repeat(101)],
    ['vocabulary', 'Syrinx'],
  ]);
  t.is(terms.status, 400);
});

test.serial('openai translates through Whisper', async (t) => {
  const file = await toFile(
    await audioFile(await speech('Buenos días, mi casa es muy grande.', { voice: 'es' }), 'wav'),
  );
  t.regex((await openai.audio.translations.create({ model: 'whisper-1', file })).text, /house|home/i);
});

test.serial("7.2.1: openai's errors have their class, the catalogue's code and a request id", async (t) => {
  const say = (fields, client = openai) =>
    client.audio.speech.create({ model: TTS, voice: 'af_heart', input: '…', ...fields });
  const refused = { instanceOf: OpenAI.BadRequestError, code: 'validation_error' };
  const unknown = await t.throwsAsync(say({ model: 'gpt-4o-mini-tts' }), { ...refused, message: /kokoro-82m-v1/ });
  t.like(unknown, { type: 'invalid_request_error', param: null });
  t.regex(unknown.requestID, /^req_/);
  await t.throwsAsync(say({ speed: 4 }), refused);
  t.is((await t.throwsAsync(say({ response_format: 'ogg' }), refused)).param, 'response_format');
  t.is((await t.throwsAsync(say({ input: undefined }), refused)).param, 'input');
  const stranger = openai.withOptions({ apiKey: 'sk-other' });
  await t.throwsAsync(say({}, stranger), { instanceOf: OpenAI.AuthenticationError, code: 'unauthorized' });
  await t.throwsAsync(openai.models.retrieve('nothing'), { instanceOf: OpenAI.NotFoundError });

  // With retries on, the SDK would otherwise sleep until midnight.
  const { key } = await owner.newCustomer({ key: { limits: { audio_minutes_per_day: 0.001 } } });
  const limited = openai.withOptions({ apiKey: key, maxRetries: 2 });
  await say({}, limited);
  await t.throwsAsync(say({}, limited), { instanceOf: OpenAI.RateLimitError, code: 'rate_limited' });
});

test.serial("models are listed for openai, and with no key for Open WebUI's settings page", async (t) => {
  const { data } = await openai.models.list();
  t.deepEqual(
    await openai.models.retrieve('tts-1'),
    data.find(({ id }) => id === TTS),
  );
  const optional = 'whisper-turbo-v3';
  t.is((await service.fetch(`/v1/models/${optional}`)).status, data.some(({ id }) => id === optional) ? 200 : 404);
  const open = async (path) => (await fetch(`${service.url}/v1/audio/${path}`)).json();
  const { voices } = await open('voices');
  t.deepEqual(
    voices.find(({ id }) => id === 'af_heart'),
    { id: 'af_heart', name: 'Heart (af_heart)' },
  );
  t.deepEqual(await open('models'), { models: data.filter(({ task }) => task === 'tts').map(({ id }) => ({ id })) });
});

test.serial('CORS lets in the origins that are set, and no others', async (t) => {
  const preflight = { 'access-control-request-method': 'POST', 'access-control-request-headers': 'authorization' };
  const ask = (origin, method, headers) =>
    fetch(`${service.url}/v1/audio/speech`, { method, headers: { origin, ...headers } });
  const allowed = await ask(ORIGIN, 'OPTIONS', preflight);
  t.like(Object.fromEntries(allowed.headers), {
    'access-control-allow-origin': ORIGIN,
    'access-control-allow-headers': 'authorization',
    'access-control-allow-credentials': undefined,
  });
  t.regex((await ask(ORIGIN, 'POST')).headers.get('access-control-expose-headers'), /X-Request-Id/);
  t.false((await ask('https://other.example.com', 'OPTIONS', preflight)).headers.has('access-control-allow-origin'));
});

test.serial('TLS has the main port unless it is given its own, and an idle socket is closed', async (t) => {
  const secure = await Service.start({ ...tls, SYRINX_SOCKET_IDLE_SECONDS: '0.2' });
  t.regex(secure.url, /^https:/);
  const options = { ca, headers: { 'x-api-key': secure.key } };
  t.is((await once(new WebSocket(`${secure.url}/tts/websocket`, options), 'close'))[0], 1001);
  await secure.stop();
  const { stderr } = await syrinx(['serve'], { settings: { ...tls, SYRINX_TLS_KEY_FILE: tls.SYRINX_TLS_CERT_FILE } });
  t.regex(stderr, /Could not serve TLS from .*SYRINX_TLS_KEY_FILE/);
});

test.serial("openai's Realtime client transcribes over TLS", async (t) => {
  const realtime = new OpenAIRealtimeWS(
    { model: STT, options: { ca } },
    openai.withOptions({ baseURL: `${secureUrl}/v1` }),
  );
  const inbox = inboxOf(realtime);
  await inbox.next('session.created');
  for (const piece of piecesOf(Buffer.concat([pcm, silence(1)]), 4800)) {
    realtime.send({ type: 'input_audio_buffer.append', audio: piece.toString('base64') });
  }
  t.like(await inbox.next(({ type }) => /completed|error/.test(type)), { transcript: QUESTION });
  realtime.close();
});

const request = (transcript, output_format = RAW) => ({ model_id: TTS, voice: 'af_heart', transcript, output_format });

test.serial('4.7: cartesia-js gets bytes at every rate and encoding', async (t) => {
  const text = 'Good morning.';
  const seconds = (await bytesOf(cartesia.tts.generate(request(text)))).length / 48_000;
  const formats = [
    [8000, 'pcm_mulaw', 1],
    [8000, 'pcm_alaw', 1],
    [16_000, 'pcm_s16le', 2],
    [22_050, 'pcm_f32le', 4],
    [44_100, 'pcm_s16le', 2],
    [48_000, 'pcm_f32le', 4],
  ];
  for (const [sample_rate, encoding, width] of formats) {
    const format = { container: 'raw', encoding, sample_rate };
    const bytes = await bytesOf(cartesia.tts.generate(request(text, format)));
    t.true(Math.abs(bytes.length / width - seconds * sample_rate) <= 2, `${encoding} at ${sample_rate}`);
    await assertSays(t, await toWav(bytes, format), text);
  }
  const file = async (format) => probe(await bytesOf(cartesia.tts.generate(request('…', format))));
  t.like(await file({ container: 'wav', encoding: 'pcm_mulaw', sample_rate: 8000 }), { codec_name: 'pcm_mulaw' });
  const mp3 = { container: 'mp3', sample_rate: 44_100, bit_rate: 128_000 };
  t.like(await file(mp3), { codec_name: 'mp3', sample_rate: '44100', bit_rate: '128000' });
  t.like(await file({ ...mp3, sample_rate: 8000, bit_rate: 192_000 }), { sample_rate: '8000' });

  const error = await t.throwsAsync(cartesia.tts.generate({ ...request(text), model_id: 'sonic-3' }));
  t.like(error, { status: 400, error: { error_code: 'validation_error' } });
  t.regex(error.message, /kokoro-82m-v1/);
});

test.serial('cartesia-js reads events with word times, and no tag is spoken', async (t) => {
  const fields = { voice: { mode: 'id', id: 'a-vendors-uuid' }, add_timestamps: true, context_id: 'one' };
  const events = await collect(
    await cartesia.tts.generateSSE({ ...request('<emotion value="calm" />Good morning.'), ...fields }),
  );
  t.like(events[0], { type: 'timestamps', context_id: 'one', word_timestamps: { words: ['Good', 'morning.'] } });
  t.like(events.at(-1), { type: 'done', done: true });
  await assertSays(t, await toWav(audioIn(events)), 'Good morning.');
});

test.serial('what is in a spell tag is spelled, and reported as it was sent', async (t) => {
  const fields = { ...request('The code is <spell>bead</spell>.'), add_timestamps: true };
  const events = await collect(await cartesia.tts.generateSSE(fields));
  t.is(events.flatMap(({ word_timestamps }) => word_timestamps?.words ?? []).join(' '), 'The code is bead.');
  t.regex((await service.hear(await toWav(audioIn(events)))).text, /\bB\W*E\W*A\W*D\b/);
});

test.serial('4.7: cartesia-js runs two contexts on a TLS socket, with text in fragments', async (t) => {
  const socket = await cartesia.withOptions({ baseURL: secureUrl }).tts.websocket({ ca });
  const texts = ['The marmalade is ready. Come and eat.', 'Please close the window.'];
  const format = { container: 'raw', encoding: 'pcm_mulaw', sample_rate: 8000 };
  const contexts = [RAW, format].map((output_format) =>
    socket.context({ model_id: TTS, voice: 'af_heart', output_format, add_timestamps: true }),
  );
  for (let start = 0; start < 40; start += 4) {
    for (const [index, context] of contexts.entries())
      await context.push({ transcript: texts[index].slice(start, start + 4) });
  }
  await contexts[1].flush();
  for (const context of contexts) await context.no_more_inputs();
  const [first, second] = await Promise.all(contexts.map((context) => collect(context.receive())));
  socket.close();

  await assertSays(t, await toWav(audioIn(first)), texts[0]);
  await assertSays(t, await toWav(audioIn(second), format), texts[1]);
  t.like(
    second.find(({ type }) => type === 'flush_done'),
    { flush_id: 1, flush_done: true, done: false },
  );
  const column = (name) => first.flatMap(({ word_timestamps }) => word_timestamps?.[name] ?? []);
  t.is(column('words').join(' '), texts[0]);
  t.deepEqual(
    column('start'),
    column('start').toSorted((a, b) => a - b),
  );
  const tail = audioIn(first).length / 48_000 - column('end').at(-1);
  t.true(tail > 0.1 && tail < 0.8, `the last word ends ${tail} s before the audio`);
});

test.serial('cartesia-js listens on both of its STT sockets', async (t) => {
  const parameters = { model: STT, encoding: 'pcm_s16le', sample_rate: 24_000 };
  const manual = cartesia.stt.manualFinalize.websocket(parameters);
  const auto = cartesia.stt.autoFinalize.websocket(parameters);
  const [transcripts, turns] = [manual, auto].map(inboxOf);
  for (const piece of piecesOf(pcm, 4800)) for (const socket of [manual, auto]) socket.sendRaw(piece);
  manual.send('finalize');
  auto.send({ type: 'close' });
  t.like(
    (await transcripts.until('flush_done')).find(({ is_final }) => is_final),
    { text: QUESTION, language: 'en' },
  );
  t.like(await turns.next('turn.end'), { transcript: QUESTION });
  manual.send('close');
  await transcripts.next('done');
});

const cartesiaPlugin = (apiKey = service.key) => ({
  tts: (options) =>
    new livekitCartesia.TTS({ baseUrl: service.url, apiKey, model: TTS, voice: 'af_heart', ...options }),
  stt: () => new livekitCartesia.STT({ baseUrl: service.url, apiKey, model: STT }),
});
const openAiOptions = (model) => ({ baseURL: `${service.url}/v1`, apiKey: service.key, model });
const audioOf = (events) => toWav(pcmOf(events.flatMap(({ frame }) => frame ?? [])));

test.serial("4.7: LiveKit's plugins speak", async (t) => {
  const text = 'Your parcel left this morning. It should arrive by noon.';
  const streaming = cartesiaPlugin().tts();
  const stream = streaming.stream();
  stream.pushText(text);
  stream.endInput();
  const events = await collect(stream);
  await streaming.close();
  await assertSays(t, await audioOf(events), text);
  t.is(events.flatMap(({ timedTranscripts = [] }) => timedTranscripts.map((word) => word.text)).join(''), `${text} `);

  // It posts to /tts/bytes over TLS whatever the URL says, through the global agent.
  globalAgent.options.ca = ca;
  for (const tts of [cartesiaPlugin().tts({ baseUrl: secureUrl }), new livekitOpenAi.TTS(openAiOptions(TTS))]) {
    await assertSays(t, await audioOf(await collect(tts.synthesize('Close the window.'))), 'Close the window.');
  }
});

test.serial("LiveKit's plugins listen", async (t) => {
  const { START_OF_SPEECH, FINAL_TRANSCRIPT, END_OF_SPEECH } = livekitStt.SpeechEventType;
  for (const stt of [cartesiaPlugin().stt(), new livekitOpenAi.STT(openAiOptions(STT))]) {
    const stream = stt.stream();
    for (const frame of framesOf(Buffer.concat([pcm, silence(1.5)]))) stream.pushFrame(frame);
    const events = new Map();
    for await (const event of stream) {
      events.set(event.type, event);
      if ([START_OF_SPEECH, FINAL_TRANSCRIPT, END_OF_SPEECH].every((type) => events.has(type))) break;
    }
    stream.close();
    t.is(events.get(FINAL_TRANSCRIPT).alternatives[0].text, QUESTION, stt.label);
  }
  const batch = new livekitOpenAi.STT({ ...openAiOptions(STT), useRealtime: false });
  t.is((await batch.recognize(framesOf(pcm))).alternatives[0].text, QUESTION);
});

/** Counts the audio that this process's sockets carry, in seconds. */
function watchSockets(t) {
  const carried = { tts: 0, stt: 0, sockets: new Set() };
  const { emit, send } = WebSocket.prototype;
  t.teardown(() => Object.assign(WebSocket.prototype, { emit, send }));
  WebSocket.prototype.send = function (data, ...rest) {
    carried.sockets.add(this);
    if (typeof data !== 'string') carried.stt += data.byteLength / 32_000;
    send.call(this, data, ...rest);
  };
  WebSocket.prototype.emit = function (name, data, ...rest) {
    if (name === 'message') carried.tts += audioIn([JSON.parse(data)]).length / 48_000;
    return emit.call(this, name, data, ...rest);
  };
  return carried;
}

test.serial('a LiveKit agent hears, answers, is interrupted and answers again, and pays for that audio', async (t) => {
  const customer = await owner.newCustomer();
  const interruption = (await service.say('Stop, that is enough for now.', { voice_id: 'am_michael' })).subarray(44);
  const carried = watchSockets(t);
  const heard = [];
  const answer = (text) =>
    new ReadableStream({
      start(controller) {
        // The first reply is never finished, so that it is still being made when the user cuts in.
        if (heard.push(text) === 1)
          return controller.enqueue('It will be sunny all day in the city. Tomorrow brings rain and');
        controller.enqueue('Very well, goodbye.');
        controller.close();
      },
    });
  const plugin = cartesiaPlugin(customer.key);
  const tts = plugin.tts({ chunkTimeout: 60_000 });
  const { session, microphone, loudspeaker } = await startAgent({ stt: plugin.stt(), tts, answer });
  const { replies } = loudspeaker;

  microphone.say(pcm);
  await until(() => replies[0]);
  microphone.say(interruption);
  await until(() => replies[1]?.interrupted !== undefined);
  await session.close();
  await tts.close();
  await Promise.all([...carried.sockets].map((ws) => ws.readyState === WebSocket.CLOSED || once(ws, 'close')));

  t.deepEqual(heard.map(wordsOf), [QUESTION, 'Stop, that is enough for now.'].map(wordsOf));
  t.deepEqual(
    replies.map(({ interrupted }) => interrupted),
    [true, false],
  );
  await assertSays(t, await toWav(pcmOf(replies[1].frames)), 'Very well, goodbye.');
  t.regex((await service.hear(await toWav(pcmOf(replies[0].frames)))).text, /^It will be sunny/);

  const isOurs = ({ msg, key_id }) => msg === 'socket request' && key_id === customer.id;
  await until(() => service.log.filter(isOurs).length === 3);
  const charges = await owner.chargesOf(customer);
  const billed = (model) =>
    charges.filter((charge) => charge.model === model).map(({ audio_seconds }) => audio_seconds);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  t.is(billed(TTS).length, 2);
  // A write that was on its way at the hang-up is free.
  t.true(
    sum(billed(TTS)) <= carried.tts + 1e-6 && sum(billed(TTS)) >= carried.tts - 0.51,
    `${billed(TTS)} of ${carried.tts}`,
  );
  t.true(
    sum(billed(STT)) <= carried.stt + 1e-6 && sum(billed(STT)) >= carried.stt - 0.33,
    `${billed(STT)} of ${carried.stt}`,
  );
});
