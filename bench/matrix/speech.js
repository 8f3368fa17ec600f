// Each feature of speech, and each interface's way of asking for it. A way gives nothing for a feature that it lacks.
import { succeeded } from '../../test/support/service.js';
import { generation, Peer, RAW } from '../../test/support/sockets.js';
import { openWyoming } from '../../test/support/wyoming.js';
import { command } from './command.js';

const USUAL = { kind: 'en', voice: 'af_heart', format: 'pcm' };

export const CLONE = 'clone';

export const SPEECH_FEATURES = Object.entries({
  pcm: {},
  wav: { format: 'wav' },
  mp3: { format: 'mp3' },
  ogg: { format: 'ogg' },
  aac: { format: 'aac' },
  flac: { format: 'flac' },
  'word times': { wordTimes: true },
  Markdown: { kind: 'markdown' },
  mix: { voice: 'af_bella(2)+af_sky(1)' },
  clone: { voice: CLONE },
  Piper: { voice: 'en_US-john-medium' },
  Spanish: { kind: 'es', voice: 'ef_dora' },
  Japanese: { kind: 'ja', voice: 'jf_alpha' },
  Mandarin: { kind: 'zh', voice: 'zf_xiaobei' },
}).map(([name, feature]) => ({ ...USUAL, name, ...feature }));

async function post(service, path, fields) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(fields) };
  await (await succeeded(service.fetch(path, request))).arrayBuffer();
}

const native =
  (stream) =>
  ({ voice, format, wordTimes }) =>
  (service, text) =>
    service.say(text, { voice_id: voice, output_format: format, word_times: wordTimes, stream });

function openai({ voice, format, wordTimes }) {
  if (wordTimes) return undefined;
  const response_format = format === 'ogg' ? 'opus' : format;
  return (service, input) => post(service, '/v1/audio/speech', { input, voice, response_format });
}

function cartesia({ voice, format, wordTimes }) {
  const container = { pcm: 'raw', wav: 'wav', mp3: 'mp3' }[format];
  if (!container) return undefined;
  const fields = { voice, output_format: { ...RAW, container }, add_timestamps: wordTimes };
  return (service, transcript) => post(service, wordTimes ? '/tts/sse' : '/tts/bytes', { ...fields, transcript });
}

function socket({ voice, format, wordTimes }) {
  if (format !== 'pcm') return undefined;
  return async (service, text) => {
    const peer = await Peer.open(service, '/tts/websocket');
    peer.send(generation('turn', text, { voice, model_id: undefined, add_timestamps: wordTimes }));
    await peer.untilSuccess('done');
    await peer.close();
  };
}

function wyoming({ voice, format, wordTimes }) {
  if (format !== 'pcm' || wordTimes) return undefined;
  return async (service, text) => {
    const peer = await openWyoming(service);
    peer.send('synthesize', { text, voice: { name: voice } });
    await peer.untilSuccess('audio-stop');
    peer.socket.end();
  };
}

function cli({ voice, format, wordTimes }) {
  const options = ['-o', '-', '-f', format, '-v', voice, ...(wordTimes ? ['--word-times', '/dev/null'] : [])];
  return (service, text) => command(service, ['say', ...options], text);
}

export const SPEECH_WAYS = {
  native: native(false),
  streamed: native(true),
  OpenAI: openai,
  Cartesia: cartesia,
  socket,
  Wyoming: wyoming,
  CLI: cli,
};
