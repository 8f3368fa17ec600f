// Clones corpus speakers through the service and has the clones speak, for clones.py. Takes the folder to write to, and
// the most speakers to do in this run. Those that the folder already has are skipped.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { audioFile, ffmpeg, joined, samplesOf } from '../../test/support/audio.js';
import { Service, succeeded } from '../../test/support/service.js';

const CORPUS = fileURLToPath(new URL('../../../shared/corpus/', import.meta.url));
const FEWEST_RECORDINGS = 4;
const ENOUGH_SECONDS = 20;
const SENTENCES_EACH = 4;
const PCM_BYTES_PER_SECOND = 48_000;

function rowsOf(path) {
  const [names, ...lines] = readFileSync(join(CORPUS, path), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
  return lines.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]])));
}

/** Every named speaker with enough recordings. The first of them enrol, and at least half are kept back. */
function chooseSpeakers() {
  const rows = rowsOf('english/manifest.tsv').filter(({ speaker }) => speaker !== 'unknown');
  return [...new Set(rows.map(({ speaker }) => speaker))].flatMap((name) => {
    const own = rows.filter(({ speaker }) => speaker === name);
    if (own.length < FEWEST_RECORDINGS) return [];
    let [count, seconds] = [0, 0];
    while (seconds < ENOUGH_SECONDS && count + 1 <= own.length / 2) seconds += Number(own[count++].duration_s);
    const paths = own.map(({ file }) => join(CORPUS, 'english', file));
    return [{ name, enrolled: paths.slice(0, count), others: paths.slice(count) }];
  });
}

async function enrol(service, { name, enrolled }) {
  const samples = await Promise.all(enrolled.map((path) => samplesOf(readFileSync(path))));
  const body = new FormData();
  body.set('file', new Blob([await audioFile(joined(...samples), 'wav')]), 'speaker.wav');
  body.set('name', name);
  body.set('consent', 'An openly licensed recording, cloned only to measure the method.');
  const start = performance.now();
  let voice = await (await succeeded(service.fetch('/v1/voices', { method: 'POST', body }))).json();
  while (voice.state === 'enrolling') {
    await sleep(250);
    voice = await (await succeeded(service.fetch(`/v1/voices/${voice.id}`))).json();
  }
  if (voice.failure || voice.warning) throw new Error(`${name}: ${voice.failure?.message ?? voice.warning}`);
  return { id: voice.id, recordingSeconds: voice.duration_s, enrolSeconds: (performance.now() - start) / 1000 };
}

async function stream(service, voice_id, text, path) {
  const start = performance.now();
  const response = await succeeded(service.tts({ text, voice_id, stream: true }));
  const firstSeconds = (performance.now() - start) / 1000;
  const pcm = new Int16Array(await response.arrayBuffer());
  const wallSeconds = (performance.now() - start) / 1000;
  const wav = await ffmpeg(['-f', 's16le', '-ar', 24_000, '-i', 'pipe:0', '-f', 'wav'], {
    input: Buffer.from(pcm.buffer),
  });
  writeFileSync(path, wav);
  const heard = (await service.hear(wav, { language: 'en' })).text;
  return { path, text, heard, firstSeconds, wallSeconds, seconds: pcm.byteLength / PCM_BYTES_PER_SECOND };
}

const [folder, most = Infinity] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
const texts = rowsOf('sentences.tsv')
  .filter(({ language, text }) => language === 'en' && text !== text.toUpperCase())
  .map(({ text }) => text);
const speakers = chooseSpeakers();
const resultOf = ({ name }) => join(folder, `${name}.json`);
const service = await Service.start();
for (const speaker of speakers.filter((one) => !existsSync(resultOf(one))).slice(0, Number(most))) {
  const voice = await enrol(service, speaker);
  const first = speakers.indexOf(speaker) * SENTENCES_EACH;
  const spoken = [];
  for (const [index, text] of texts.slice(first, first + SENTENCES_EACH).entries()) {
    spoken.push(await stream(service, voice.id, text, join(folder, `${speaker.name}.${index}.wav`)));
  }
  writeFileSync(resultOf(speaker), JSON.stringify({ ...speaker, ...voice, spoken }));
}
await service.stop();
