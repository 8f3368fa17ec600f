import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { heldBy, scrape } from '../../../test/support/metrics.js';
import { Service } from '../../../test/support/service.js';
import { timeMs } from '../../calls.js';
import { percentile } from '../../figures.js';
import { Recordings, SENTENCES } from '../../inputs.js';
import { memoryMb } from '../../processes.js';

export const summary = 'Ten times the requests that the service can bear, for 5 minutes';

const FACTOR = 10;
const PERIODS = 5;
const CALIBRATION = { callers: 6, seconds: 10 };
const PROBE_MS = 100;
/** A Kubernetes probe's default patience. */
const QUICK_MS = 1000;

/** Requests that are ready to send, since the sender shares the cores with the service. */
async function prepare(service) {
  const speech = (kind, text, fields) => {
    const body = JSON.stringify({ text, voice_id: 'af_heart', ...fields });
    return { kind, path: '/v1/tts', type: 'application/json', body };
  };
  const form = new FormData();
  const { bytes, name } = await new Recordings(service).of(5);
  form.set('file', new Blob([bytes]), name);
  const encoded = new Response(form);
  const type = encoded.headers.get('content-type');
  const upload = { kind: 'uploads', path: '/v1/stt', type, body: Buffer.from(await encoded.arrayBuffer()) };
  return SENTENCES.flatMap((text) => [
    speech('files', text),
    speech('streams', text, { stream: true, output_format: 'pcm' }),
    upload,
  ]);
}

/** Never rejects: a connection that fails gives its code as the status. */
async function send(service, agent, { kind, path, type, body }) {
  const startMs = performance.now();
  const headers = body ? { authorization: `Bearer ${service.key}`, 'content-type': type } : {};
  const outcome = { kind };
  try {
    const sent = request(service.url + path, { method: body ? 'POST' : 'GET', headers, agent });
    const [response] = await once(sent.on('error', () => undefined).end(body), 'response');
    outcome.firstByteMs = performance.now() - startMs;
    await once(response.resume(), 'end');
    Object.assign(outcome, { status: response.statusCode, retryAfter: response.headers['retry-after'] });
  } catch (error) {
    outcome.status = error.code;
  }
  return { ...outcome, ms: performance.now() - startMs, endMs: performance.now() };
}

/** Starts `work` on the clock, whether or not the earlier ones have been answered. */
async function atRate(perSecond, seconds, work) {
  const startMs = performance.now();
  const started = [];
  while (started.length < perSecond * seconds) {
    const earlyMs = startMs + (1000 * started.length) / perSecond - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    started.push(work(started.length));
  }
  return Promise.all(started);
}

function spread(outcomes, figure = 'ms') {
  const values = outcomes.map((outcome) => outcome[figure]);
  const at = (share) => percentile(values, share);
  return { count: values.length, median_ms: at(0.5), p99_ms: at(0.99), worst_ms: at(1) };
}

async function counters(service) {
  const metric = await scrape(service);
  return {
    atMs: performance.now(),
    audio: metric('syrinx_audio_seconds_total'),
    served: metric('syrinx_requests_total', { status: 200 }),
    refused: metric('syrinx_requests_total', { status: 503 }),
    queued_s: metric('syrinx_queue_seconds'),
  };
}

function ratesBetween(before, after) {
  const rate = (name) => (1000 * (after[name] - before[name])) / (after.atMs - before.atMs);
  return { served_per_s: rate('served'), audio_s_per_s: rate('audio'), refused_per_s: rate('refused') };
}

/** What the service does when it is kept busy and refuses nothing. */
async function calibrate(service, next) {
  const before = await counters(service);
  const caller = async () => {
    while (performance.now() < before.atMs + CALIBRATION.seconds * 1000) assert.equal((await next()).status, 200);
  };
  await Promise.all(Array.from({ length: CALIBRATION.callers }, caller));
  return ratesBetween(before, await counters(service));
}

export default async function* overload({ seconds = 300 }) {
  const service = await Service.start();
  const agent = new Agent({ keepAlive: true, timeout: 60_000 });
  try {
    const requests = await prepare(service);
    let count = 0;
    const next = () => send(service, agent, requests[count++ % requests.length]);
    // Once through, so that no first use is timed.
    while (count < requests.length) await next();
    const capacity = await calibrate(service, next);
    const perSecond = FACTOR * capacity.served_per_s;
    yield ['capacity', { ...capacity, memory_mb: memoryMb(service), to_offer_per_s: perSecond }];

    let before = await counters(service);
    const traffic = atRate(perSecond, seconds, next);
    // Each on a new connection, as a load balancer's are.
    const probing = atRate(1000 / PROBE_MS, seconds, () => send(service, false, { path: '/health/ready' }));
    const periods = [];
    for (let period = 1; period <= PERIODS; period++) {
      await sleep((1000 * seconds) / PERIODS);
      const after = await counters(service);
      periods.push(ratesBetween(before, after));
      const state = { queued_s: after.queued_s, memory_mb: memoryMb(service) };
      yield [`to ${Math.round((seconds * period) / PERIODS)} s`, { ...periods.at(-1), ...state }];
      before = after;
    }

    const [outcomes, probes] = await Promise.all([traffic, probing]);
    const drained_s = (performance.now() - before.atMs) / 1000;
    const refusals = outcomes.filter(({ status, retryAfter }) => status === 503 && retryAfter > 0);
    const served = outcomes.filter(({ status }) => status === 200);
    const ofKind = (name) => served.filter(({ kind }) => kind === name);
    yield ['refusals', spread(refusals)];
    yield ['/health/ready', spread(probes)];
    for (const kind of ['files', 'uploads', 'streams']) yield [`served ${kind}`, spread(ofKind(kind))];
    yield ['first audio of streams', spread(ofKind('streams'), 'firstByteMs')];
    const next_ms = await timeMs(() => service.say(SENTENCES[0]));
    yield ['afterwards', { drained_s, next_ms, memory_mb: memoryMb(service) }];

    const statusesOf = (all) => [...new Set(all.map(({ status }) => status))].sort();
    assert.deepEqual(statusesOf(outcomes), [200, 503]);
    assert.equal(refusals.length + served.length, outcomes.length, 'a refusal had no Retry-After');
    assert.deepEqual(statusesOf(probes), [200]);
    assert.ok(spread(refusals).p99_ms < QUICK_MS, 'refusals are slow');
    assert.ok(spread(probes).worst_ms < QUICK_MS, 'health is slow');
    // In the first period the queues fill, with work that is begun and not yet counted.
    for (const { audio_s_per_s } of periods.slice(1)) {
      assert.ok(audio_s_per_s > 0.7 * capacity.audio_s_per_s, 'throughput fell');
    }
    assert.deepEqual(await heldBy(service), []);
  } finally {
    agent.destroy();
    await service.stop();
  }
}
