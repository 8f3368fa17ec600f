// Each feature of transcription, and each interface's way of asking for it. A way gives nothing for a feature that it lacks.
import { succeeded } from '../../test/support/service.js';
import { Peer, piecesOf } from '../../test/support/sockets.js';
import { openWyoming } from '../../test/support/wyoming.js';
import { command } from './command.js';

export const RATE = 16_000;
/** A tenth of a second. The sockets are sent their audio as fast as they take it. */
const PIECE_BYTES = RATE / 5;
const TERMS = ['Okonkwo', 'Llandudno', 'Kubernetes', 'ibuprofen', 'northern pier', 'Szczecin', 'rye', 'Aoife'];

export const TRANSCRIPTION_FEATURES = Object.entries({
  plain: {},
  hint: { language: 'en' },
  'word times': { wordTimes: true },
  subtitles: { subtitles: true },
  vocabulary: { terms: TERMS },
  denoise: { switch: 'denoise' },
  diarize: { switch: 'diarize' },
  'language tags': { switch: 'language_tags' },
  Spanish: { kind: 'es' },
  Whisper: { model: 'whisper-small-v1' },
  Japanese: { kind: 'ja' },
  translation: { kind: 'es', translate: true },
}).map(([name, feature]) => ({ kind: 'en', name, ...feature }));

/** Fields that are undefined are left out, and a list gives one for each item. */
const entriesOf = (fields) =>
  Object.entries(fields).flatMap(([name, value = []]) => [value].flat().map((item) => [name, String(item)]));

const upload =
  (path, fields) =>
  async (service, { wav }) => {
    const body = new FormData();
    body.set('file', new Blob([wav]), 'audio.wav');
    for (const [name, value] of entriesOf(fields)) body.append(name, value);
    await (await succeeded(service.fetch(path, { method: 'POST', body }))).text();
  };

function native({ model, language, wordTimes, subtitles, terms, translate, switch: name }) {
  if (translate) return undefined;
  const fields = { model, language, word_times: wordTimes, vocabulary: terms?.join() };
  return upload('/v1/stt', { ...fields, transcript_format: subtitles && 'srt', ...(name && { [name]: true }) });
}

function openai({ model, language, wordTimes, subtitles, terms, translate, switch: name }) {
  if (name && name !== 'diarize') return undefined;
  return upload(`/v1/audio/${translate ? 'translations' : 'transcriptions'}`, {
    model,
    language,
    response_format: (name && 'diarized_json') ?? (subtitles && 'srt') ?? (wordTimes && 'verbose_json'),
    'timestamp_granularities[]': wordTimes && 'word',
    'keywords[]': terms,
  });
}

/** The sockets take hints and no switches. Those that give word times always do. */
const live = (way) => (feature) =>
  feature.switch || feature.subtitles || feature.translate || feature.wordTimes
    ? undefined
    : (service, { pcm }) => way(service, piecesOf(pcm, PIECE_BYTES), feature);

async function cartesia(service, pieces, { model, language, terms }) {
  const query = new URLSearchParams(entriesOf({ model, language, keyterm: terms, sample_rate: RATE }));
  const peer = await Peer.open(service, `/stt/websocket?${query}`);
  for (const piece of pieces) peer.send(piece);
  peer.send('close');
  await peer.untilSuccess('done');
}

async function realtime(service, pieces, { model, language, terms }) {
  const peer = await Peer.open(service, '/v1/realtime');
  const input = {
    format: { type: 'audio/pcm', rate: RATE },
    transcription: { model, language, keywords: terms },
    turn_detection: null,
  };
  peer.send({ type: 'session.update', session: { audio: { input } } });
  for (const piece of pieces) peer.send({ type: 'input_audio_buffer.append', audio: piece.toString('base64') });
  peer.send({ type: 'input_audio_buffer.commit' });
  await peer.untilSuccess('conversation.item.input_audio_transcription.completed');
  await peer.close();
}

async function wyoming(service, pieces, { model, language, terms }) {
  const peer = await openWyoming(service);
  peer.send('transcribe', { name: model, language, transcript_terms: terms });
  for (const piece of pieces) peer.send('audio-chunk', { rate: RATE, width: 2, channels: 1 }, piece);
  peer.send('audio-stop');
  await peer.untilSuccess('transcript');
  peer.socket.end();
}

function cli({ model, language, wordTimes, subtitles, terms, translate, switch: name }) {
  const format = (subtitles && 'srt') ?? (wordTimes && 'json');
  const values = entriesOf({ model, language, format, vocabulary: terms?.join() }).map((entry) => entry.join('='));
  const options = [...values, name?.replace('_', '-'), translate && 'translate'].filter(Boolean);
  return (service, { wav }) => command(service, ['transcribe', '-', ...options.map((option) => `--${option}`)], wav);
}

export const TRANSCRIPTION_WAYS = {
  native,
  OpenAI: openai,
  Cartesia: live(cartesia),
  Realtime: live(realtime),
  Wyoming: live(wyoming),
  CLI: cli,
};
