// Loaded into the service's process with --import, to measure what cannot be seen from outside.
import { subscribe } from 'node:diagnostics_channel';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Engine } from '../dist/engine/index.js';

const RESOLUTION_MS = 1;
const loopDelay = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
let awaited = 0;
let busySinceMs = 0;
let modelMs = 0;
let requestMs = 0;

subscribe('http.server.request.start', ({ response }) => {
  const start = performance.now();
  response.once('finish', () => (requestMs += performance.now() - start));
});

/** Counts the time during which the service waits for at least one model job. */
async function timed(promise) {
  if (awaited++ === 0) busySinceMs = performance.now();
  try {
    return await promise;
  } finally {
    if (--awaited === 0) modelMs += performance.now() - busySinceMs;
  }
}

function wrap(object, method, transform) {
  const original = object[method];
  object[method] = function (...args) {
    return transform(original.apply(this, args));
  };
  return object;
}

wrap(Engine.prototype, 'loadRecognizer', async (loading) => wrap(await loading, 'recognize', timed));
wrap(Engine.prototype, 'loadSynthesizer', async (loading) =>
  wrap(await loading, 'synthesize', (audio) => wrap(audio, 'next', timed)),
);

// Each message reads the figures and starts them afresh.
process.on('message', ({ watchLoop }) => {
  const lateMs = (nanoseconds) => Math.max(0, nanoseconds / 1e6 - RESOLUTION_MS);
  process.send({ modelMs, requestMs, loopP99Ms: lateMs(loopDelay.percentile(99)), loopMaxMs: lateMs(loopDelay.max) });
  modelMs = requestMs = 0;
  loopDelay.reset();
  if (watchLoop) loopDelay.enable();
  else loopDelay.disable();
});
process.channel.unref();
