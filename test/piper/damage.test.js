import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { Engine } from '../../dist/engine/index.js';
import { wholeOf } from '../engine/support/models.js';
import { temporaryFolder } from '../support/service.js';
import { TINY_CONFIG, tinyVoice, voiceChanges } from '../support/tiny-voice.js';
import { trials } from '../support/trials.js';

const engine = new Engine();
const directory = temporaryFolder();
test.after.always(() => engine.close());

async function speakWith(changes, config = JSON.stringify(TINY_CONFIG)) {
  writeFileSync(join(directory, 'v.onnx'), tinyVoice(changes));
  writeFileSync(join(directory, 'v.onnx.json'), config);
  const voice = await engine.loadSynthesizer('piper', { directory, file: 'v.onnx', cacheDirectory: '' });
  return wholeOf(voice.synthesize({ phonemes: 'aɪea', voice: '0', speed: 1 })).finally(() => voice.unload());
}

test.serial('a voice whose layers disagree speaks or fails, and never ends the process', async (t) => {
  t.true((await speakWith([])).length > 0);
  const property = fc.asyncProperty(voiceChanges, async (changes) => {
    const outcome = await speakWith(changes).catch((error) => error);
    if (outcome instanceof Error) t.notRegex(outcome.message, /std::|vector|dnnl|primitive/);
    else t.true(outcome.every(Number.isFinite));
  });
  await fc.assert(property, trials(300));
});

test.serial('a layer too wide for any voice is refused before memory is set aside for it', async (t) => {
  for (const change of [
    ['enc_p.emb.weight', { shape: [1, 100_000] }],
    ['dec.conv_pre', { shape: [1, 2 ** 20, 1], biases: 1 }],
  ]) {
    await t.throwsAsync(speakWith([change]), { message: /too wide/ });
  }
});

test.serial('a JSON file that is nested without end is refused', async (t) => {
  const config = JSON.stringify(TINY_CONFIG).replace('0.667', '['.repeat(1e6) + ']'.repeat(1e6));
  await t.throwsAsync(speakWith([], config), { message: /nested/ });
});
