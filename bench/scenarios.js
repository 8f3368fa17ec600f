// Each scenario yields rows of [label, figures].
import { setTimeout as sleep } from 'node:timers/promises';
import { billing, crashes } from './billing.js';
import { each, listenTo, median, probe, timeMs, transcribe } from './calls.js';
import { dashboard } from './dashboard.js';
import { dashboardRoutes } from './dashboard-routes.js';
import { SENTENCES, textOf } from './inputs.js';
import { languages } from './languages.js';
import { conversations, idleSockets, liveAccuracy, liveFinal, socketSpeech } from './live.js';
import { matrix } from './matrix/index.js';
import { piper } from './piper.js';
import { memoryMb, processorMs, watchMemory } from './processes.js';

const times = (count, item) => Array(count).fill(item);
const ignoreAbort = (error) => {
  if (error.name !== 'AbortError') throw error;
};

async function* start({ service, startMs, idleMb }) {
  const { threads, instructionSet, arithmetic } = await service.logged(({ msg }) => msg === 'ready');
  yield [`${threads} threads, ${instructionSet}, ${arithmetic}`, {}];
  yield ['both models loaded', { ready_ms: startMs, memory_mb: idleMb }];
}

async function* tts({ service, sizes }) {
  const inputs = { sentences: SENTENCES, paragraphs: times(2, textOf(sizes.paragraphCharacters)) };
  for (const [label, texts] of Object.entries(inputs)) {
    for (const callers of [1, 2]) {
      let audio;
      const ms = await timeMs(async () => {
        audio = await each(texts, (text) => service.say(text, { output_format: 'pcm' }), callers);
      });
      const audioMs = Buffer.concat(audio).length / 48;
      yield [
        `${label}, ${callers} at once`,
        { chars_per_s: (texts.join('').length / ms) * 1000, x_real_time: audioMs / ms },
      ];
    }
  }
}

async function* stt({ service, recordings, sizes }) {
  for (const [seconds, count] of [
    [5, 16],
    [25, 4],
    [sizes.mediumSeconds, 2],
  ]) {
    const clips = times(count, await recordings.of(seconds));
    for (const callers of [1, 2]) {
      const ms = await timeMs(() => each(clips, (clip) => transcribe(service, clip), callers));
      yield [`${seconds} s clips, ${callers} at once`, { x_real_time: (count * seconds * 1000) / ms }];
    }
  }
}

async function* stream({ service }) {
  for (const callers of [1, 2]) {
    const heard = await each([...SENTENCES, textOf(300)], (text) => listenTo(service, text), callers);
    const firsts = heard.map(({ firstAudioMs }) => firstAudioMs);
    const stalled = heard.reduce((sum, { stalledMs }) => sum + stalledMs, 0);
    yield [
      `${callers} at once`,
      { first_audio_ms: median(firsts), worst_ms: Math.max(...firsts), stalled_ms: stalled },
    ];
  }
}

async function* overhead({ service, recordings }) {
  const clip = await recordings.of(7);
  const requests = {
    '7 s clip': () => transcribe(service, clip),
    'sentence as wav': () => service.say(SENTENCES[0]),
    'sentence as mp3': () => service.say(SENTENCES[0], { output_format: 'mp3' }),
  };
  for (const [label, request] of Object.entries(requests)) {
    const runs = await each(times(15), () => probe(service, request));
    const total = median(runs.map(({ requestMs }) => requestMs));
    const outside = median(runs.map(({ requestMs, modelMs }) => requestMs - modelMs));
    yield [label, { total_ms: total, outside_model_ms: outside, outside_model_percent: (100 * outside) / total }];
  }
}

async function* longUpload({ service, recordings, sizes }) {
  const long = await recordings.of(sizes.longSeconds);
  let ms;
  const memory = await watchMemory(service, async () => (ms = await timeMs(() => transcribe(service, long))));
  yield [
    `${long.seconds} s`,
    { x_real_time: (long.seconds * 1000) / ms, above_idle_mb: Math.max(...memory) - memory[0] },
  ];
}

async function* longStream({ service, sizes }) {
  const text = textOf(sizes.longCharacters);
  let heard;
  const memory = await watchMemory(service, async () => (heard = await listenTo(service, text)));
  const half = memory.length >> 1;
  yield [
    `${text.length} characters`,
    {
      first_audio_ms: heard.firstAudioMs,
      stalled_ms: heard.stalledMs,
      first_half_above_idle_mb: Math.max(...memory.slice(0, half)) - memory[0],
      second_half_above_idle_mb: Math.max(...memory.slice(half)) - memory[0],
    },
  ];
}

