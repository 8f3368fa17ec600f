// Makes further Piper voices out of those that set-up installs.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldersOf } from '../engine/support/models.js';
import { hiss } from './audio.js';
import { extended, initializer, node } from './onnx.js';

export const LJSPEECH = 'en_US-ljspeech-medium';
export const NO_NOISE = { inference: { noise_scale: 0, noise_w: 0 } };

export const installedPath = (name) => join(foldersOf('piper').directory, name);
export const configOf = (id) => JSON.parse(readFileSync(installedPath(`${id}.onnx.json`), 'utf8'));

/** Puts a voice into a folder: an installed one's weights or these `bytes`, and its JSON file with `changes`. */
export function placeVoice(directory, id, { from = LJSPEECH, changes, bytes } = {}) {
  const file = `${id}.onnx`;
  mkdirSync(directory, { recursive: true });
  if (bytes) writeFileSync(join(directory, file), bytes);
  else symlinkSync(installedPath(`${from}.onnx`), join(directory, file));
  writeFileSync(join(directory, `${file}.json`), JSON.stringify({ ...configOf(from), ...changes }));
  return { directory, file };
}

/** The weights of LJSPEECH with two speakers. The first is the voice as it was. */
export function withTwoSpeakers() {
  const width = 16;
  const noise = (count, level) => hiss(count / 16_000, level);
  const conditioning = (name, outputs) => [
    initializer(`${name}.weight`, [outputs, width, 1], noise(outputs * width, 0.05)),
    initializer(`${name}.bias`, [outputs], new Float32Array(outputs)),
    node('Conv', ['speaker', `${name}.weight`, `${name}.bias`]),
  ];
  return extended(readFileSync(installedPath(`${LJSPEECH}.onnx`)), [
    initializer('emb_g.weight', [2, width], new Float32Array(2 * width).fill(1, width)),
    ...conditioning('dp.cond', 192),
    ...conditioning('dec.cond', 256),
    ...[0, 2, 4, 6].flatMap((index) => conditioning(`flow.flows.${index}.enc.cond_layer`, 1536)),
  ]);
}

/** The weights of LJSPEECH with no name on any node or folded weight, as in the oldest exports. */
export function withoutNames() {
  const text = readFileSync(installedPath(`${LJSPEECH}.onnx`), 'latin1');
  const hidden = text.replaceAll('onnx::', '000000').replace(/\/(enc_p|dp|flow|dec)\//g, (name) => name.toUpperCase());
  return Buffer.from(hidden, 'latin1');
}
