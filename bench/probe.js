// Loaded into the service's process with --import, to measure what cannot be seen from outside.
import { subscribe } from 'node:diagnostics_channel';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Admission } from '../dist/admission/admission.js';
import { AccountBill } from '../dist/admission/bill.js';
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

let billing = { admitMs: 0, settleMs: 0, reserveMs: 0 };
const { admit } = Admission.prototype;

// Admission's own time is what lies before and after the work that it runs.
Admission.prototype.admit = async function (arrival, work) {
  billing.admitMs -= performance.now();
  await admit
    .call(this, arrival, (ticket) => {
      billing.admitMs += performance.now();
      return work(ticket).finally(() => (billing.admitMs -= performance.now()));
    })
    .finally(() => (billing.admitMs += performance.now()));
};

for (const step of ['reserve', 'settle']) {
  const original = AccountBill.prototype[step];
  AccountBill.prototype[step] = function (...args) {
    const start = performance.now();
    return original.apply(this, args).finally(() => (billing[`${step}Ms`] += performance.now() - start));
  };
}

// Each message reads the figures and starts them afresh.
process.on('message', ({ watchLoop }) => {
  const lateMs = (nanoseconds) => Math.max(0, nanoseconds / 1e6 - RESOLUTION_MS);
  process.send({
    ...billing,
    modelMs,
    requestMs,
    loopP99Ms: lateMs(loopDelay.percentile(99)),
    loopMaxMs: lateMs(loopDelay.max),
  });
  modelMs = requestMs = 0;
  billing = { admitMs: 0, settleMs: 0, reserveMs: 0 };
  loopDelay.reset();
  if (watchLoop) loopDelay.enable();
  else loopDelay.disable();
});
process.channel.unref();
