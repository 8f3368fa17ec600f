// Loaded into the service with --import, for failures that no input can cause. A message starts each.
import { Engine, EngineError } from '../../dist/engine/index.js';

let isEngineBroken = false;

const { loadRecognizer } = Engine.prototype;
Engine.prototype.loadRecognizer = async function (...options) {
  const real = await loadRecognizer.apply(this, options);
  const recognize = (...job) =>
    isEngineBroken ? Promise.reject(new EngineError('device lost')) : real.recognize(...job);
  return { ...real, recognize };
};

const ACTS = {
  breakEngine: () => (isEngineBroken = true),
  mendEngine: () => (isEngineBroken = false),
  warn: () => process.emitWarning('Mind the gap.'),
  crash: () => Promise.reject(Object.assign(new Error('Out of the blue.'), { detail: 'private words' })),
};

process.on('message', (act) => {
  process.send(act);
  ACTS[act]();
});
process.channel.unref();
