// Sends the corpus through a service with `diarize` and `denoise`, for speakers.py. Takes the folder to write to, and
// the parts to run.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { denoise } from '../../dist/speakers/denoise.js';
import { Engine } from '../../dist/engine/index.js';
import { clipsOf, readersInTurn } from '../../test/speakers/support/conversations.js';
import { loadAid } from '../../test/speakers/support/models.js';
import { audioFile, RATE } from '../../test/support/audio.js';
import { Service } from '../../test/support/service.js';

const [folder, ...wanted] = process.argv.slice(2);
const service = await Service.start();
const FEATURES = ['plain', 'diarize', 'denoise'];
const hear = (bytes, fields) => service.hear(bytes, { name: 'audio.flac', ...fields });

async function* readers(layouts) {
  for (const layout of layouts) {
    const { samples, turns } = await readersInTurn(layout);
    const { segments } = await hear(await audioFile(samples, 'flac'), { diarize: true });
    yield { name: JSON.stringify(layout), turns, segments };
  }
}

const oneToSix = (layout) =>
  [1, 2].flatMap((round) => [1, 2, 3, 4, 5, 6].map((readers) => ({ ...layout, readers, seed: 100 * round + readers })));

/** The best of some rounds, each of which sends the files one by one. */
async function timed(name, files, rounds) {
  const warmUp = readFileSync(clipsOf('noise', 'clean-speech')[0].url);
  await hear(warmUp, { diarize: true, denoise: true });
  const times = {};
  let segments;
  for (let round = 0; round < rounds; round++) {
    for (const feature of FEATURES) {
      const start = performance.now();
      for (const bytes of files) segments = (await hear(bytes, { [feature]: true })).segments ?? segments;
      times[feature] = Math.min(times[feature] ?? Infinity, (performance.now() - start) / 1000);
    }
  }
  return { name, times, segments };
}

async function timedReaders(seconds, rounds) {
  const { samples, turns } = await readersInTurn({ readers: 6, seconds: seconds * 0.97, seed: 1 });
  const file = await audioFile(samples.subarray(0, seconds * RATE), 'flac');
  return { turns, ...(await timed(`${Math.min(samples.length / RATE, seconds).toFixed(0)} s`, [file], rounds)) };
}

const PARTS = {
  async *conversations() {
    for (const { name, url, reference } of clipsOf('conversations')) {
      const rows = readFileSync(new URL(reference, url), 'utf8')
        .trim()
        .split('\n')
        .map((row) => row.split(/\s+/));
      const turns = rows.map((row) => ({
        speaker: row[7],
        start: Number(row[3]),
        end: Number(row[3]) + Number(row[4]),
      }));
      yield { name, turns, segments: (await hear(readFileSync(url), { diarize: true })).segments };
    }
  },
  utterances: () => readers(oneToSix({ seconds: 40 })),
  'short-turns': () => readers(oneToSix({ seconds: 36, turnSeconds: 3 })),
  /** The service does not return denoised audio, so this part calls the model. */
  async *pesq() {
    const engine = new Engine();
    const denoiser = await loadAid(engine, 'denoise');
    for (const [index, clip] of clipsOf('noise', 'noisy-speech').entries()) {
      const denoised = join(folder, `${index}.f32`);
      writeFileSync(denoised, await denoise(denoiser, await clip.samples(), {}));
      yield { noisy: fileURLToPath(clip.url), denoised };
    }
    engine.close();
  },
  async *words() {
    const sets = [
      ['noise', 'clean-speech'],
      ['english', 'librispeech-test'],
      ['noise', 'noisy-speech'],
    ];
    for (const [corpusFolder, set] of sets) {
      for (const { url, reference } of clipsOf(corpusFolder, set)) {
        const [plain, denoised] = [await hear(readFileSync(url)), await hear(readFileSync(url), { denoise: true })];
        yield { set, reference, plain: plain.text, denoised: denoised.text };
      }
    }
  },
  async *speed() {
    const clips = clipsOf('noise', 'clean-speech');
    const filesOf = (some) => some.map(({ url }) => readFileSync(url));
    yield timed('clips of 2 s', filesOf(clips.filter(({ seconds }) => seconds < 3)), 5);
    yield timed('clips of 5 to 10 s', filesOf(clips.filter(({ seconds }) => seconds > 5)), 2);
    yield timedReaders(180, 2);
  },
  async *'speed-long'() {
    yield timedReaders(1800, 1);
  },
};

const results = {};
for (const name of wanted.length > 0 ? wanted : Object.keys(PARTS)) {
  results[name] = [];
  for await (const item of PARTS[name]()) results[name].push(item);
}
writeFileSync(join(folder, 'results.json'), JSON.stringify(results));
await service.stop();
