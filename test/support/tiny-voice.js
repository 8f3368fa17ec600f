// A Piper voice of 13 kB that has every kind of layer, and ways to make its layers disagree. It makes only noise.
import fc from 'fast-check';
import { hiss } from './audio.js';
import { graph, initializer, node } from './onnx.js';

export const TINY_CONFIG = {
  audio: { sample_rate: 24_000 },
  inference: { noise_scale: 0.667, length_scale: 1, noise_w: 0.8 },
  phoneme_id_map: { _: [0], '^': [1], $: [2], a: [3], ɪ: [4], aɪ: [5, 4] },
  phoneme_map: { e: ['a'] },
  vowel_clusters: [['a', 'ɪ']],
};

const tensor = (name, ...shape) => ({ name, shape });
const layer = (name, outputs, inputs, taps = 1) => ({
  name,
  shape: [outputs, inputs, taps],
  type: 'Conv',
  biases: outputs,
});
const norm = (name, channels) => [tensor(`${name}.gamma`, channels), tensor(`${name}.beta`, channels)];

const durationStack = (name, inputs, outputs) => [
  layer(`${name}.pre`, 2, inputs),
  layer(`${name}.convs.convs_sep.0`, 2, 1, 3),
  layer(`${name}.convs.convs_1x1.0`, 2, 2),
  ...[1, 2].flatMap((index) => norm(`${name}.convs.norms_${index}.0`, 2)),
  layer(`${name}.proj`, outputs, 2),
];

const coupling = (name) => [
  layer(`${name}.pre`, 2, 2),
  layer(`${name}.enc.cond_layer`, 8, 2),
  ...[0, 1].map((index) => layer(`${name}.enc.in_layers.${index}`, 4, 2, 3)),
  layer(`${name}.enc.res_skip_layers.0`, 4, 2),
  layer(`${name}.enc.res_skip_layers.1`, 2, 2),
  layer(`${name}.post`, 2, 2),
];

const PARTS = [
  tensor('enc_p.emb.weight', 6, 16),
  tensor('emb_g.weight', 2, 2),
  ...[...'qkvo'].map((name) => layer(`enc_p.encoder.attn_layers.0.conv_${name}`, 16, 16)),
  ...[...'kv'].map((name) => tensor(`enc_p.encoder.attn_layers.0.emb_rel_${name}`, 1, 3, 16)),
  layer('enc_p.encoder.ffn_layers.0.conv_1', 2, 16, 3),
  layer('enc_p.encoder.ffn_layers.0.conv_2', 16, 2, 3),
  ...[1, 2].flatMap((index) => norm(`enc_p.encoder.norm_layers_${index}.0`, 16)),
  layer('enc_p.proj', 8, 16),
  layer('dp.cond', 2, 2),
  ...durationStack('dp', 16, 2),
  ...[3, 5, 7].flatMap((index) => durationStack(`dp.flows.${index}`, 1, 5)),
  tensor('dp.flows.0.m', 2, 1),
  tensor('dp.flows.0.logs', 2, 1),
  ...[0, 2, 4, 6].flatMap((index) => coupling(`flow.flows.${index}`)),
  layer('dec.conv_pre', 2, 4, 3),
  layer('dec.cond', 2, 2),
  ...[0, 1].flatMap((index) => [
    { ...layer(`dec.ups.${index}`, 2, 2, 8), type: 'ConvTranspose', strides: 4 },
    { ...layer(`dec.resblocks.${index}.convs.0`, 2, 2, 3), dilations: 2 },
  ]),
  { ...layer('dec.conv_post', 1, 2, 3), biases: 0 },
];

const WIRING = [
  node('Gather', ['enc_p.emb.weight', 'input']),
  node('Sub', ['x', 'dp.flows.0.m'], { output: 'centred' }),
  node('Neg', ['dp.flows.0.logs'], { output: 'negated' }),
  node('Exp', ['negated'], { output: 'factor' }),
  node('Mul', ['centred', 'factor']),
];

function fieldsOf({ name, shape, type, biases = 0, strides = 1, dilations = 1, level = 0.3 }) {
  const filled = (name, shape) => initializer(name, shape, hiss(shape.reduce((a, b) => a * b, 1) / 16_000, level));
  if (!type) return [filled(name, shape)];
  const tensors = Object.entries({ [`${name}.weight`]: shape, ...(biases > 0 && { [`${name}.bias`]: [biases] }) });
  return [
    ...tensors.map(([name, shape]) => filled(name, shape)),
    node(type, ['x', ...tensors.map(([name]) => name)], { integers: { strides, dilations } }),
  ];
}

/** Its ONNX file. Each change is a part's name and the fields to replace. */
export function tinyVoice(changes = []) {
  const changed = Object.fromEntries(changes);
  return graph([...WIRING, ...PARTS.flatMap((part) => fieldsOf({ ...part, ...changed[part.name] }))]);
}

const length = fc.constantFrom(0, 1, 2, 3, 4, 5, 16, 17, 32, 64);

function changeOf({ name, shape }) {
  const resized = fc.tuple(fc.nat(shape.length - 1), length).map(([axis, size]) => shape.with(axis, size));
  const change = fc.oneof(
    { arbitrary: resized.map((shape) => ({ shape, biases: shape[0] })), weight: 4 },
    fc.record({ shape: fc.array(length, { maxLength: 3 }) }),
    fc.record({ biases: length }),
    fc.record({ strides: length }),
    fc.record({ dilations: length }),
    fc.record({ type: fc.constantFrom('Conv', 'ConvTranspose', undefined) }),
    fc.record({ level: fc.constantFrom(0, 100, 3e38) }),
  );
  return fc.tuple(fc.constant(name), change);
}

export const voiceChanges = fc.array(fc.oneof(...PARTS.map(changeOf)), { minLength: 1, maxLength: 2 });
