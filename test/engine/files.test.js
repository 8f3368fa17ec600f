import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { open, truncate, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import ava from 'ava';
import { EngineError } from '../../dist/engine/index.js';
import { hiss } from '../support/audio.js';
import { temporaryFolder } from '../support/service.js';
import { engineFor, foldersOf, load } from './support/models.js';

const test = ava.serial;

const FILES = {
  parakeet: ['model.safetensors', 'tokenizer.json', 'config.json'],
  kokoro: ['onnx/model.onnx', 'tokenizer.json', 'voices/af_heart.bin'],
};
const published = (family, name) => join(foldersOf(family).directory, name);

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/** A folder of links to the files of another. The one left out can be written without harm to its original. */
function mirror(folder, leftOut) {
  const copy = temporaryFolder();
  for (const name of filesUnder(folder)) {
    mkdirSync(dirname(join(copy, name)), { recursive: true });
    if (name !== leftOut) symlinkSync(join(folder, name), join(copy, name));
  }
  return copy;
}

/** At most the first megabyte, and at most half. */
async function startOf(path) {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(Math.min(2 ** 20, statSync(path).size >>> 1)));
  await file.close();
  return buffer;
}

async function checkRefused(t, family, directory, path, what) {
  const error = await t.throwsAsync(
    load(engineFor(t), family, { directory, cacheDirectory: '' }),
    { instanceOf: EngineError },
    what,
  );
  t.true(error.message.startsWith(`${path}: `), `${what}: ${error.message}`);
}

for (const [family, other] of [
  ['parakeet', 'kokoro'],
  ['kokoro', 'parakeet'],
]) {
  for (const [index, name] of FILES[family].entries()) {
    test(`${family}: a bad ${name} is refused by name`, async (t) => {
      const start = await startOf(published(family, name));
      const faults = {
        empty: (path) => writeFile(path, ''),
        truncated: (path) => writeFile(path, start),
        garbage: (path) => writeFile(path, hiss(0.1, 1)),
        'a web page': (path) => writeFile(path, '<!doctype html><title>Not found</title>'),
        'other JSON': (path) => writeFile(path, '{"model":{"vocab":{}}}'),
        'a gigabyte of zeros': (path) => writeFile(path, '').then(() => truncate(path, 2 ** 30)),
        'a folder': (path) => mkdirSync(path),
        'a broken link': (path) => symlinkSync(`${path}.gone`, path),
        "the other model's": (path) => symlinkSync(published(other, FILES[other][index]), path),
        // A voice that is left out is just not offered.
        ...(name.startsWith('voices/') ? {} : { missing: () => undefined }),
      };
      for (const [what, spoil] of Object.entries(faults)) {
        const directory = mirror(foldersOf(family).directory, name);
        await spoil(join(directory, name));
        await checkRefused(t, family, directory, join(directory, name), what);
      }
    });
  }
}

test('a config with senseless sizes is refused, and one of another size does not fit the weights', async (t) => {
  const config = JSON.parse(readFileSync(published('parakeet', 'config.json')));
  const encoder = (fields) => ({ encoder_config: { ...config.encoder_config, ...fields } });
  for (const [change, blamed = 'config.json'] of [
    [{ vocab_size: 1e12 }],
    [{ durations: [] }],
    [{ durations: [0, -1, 2, 3, 4] }],
    [{ encoder_config: null }],
    [encoder({ hidden_size: '1024' })],
    [encoder({ num_hidden_layers: 0 })],
    [encoder({ num_attention_heads: 7 })],
    [encoder({ hidden_size: 512 }), 'model.safetensors'],
  ]) {
    const directory = mirror(foldersOf('parakeet').directory, 'config.json');
    await writeFile(join(directory, 'config.json'), JSON.stringify({ ...config, ...change }));
    await checkRefused(t, 'parakeet', directory, join(directory, blamed), JSON.stringify(change));
  }
});

test('a folder without voices, or with a voice that is not finite, is refused', async (t) => {
  const name = 'voices/af_heart.bin';
  const directory = mirror(foldersOf('kokoro').directory, name);
  await writeFile(join(directory, name), readFileSync(published('kokoro', name)).fill(0xff, 400, 404));
  await checkRefused(t, 'kokoro', directory, join(directory, name), 'not finite');
  rmSync(join(directory, 'voices'), { recursive: true });
  await checkRefused(t, 'kokoro', directory, join(directory, 'voices'), 'no voices');
});

test('a family that is unknown, or of the other kind, is refused', async (t) => {
  const engine = engineFor(t);
  const refusal = (message) => ({ instanceOf: EngineError, message });
  await t.throwsAsync(engine.loadRecognizer('parrot', foldersOf('parakeet')), refusal(/parrot/));
  await t.throwsAsync(engine.loadRecognizer('kokoro', foldersOf('kokoro')), refusal(/not a recognizer/));
});

for (const [family, entry] of [
  ['parakeet', /layers\.3\./],
  ['kokoro', /\.int8$/],
]) {
  test(`${family}: a damaged cache entry is made again, byte for byte`, async (t) => {
    const engine = engineFor(t);
    const converts = async (cacheDirectory) => {
      const fractions = [];
      await load(engine, family, { cacheDirectory, onProgress: (fraction) => fractions.push(fraction) });
      return fractions.at(-1) === 1;
    };
    const shared = foldersOf(family).cacheDirectory;
    await converts(shared);
    const folder = engine.description.instructionSet.replaceAll(' ', '-');
    const name = filesUnder(shared).find((file) => dirname(file) === folder && entry.test(file));
    const sound = readFileSync(join(shared, name));
    const cache = mirror(shared, name);
    await writeFile(join(cache, name), sound.with(sound.length >> 1, ~sound[sound.length >> 1]));

    t.true(await converts(cache));
    t.true(readFileSync(join(cache, name)).equals(sound));
    t.false(await converts(cache));
  });
}
