// Times every feature through every interface that has it, on a small input and a large one.
import { Service } from '../../test/support/service.js';
import { toRaw, toWav } from '../../test/support/sockets.js';
import { each, timeMs } from '../calls.js';
import { endedChildrenMs, processorMs } from '../processes.js';
import { command } from './command.js';
import { CLONE, SPEECH_FEATURES, SPEECH_WAYS } from './speech.js';
import { sentencesOf } from './texts.js';
import { RATE, TRANSCRIPTION_FEATURES, TRANSCRIPTION_WAYS } from './transcription.js';

const SPEAKERS = { en: ['am_michael', 'bf_emma'], es: ['ef_dora', 'em_alex'], ja: ['jf_alpha', 'jm_kumo'] };
const SPEECH_BYTES_PER_SECOND = 48_000;
const CHARACTERS_PER_SECOND = 15;
const ENROLLED_CHARACTERS = 200;

/** Two speakers take turns. Each sentence is made once. */
function recorder(service) {
  const made = new Map();
  const say = (text, voice_id) =>
    made.get(text) ?? made.set(text, service.say(text, { voice_id, output_format: 'pcm' })).get(text);
  return async (kind, seconds, first) => {
    const sentences = sentencesOf(kind, seconds * CHARACTERS_PER_SECOND, first);
    const speech = Buffer.concat(await each(sentences, (text, index) => say(text, SPEAKERS[kind][index % 2])));
    const format = { sample_rate: RATE };
    const pcm = await toRaw(await toWav(speech), format);
    return { input: { pcm, wav: await toWav(pcm, format) }, seconds: speech.length / SPEECH_BYTES_PER_SECOND };
  };
}

async function enrol(service) {
  const recording = await service.say(sentencesOf('en', ENROLLED_CHARACTERS).join(' '), { voice_id: 'bm_george' });
  const options = ['--name', 'Benchmark', '--consent', 'The voice is synthetic.'];
  return (await command(service, ['voices', 'create', '-', ...options], recording)).trim();
}

/** One row for each size of input. A cell has the time on the clock, and then that of the processor. */
async function* rowsOf(service, ways, feature, inputs) {
  const calls = Object.values(ways).map((way) => way(feature));
  if (!calls.some(Boolean)) return;
  const usedMs = () => processorMs(service) + endedChildrenMs();
  // Loads the models that the feature needs.
  await calls.find(Boolean)(service, inputs[0].input);
  for (const { input, seconds } of inputs) {
    const cells = await each(calls, async (call) => {
      if (!call) return '';
      const before = usedMs();
      const ms = await timeMs(() => call(service, input));
      return `${Math.round(ms)}/${Math.round(usedMs() - before)}`;
    });
    yield line(`${feature.name}, ${seconds.toFixed(1)} s`, cells);
  }
}

const line = (label, cells) => [label.padEnd(24) + cells.map((cell) => cell.padStart(12)).join(''), {}];

async function* speechRows(service, ways, feature, characters) {
  const voice = feature.voice === CLONE ? await enrol(service) : feature.voice;
  const textOf = (length, first) => sentencesOf(feature.kind, length, first).join(' ');
  const timed = await each([textOf(1, 0), textOf(characters, 1)], async (input) => {
    const pcm = await service.say(input, { voice_id: voice, output_format: 'pcm' });
    return { input, seconds: pcm.length / SPEECH_BYTES_PER_SECOND };
  });
  yield* rowsOf(service, ways, { ...feature, voice }, timed);
}

export async function* matrix({ sizes }) {
  const service = await Service.start({ SYRINX_WYOMING_PORT: '0', SYRINX_WYOMING_KEY: 'Owner' });
  const [speechWays, transcriptionWays] = [SPEECH_WAYS, TRANSCRIPTION_WAYS].map((ways) =>
    Object.fromEntries(Object.entries(ways).filter(([name]) => sizes.interfaces?.includes(name) ?? true)),
  );
  const chosen = (features) => features.filter(({ name }) => sizes.features?.includes(name) ?? true);
  try {
    yield ['ms on the clock/ms of processor time, for this much audio', {}];
    yield line('Speech', Object.keys(speechWays));
    for (const feature of chosen(SPEECH_FEATURES))
      yield* speechRows(service, speechWays, feature, sizes.matrixCharacters);

    yield line('Transcription', Object.keys(transcriptionWays));
    const record = recorder(service);
    for (const feature of chosen(TRANSCRIPTION_FEATURES)) {
      const timed = [await record(feature.kind, 0.1, 0), await record(feature.kind, sizes.matrixSeconds, 1)];
      yield* rowsOf(service, transcriptionWays, feature, timed);
    }
  } finally {
    await service.stop();
  }
}
