// Sends the corpus through a service with `diarize` and `denoise`, for speakers.py. Takes the folder to write to, and
// the parts to run.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { denoise } from '../../dist/denoise/denoise.js';
import { Engine } from '../../dist/engine/index.js';
import { clipsOf, readersInTurn } from '../../test/speakers/support/conversations.js';
import { loadAid } from '../../test/speakers/support/models.js';
import { audioFile, RATE } from '../../test/support/audio.js';
import { Service } from '../../test/support/service.js';

const [folder, ...wanted] = process.argv.slice(2);
const service = await Service.start();
const hear = (bytes, fields) => service.hear(bytes, { name: 'audio.flac', ...fields });

async function timed(bytes, fields) {
  const start = performance.now();
  const { segments } = await hear(bytes, fields);
  return { seconds: (performance.now() - start) / 1000, segments };
}

async function* readers(layouts) {
  for (const layout of layouts) {
    const { samples, turns } = await readersInTurn(layout);
    const { segments } = await hear(await audioFile(samples, 'flac'), { diarize: true });
    yield { name: JSON.stringify(layout), turns, segments };
  }
}

const oneToSix = (layout) =>
  [1, 2].flatMap((round) => [1, 2, 3, 4, 5, 6].map((readers) => ({ ...layout, readers, seed: 100 * round + readers })));

async function* speed(lengths, features) {
  const { samples: opening } = await readersInTurn({ readers: 2, seconds: 12, seed: 1 });
  await hear(await audioFile(opening, 'flac'), { diarize: true, denoise: true });
  for (const length of lengths) {
    const { samples, turns } = await readersInTurn({ readers: 6, seconds: length, seed: 1 });
    const bytes = await audioFile(samples.subarray(0, length * RATE), 'flac');
    const runs = { plain: [], ...Object.fromEntries(features.map((feature) => [feature, []])) };
    for (let round = 0; round < (length > 60 ? 1 : 5); round++) {
      for (const [name, results] of Object.entries(runs)) results.push(await timed(bytes, { [name]: true }));
    }
    const times = Object.entries(runs).map(([name, results]) => [
      name,
      Math.min(...results.map(({ seconds }) => seconds)),
    ]);
    const heard = turns.filter(({ start }) => start < length - 1);
    yield { length, times: Object.fromEntries(times), turns: heard, segments: runs.diarize?.[0].segments };
  }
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
      ['english', 'librispeech-test-clean'],
      ['noise', 'noisy-speech'],
    ];
    for (const [corpusFolder, set] of sets) {
      for (const { url, reference } of clipsOf(corpusFolder, set)) {
        const [plain, denoised] = [await hear(readFileSync(url)), await hear(readFileSync(url), { denoise: true })];
        yield { set, reference, plain: plain.text, denoised: denoised.text };
      }
    }
  },
  speed: () => speed([5, 30, 180], ['diarize', 'denoise']),
  'speed-long': () => speed([1800], ['diarize']),
};

const results = {};
for (const name of wanted.length > 0 ? wanted : Object.keys(PARTS)) {
  results[name] = [];
  for await (const item of PARTS[name]()) results[name].push(item);
}
writeFileSync(join(folder, 'results.json'), JSON.stringify(results));
await service.stop();
