// The scenarios of the sockets.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Service } from '../test/support/service.js';
import { audioIn, generation, Peer, piecesOf, toRaw } from '../test/support/sockets.js';
import { wordErrors, wordsOf } from '../test/support/words.js';
import { each, listenTo, median, timeMs } from './calls.js';
import { percentile } from './figures.js';
import { SENTENCES } from './inputs.js';
import { memoryMb, processorMs } from './processes.js';

const CORPUS = new URL('../../shared/corpus/english/', import.meta.url);
const FORMAT = { sample_rate: 16_000 };
const BYTES_PER_MS = 32;
const FRAME_MS = 20;

const silence = (ms) => Buffer.alloc(ms * BYTES_PER_MS);

/** Notes when each message arrived. */
async function open(service, path) {
  const peer = await Peer.open(service, path);
  peer.ws.on('message', () => (peer.all.at(-1).atMs = performance.now()));
  return peer;
}

/** Sends audio in frames, at `speed` times real time. */
async function play(pcm, send, { speed = 1, frameMs = FRAME_MS } = {}) {
  let dueMs = performance.now();
  for (const frame of piecesOf(pcm, frameMs * BYTES_PER_MS)) {
    dueMs += frameMs / speed;
    if (dueMs > performance.now()) await sleep(dueMs - performance.now());
    send(frame);
  }
}

async function openRealtime(service) {
  const peer = await open(service, '/v1/realtime');
  peer.send({ type: 'session.update', session: { audio: { input: { format: { type: 'audio/pcm', rate: 16_000 } } } } });
  await peer.next('session.updated');
  const append = (frame) => peer.send({ type: 'input_audio_buffer.append', audio: frame.toString('base64') });
  return Object.assign(peer, { append });
}

/** For each utterance: the time from the decision that speech had ended to its transcript. */
function finalDelays({ all }) {
  const times = (ending) => all.filter(({ type }) => type.endsWith(ending)).map(({ atMs }) => atMs);
  const stops = times('speech_stopped');
  return times('completed').map((atMs, index) => atMs - stops[index]);
}

/** When a turn's audio began, and for how long a listener would then have run dry. */
async function reply(peer, text) {
  const start = performance.now();
  peer.send(generation('turn', `${text} `, { continue: true, max_buffer_delay_ms: 0, add_timestamps: true }));
  peer.send(generation('turn', ' '));
  const messages = await peer.until('done');
  const chunks = messages.filter(({ data }) => data);
  if (chunks.length === 0) throw new Error(messages[0].message);
  let playsUntil = chunks[0].atMs;
  let stalledMs = 0;
  for (const chunk of chunks) {
    stalledMs += Math.max(0, chunk.atMs - playsUntil);
    playsUntil = Math.max(playsUntil, chunk.atMs) + audioIn([chunk]).length / 48;
  }
  return { firstAudioMs: chunks[0].atMs - start, stalledMs };
}

export async function* socketSpeech({ service }) {
  const peer = await open(service, '/tts/websocket');
  const pairs = await each([...SENTENCES, ...SENTENCES, ...SENTENCES], async (text) => ({
    http: (await listenTo(service, text)).firstAudioMs,
    socket: (await reply(peer, text)).firstAudioMs,
  }));
  await peer.close();
  const of = (figure) => median(pairs.map(figure));
  yield [
    'first audio',
    {
      http_ms: of(({ http }) => http),
      socket_ms: of(({ socket }) => socket),
      later_ms: of(({ http, socket }) => socket - http),
    },
  ];
}

/** About five seconds of speech, with its closing silence. */
const utteranceOf = async (service) => toRaw(await service.say(SENTENCES[7]), FORMAT);

export async function* liveFinal({ service }) {
  const speech = await utteranceOf(service);
  const peer = await openRealtime(service);
  const audio = Buffer.concat(
    Array(4)
      .fill([speech, silence(700)])
      .flat(),
  );
  const usedMs = processorMs(service);
  const start = performance.now();
  await play(audio, peer.append);
  await peer.close();
  const delays = finalDelays(peer);
  const stops = peer.all.filter(({ type }) => type.endsWith('speech_stopped'));
  yield [
    `${(speech.length / BYTES_PER_MS / 1000).toFixed(1)} s utterances`,
    {
      decision_after_speech_ms: median(stops.map(({ atMs, audio_end_ms }) => atMs - start - audio_end_ms)),
      final_after_decision_ms: median(delays),
      worst_ms: Math.max(...delays),
      percent_of_a_core: (100 * (processorMs(service) - usedMs)) / (performance.now() - start),
    },
  ];
}