async function* beside({ service, recordings, sizes }) {
  const [clip, long] = [await recordings.of(5), await recordings.of(sizes.longSeconds)];
  const requests = {
    '5 s clip': () => timeMs(() => transcribe(service, clip)),
    'first audio': async () => (await listenTo(service, SENTENCES[0], { firstOnly: true })).firstAudioMs,
  };
  for (const [label, request] of Object.entries(requests)) {
    const idle = median(await each(times(5), () => sleep(200).then(request)));
    let isRunning = true;
    const upload = transcribe(service, long).finally(() => (isRunning = false));
    const busy = [];
    while (isRunning) {
      busy.push(await request());
      await sleep(500);
    }
    await upload;
    const figures = { idle_ms: idle, beside_ms: median(busy), worst_ms: Math.max(...busy), allowed_ms: 2 * idle + 300 };
    yield [`${label} beside ${long.seconds} s`, figures];
  }
}

async function* eventLoop({ service, recordings, sizes }) {
  const [clip, long] = [await recordings.of(5), await recordings.of(sizes.longSeconds)];
  async function fullLoad() {
    let isRunning = true;
    const repeat = async (request) => {
      while (isRunning) await request().then(() => sleep(1000));
    };
    await Promise.all([
      transcribe(service, long).finally(() => (isRunning = false)),
      repeat(() => transcribe(service, clip)),
      repeat(() => service.say(SENTENCES[1], { stream: true, output_format: 'mp3' })),
      repeat(() => service.say(SENTENCES[6], { output_format: 'ogg' })),
    ]);
  }
  const { loopP99Ms, loopMaxMs } = await probe(service, fullLoad, { watchLoop: true });
  yield ['a long upload and three callers', { delay_p99_ms: loopP99Ms, delay_max_ms: loopMaxMs }];
}

/** The time until the service starts 100 ms in which it uses under a fifth of a core. Good to about 20 ms. */
async function msUntilIdle(service) {
  const start = performance.now();
  const samples = [];
  for (;;) {
    samples.push({ at: performance.now(), used: processorMs(service) });
    const earlier = samples.at(-11);
    if (earlier && samples.at(-1).used - earlier.used <= 20) return earlier.at - start;
    await sleep(10);
  }
}

async function* hangUp({ service, recordings, sizes }) {
  const long = await recordings.of(sizes.longSeconds);
  const text = textOf(10_000);
  const requests = {
    upload: (signal) => transcribe(service, long, { signal }),
    'buffered speech': (signal) => service.tts({ text }, { signal }),
    stream: async (signal) => (await service.tts({ text, stream: true }, { signal })).arrayBuffer(),
  };
  for (const [label, request] of Object.entries(requests)) {
    const caller = new AbortController();
    const pending = request(caller.signal).then(() => 'finished', ignoreAbort);
    await sleep(sizes.hangUpAfterMs - 200);
    const usedMs = processorMs(service);
    const busyCores = await timeMs(() => sleep(200)).then((ms) => (processorMs(service) - usedMs) / ms);
    caller.abort();
    const stopMs = await msUntilIdle(service);
    yield (await pending)
      ? [`${label}: finished before the hang-up`, {}]
      : [label, { busy_cores_before: busyCores, work_stops_ms: stopMs }];
  }
}

async function* manyRequests({ service, sizes }) {
  const { data: voices } = await (await service.fetch('/v1/voices')).json();
  const formats = ['wav', 'mp3', 'ogg', 'flac'];
  const words = SENTENCES.join(' ').split(' ');
  const quarter = sizes.requests / 4;
  for (let done = 0; done < sizes.requests; done += quarter) {
    const roundTrip = async (_, offset) => {
      const index = done / 2 + offset;
      const from = (index * 7) % (words.length - 6);
      const format = formats[index % formats.length];
      const text = words.slice(from, from + 1 + (index % 5)).join(' ');
      const bytes = await service.say(text, { voice_id: voices[index % voices.length].id, output_format: format });
      await transcribe(service, { bytes, name: `a.${format}` });
    };
    await each(times(quarter / 2), roundTrip, 2);
    yield [`after ${done + quarter}`, { memory_mb: memoryMb(service) }];
  }
}

export const SCENARIOS = {
  start,
  tts,
  stt,
  stream,
  piper,
  overhead,
  'long-upload': longUpload,
  'long-stream': longStream,
  beside,
  'event-loop': eventLoop,
  'hang-up': hangUp,
  'many-requests': manyRequests,
  'socket-speech': socketSpeech,
  'live-final': liveFinal,
  'live-accuracy': liveAccuracy,
  'idle-sockets': idleSockets,
  conversations,
  languages,
  matrix,
  billing,
  dashboard,
  'dashboard-routes': dashboardRoutes,
  crashes,
};
