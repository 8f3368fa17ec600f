import { once } from 'node:events';
import { succeeded } from '../test/support/service.js';

const PCM_BYTES_PER_MS = 48;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timeMs(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Gives the result for each item, with `callers` of them in progress at a time. */
export async function each(items, work, callers = 1) {
  const results = [];
  const queue = items.entries();
  const caller = async () => {
    for (const [index, item] of queue) results[index] = await work(item, index);
  };
  await Promise.all(Array.from({ length: callers }, caller));
  return results;
}

export const transcribe = (service, { bytes, name }, options) => service.hear(bytes, { name }, options);

/** Streams a text as a listener would hear it: when its audio began, and for how long it then ran dry. */
export async function listenTo(service, text, { firstOnly = false, fields } = {}) {
  const start = performance.now();
  const response = await succeeded(service.tts({ text, stream: true, output_format: 'pcm', ...fields }));
  let firstAudioMs;
  let stalledMs = 0;
  let playsUntil;
  for await (const bytes of response.body) {
    const now = performance.now();
    firstAudioMs ??= now - start;
    playsUntil ??= now;
    stalledMs += Math.max(0, now - playsUntil);
    playsUntil = Math.max(now, playsUntil) + bytes.length / PCM_BYTES_PER_MS;
    if (firstOnly) break;
  }
  return { firstAudioMs, stalledMs };
}

/** Runs `work`, and returns what probe.js saw inside the service meanwhile. */
export async function probe(service, work, { watchLoop = false } = {}) {
  const read = async (message) => {
    service.process.send(message);
    return (await once(service.process, 'message'))[0];
  };
  await read({ watchLoop });
  await work();
  return read({ watchLoop: false });
}