export async function* liveAccuracy({ service, sizes }) {
  if (!existsSync(CORPUS)) return yield ['skipped without ../shared/corpus', {}];
  const rows = readFileSync(new URL('manifest.tsv', CORPUS), 'utf8').trim().split('\n').slice(1);
  const clips = rows
    .map((row) => row.split('\t'))
    .filter(([file]) => !file.includes('train'))
    .filter((_, index) => index % sizes.everyNthClip === 0);
  const score = async ([name, , , , text]) => {
    const bytes = readFileSync(new URL(name, CORPUS));
    const uploaded = (await service.hear(bytes, { name })).text;
    const peer = await Peer.open(service, '/stt/websocket');
    // Slowly enough that the service keeps up, and so judges each moment without knowing what follows.
    await play(await toRaw(bytes, FORMAT), (frame) => peer.send(frame), { speed: 8, frameMs: 100 });
    peer.send('close');
    const finals = (await peer.until('done')).filter(({ is_final }) => is_final);
    const live = finals.map((final) => final.text).join('');
    const errorsIn = (heard) => wordErrors(wordsOf(text), wordsOf(heard));
    return { words: wordsOf(text).length, upload: errorsIn(uploaded), live: errorsIn(live) };
  };
  const scores = await each(clips, score, 3);
  const total = (name) => scores.reduce((sum, clip) => sum + clip[name], 0);
  const percent = (name) => (100 * total(name)) / total('words');
  yield [
    `${clips.length} clips, ${total('words')} words`,
    { upload_wer: percent('upload'), live_wer: percent('live') },
  ];
}

export async function* idleSockets({ service }) {
  const paths = ['/tts/websocket', '/v1/realtime', '/stt/websocket', '/stt/turns/websocket'];
  await (await Peer.open(service, paths[1])).close();
  const before = memoryMb(service);
  const peers = await each(Array(1000).fill(), (_, index) => Peer.open(service, paths[index % paths.length]), 20);
  await sleep(1000);
  const usedMs = processorMs(service);
  const idleMs = await timeMs(() => sleep(3000));
  yield [
    '1,000 on the four routes',
    { added_mb: memoryMb(service) - before, percent_of_a_core: (100 * (processorMs(service) - usedMs)) / idleMs },
  ];
  await Promise.all(peers.map((peer) => peer.close()));
}

/** The caller and the agent take turns of about five seconds, and the microphone is never off. */
async function converse(service, speech, startMs, turns) {
  await sleep(startMs);
  const [ear, mouth] = await Promise.all([openRealtime(service), open(service, '/tts/websocket')]);
  const round = Buffer.concat([speech, silence(6000)]);
  const microphone = play(Buffer.concat(Array(turns).fill(round)).subarray(0, -5000 * BYTES_PER_MS), ear.append);
  const replies = [];
  while (replies.length < turns) {
    await ear.next(({ type }) => type.endsWith('completed'));
    replies.push(await reply(mouth, SENTENCES[4]));
  }
  await microphone;
  await Promise.all([ear.close(), mouth.close()]);
  return { finals: finalDelays(ear), replies };
}

/** How many calls the service lets in, which it judges from the speeds that it has measured. */
async function countAdmitted(service) {
  const peers = [];
  for (;;) {
    const peer = await Peer.open(service, '/stt/websocket').catch(() => undefined);
    if (!peer) break;
    peers.push(peer);
    peer.send(silence(FRAME_MS));
    peer.send('finalize');
    await peer.next('flush_done');
  }
  await Promise.all(peers.map((peer) => peer.close()));
  return peers.length;
}

export async function* conversations({ service, sizes }) {
  const speech = await utteranceOf(service);
  await converse(service, speech, 0, 1);
  yield ['admitted by default', { calls: await countAdmitted(service) }];

  const unbounded = await Service.start({ SYRINX_CALL_LOAD: '1000' });
  try {
    await converse(unbounded, speech, 0, 1);
    for (const count of sizes.conversations) {
      const roundMs = speech.length / BYTES_PER_MS + 6000;
      const starts = Array.from({ length: count }, (_, index) => (roundMs * index) / count);
      const calls = await Promise.all(starts.map((startMs) => converse(unbounded, speech, startMs, 2)));
      const replies = calls.flatMap((call) => call.replies);
      yield [
        `${count} at once`,
        {
          final_p95_ms: percentile(
            calls.flatMap(({ finals }) => finals),
            0.95,
          ),
          first_audio_p95_ms: percentile(
            replies.map(({ firstAudioMs }) => firstAudioMs),
            0.95,
          ),
          replies_that_stalled: replies.filter(({ stalledMs }) => stalledMs > FRAME_MS).length,
        },
      ];
    }
  } finally {
    await unbounded.stop();
  }
}
