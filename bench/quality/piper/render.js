// Speaks phonemes in fp32 and in the default arithmetic, for compare.py. Takes its folder, with voice.onnx in it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../../dist/engine/index.js';
import { readSettings } from '../../../dist/settings/index.js';
import { wholeOf } from '../../../test/engine/support/models.js';

const directory = process.argv[2];
const utterances = JSON.parse(readFileSync(join(directory, 'utterances.json'), 'utf8'));
const engine = new Engine({ threads: readSettings().threads });
for (const precision of ['fp32', 'auto']) {
  const options = { directory, file: 'voice.onnx', cacheDirectory: '', precision };
  const synthesizer = await engine.loadSynthesizer('piper', options);
  for (const [index, utterance] of utterances.entries()) {
    writeFileSync(join(directory, `${index}.${precision}`), await wholeOf(synthesizer.synthesize(utterance)));
  }
}
engine.close();
