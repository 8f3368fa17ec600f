import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { UPLOAD_EXTENSIONS } from '../../../dist/audio/containers.js';
import { audioFile, hiss, tone } from '../../../test/support/audio.js';
import { TINY_CONFIG, tinyVoice, voiceChanges } from '../../../test/support/tiny-voice.js';
import { chosen } from '../choice.js';
import { buildNative } from '../native-build.js';

export const summary = 'libFuzzer on each of our own parsers, under ASan and UBSan (needs Clang)';

const OPTIONS = { CMAKE_CXX_COMPILER: 'clang++', SYRINX_FUZZ: 'ON', SYRINX_SANITIZE: 'address,undefined' };
/** For one input. No input is over 32 kB. */
const LIMITS = ['-max_len=32768', '-timeout=10', '-malloc_limit_mb=256', '-rss_limit_mb=1024'];

/** A short file of each kind, whole and as written to a pipe, and a few that are joined. */
async function uploads() {
  const sounds = [tone(0.1, 300), [tone(0.1, 300), hiss(0.1, 0.1)]];
  const files = [];
  for (const extension of UPLOAD_EXTENSIONS) {
    const args = ['-ar', 8000];
    const [mono, stereo] = await Promise.all(sounds.map((sound) => audioFile(sound, extension, { args })));
    files.push(mono, stereo, Buffer.concat([mono, stereo]));
    if (extension !== 'm4a') files.push(await audioFile(sounds[0], extension, { args, piped: true }));
  }
  for (const codec of ['pcm_f32le', 'pcm_mulaw', 'adpcm_ima_wav']) {
    files.push(await audioFile(sounds[1], 'wav', { args: ['-c:a', codec, '-rf64', 'always'] }));
  }
  return files;
}

const weights = (format) => (folder) => [execFileSync(join(folder, 'Release/weight-seeds'), [format])];

const SEEDS_BY_TARGET = {
  safetensors: weights('safetensors'),
  onnx: weights('onnx'),
  pt: weights('pt'),
  'weight-cache': () => [Buffer.from([40])],
  'piper-export': () => [[], ...fc.sample(voiceChanges, { seed: 1, numRuns: 200 })].map(tinyVoice),
  'piper-config': () => [JSON.stringify(TINY_CONFIG)],
  container: uploads,
  decode: uploads,
};

export default async function* ({ seconds = 60 }) {
  const targets = chosen(SEEDS_BY_TARGET);
  const folder = buildNative('fuzz', OPTIONS, ['weight-seeds', ...targets.map(([name]) => `fuzz-${name}`)]);
  const failed = [];
  for (const [name, makeSeeds] of targets) {
    // It is kept, so that each run goes on from the last.
    const corpus = join(folder, 'corpus', name);
    mkdirSync(corpus, { recursive: true });
    for (const [index, seed] of (await makeSeeds(folder)).entries()) writeFileSync(join(corpus, `seed-${index}`), seed);

    const args = [...LIMITS, `-max_total_time=${Math.ceil(seconds)}`, `-artifact_prefix=${folder}/${name}-`, corpus];
    // The weight parsers read files, and are several times quicker on ones in memory.
    const env = { ...process.env, TMPDIR: '/dev/shm', UBSAN_OPTIONS: 'print_stacktrace=1' };
    const { status, stderr } = spawnSync(join(folder, `Release/fuzz-${name}`), args, { env, maxBuffer: Infinity });
    const progress = [...String(stderr).matchAll(/^#(\d+)\s.* cov: (\d+).*$/gm)].at(-1);
    if (status !== 0) {
      failed.push(name);
      console.error(String(stderr).slice(progress?.index));
    }
    yield [
      name,
      { inputs: Number(progress?.[1]), 'edges covered': Number(progress?.[2]), faults: status === 0 ? 0 : 1 },
    ];
  }
  assert.deepEqual(failed, [], `These found a fault, and left its input in ${folder}: ${failed.join(', ')}.`);
}
