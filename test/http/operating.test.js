import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import test from 'ava';
import Sqlite from 'better-sqlite3';
import { assertRefusal, Client } from '../support/accounts.js';
import { heldBy, scrape } from '../support/metrics.js';
import { freePorts } from '../support/servers.js';
import { BIN, Service, temporaryFolder, until } from '../support/service.js';
import { audioIn, generation, Peer } from '../support/sockets.js';

const SABOTAGED = { nodeArguments: ['--import', import.meta.resolve('../support/sabotage.js')] };
const SPEAK = '/tts/websocket';

let service;
let metricsUrl;
let clip;

test.before(async () => {
  service = await Service.start({ SYRINX_METRICS_PORT: '0', SYRINX_SHUTDOWN_DELAY_SECONDS: '1' }, SABOTAGED);
  metricsUrl = (await service.logged(({ msg }) => msg === 'listening')).metrics_url;
  clip = await service.say('Good evening.');
});
test.after.always(() => service?.stop());

async function sabotage(act, { process } = service) {
  process.send(act);
  await once(process, 'message');
}

/** Waits for a health route to give this status, and gives its message. */
function healthBecomes(route, status) {
  return until(async () => {
    const response = await service.fetch(`/health/${route}`);
    const { error } = await response.json();
    return response.status === status && (error?.message ?? 'ok');
  });
}

/** Gives a function that says how far a metric rose during `work`. */
async function riseDuring(work) {
  const before = await scrape(service);
  await work();
  await until(async () => (await heldBy(service)).length === 0);
  const after = await scrape(service);
  return (name, labels) => after(`syrinx_${name}`, labels) - before(`syrinx_${name}`, labels);
}

test.serial("metrics need an operator's key, or a port of their own that serves nothing else", async (t) => {
  const admin = await new Client(service).newCustomer({ key: { scopes: ['admin'] } });
  await assertRefusal(t, fetch(`${service.url}/metrics`), 401, 'unauthorized');
  await assertRefusal(t, admin.send('GET /metrics'), 403, 'forbidden');

  t.is(new URL(metricsUrl).hostname, '127.0.0.1');
  const response = await fetch(`${metricsUrl}/metrics`);
  t.regex(response.headers.get('content-type'), /^text\/plain; version=0\.0\.4/);
  t.regex(await response.text(), /^syrinx_ready 1$/m);
  t.is((await fetch(`${metricsUrl}/v1/models`, { headers: { authorization: `Bearer ${service.key}` } })).status, 404);

  const metric = await scrape(service);
  for (const name of ['process_resident_memory_bytes', 'syrinx_children_resident_memory_bytes'])
    t.true(metric(name) > 1e6);
});

test.serial('metrics count the audio and the work of requests and sockets alike', async (t) => {
  let [spokenBytes, heardSeconds] = [0, 0];
  const startMs = performance.now();
  const rise = await riseDuring(async () => {
    const [stream, { duration_s }] = await Promise.all([
      service.say('Hi.', { stream: true, output_format: 'pcm' }),
      service.hear(clip),
    ]);
    const speaker = await Peer.open(service, SPEAK);
    speaker.send(generation('a', 'Yes.', { continue: true, flush: true }));
    await speaker.next('flush_done');
    const busy = await scrape(service);
    t.is(busy('syrinx_queue_requests', { urgency: 'live' }), 1);
    t.true(busy('syrinx_queue_seconds') > 0 && busy('syrinx_call_load', { direction: 'speaking' }) > 0);
    t.is(busy('syrinx_sockets'), 1);
    speaker.send(generation('a', 'No.'));
    await speaker.next('done');

    const listener = await Peer.open(service, '/stt/websocket');
    listener.send(Buffer.alloc(32_000));
    listener.send('close');
    await listener.next('done');
    await Promise.all([speaker.close(), listener.close()]);
    spokenBytes = stream.length + audioIn(speaker.all).length;
    heardSeconds = duration_s + 1;
  });

  t.true(Math.abs(rise('audio_seconds_total', { task: 'tts' }) - spokenBytes / 48_000) < 0.001);
  t.true(Math.abs(rise('audio_seconds_total', { task: 'stt' }) - heardSeconds) < 0.01);
  t.is(rise('first_audio_seconds_count', { model: 'kokoro-82m-v1' }), 2);
  t.is(rise('requests_total', { method: 'SOCKET', status: 200 }), 2);
  t.is(rise('request_duration_seconds_count', { route: '/v1/stt' }), 1);
  t.is(rise('job_wait_seconds_count', { family: 'kokoro', urgency: 'live' }), 3);
  t.true(rise('job_wait_seconds_sum') > 0 && rise('job_compute_seconds_sum', { family: 'parakeet' }) > 0);
  // The engine cannot have spent more time than has passed.
  t.true(rise('job_compute_seconds_sum') < (performance.now() - startMs) / 1000);
  t.is(rise('errors_total'), 0);
});

test.serial("each error is counted once, and nothing of a caller's becomes a label", async (t) => {
  const rise = await riseDuring(async () => {
    await service.tts({ text: 'Hi.', voice_id: 'zebra' });
    await service.fetch('/v1/voices/zebra');
    await service.fetch('/v1/zebra', { method: 'PURGE' });
    const peer = await Peer.open(service, SPEAK);
    peer.send('zebra');
    peer.send(generation('a', 'Hi.', { voice: 'zebra' }));
    await peer.next('done');
    await peer.close();
  });
  t.is(rise('errors_total', { route: '/v1/tts', code: 'validation_error' }), 1);
  t.is(rise('errors_total', { code: 'not_found' }), 2);
  t.is(rise('errors_total', { route: SPEAK }), 2);
  t.is(rise('errors_total'), 5);
  t.notRegex(await (await service.fetch('/metrics')).text(), /zebra|PURGE|key_|org_/);
});

test.serial('readiness follows a database that cannot be read, or only read', async (t) => {
  const database = new Sqlite(join(service.dataFolder, 'syrinx.db'));
  t.teardown(() => database.close());
  database.exec('alter table service rename to lost');
  t.regex(await healthBecomes('ready', 503), /database/);
  t.is((await service.fetch('/health/live')).status, 200);
  t.regex(await (await fetch(`${metricsUrl}/metrics`)).text(), /^syrinx_ready 0$/m);
  database.exec('alter table lost rename to service');
  await healthBecomes('ready', 200);

  database.exec(`create trigger no_charge before insert on ledger begin select raise(abort, 'full'); end;
    create trigger no_change before update on service begin select raise(abort, 'full'); end`);
  await assertRefusal(t, service.tts({ text: '…' }), 503, 'service_unavailable');
  t.regex(await healthBecomes('ready', 503), /database/);
  database.exec('drop trigger no_charge; drop trigger no_change');
  await healthBecomes('ready', 200);
  t.is(service.log.filter(({ msg }) => msg.startsWith('the database is failing')).length, 2);
});

test.serial('an engine that fails on everything is neither ready nor live', async (t) => {
  await sabotage('breakEngine');
  await assertRefusal(t, service.stt(clip), 502, 'endpoint_unavailable');
  for (const route of ['ready', 'live']) t.regex(await healthBecomes(route, 503), /engine/);
  await sabotage('mendEngine');
  for (const route of ['ready', 'live']) await healthBecomes(route, 200);
});

test.serial('a shutdown turns readiness off, then refuses new work, and finishes what has begun', async (t) => {
  const peer = await Peer.open(service, SPEAK);
  peer.send(generation('begun', 'Good', { continue: true, max_buffer_delay_ms: 5000 }));
  const slow = connect(new URL(service.url).port, '127.0.0.1');
  slow.write('GET /v1/models HTTP/1.1\r\nHost: syrinx\r\n');

  const stopped = service.stop();
  t.regex(await healthBecomes('ready', 503), /shutting down/);
  const straggler = await service.tts({ text: '…' });
  t.deepEqual([straggler.status, straggler.headers.get('connection')], [200, 'close']);

  await until(() => service.fetch('/health/live').then(() => false, Boolean));
  slow.write('\r\n');
  t.regex(await readText(slow), /^HTTP\/1.1 503 .*Retry-After: .*shutting down/s);
  peer.send(generation('late', 'Hello.'));
  t.like(await peer.next('error'), { context_id: 'late', status_code: 503 });
  peer.send(generation('begun', ' night.'));
  const messages = await peer.until(({ type, context_id }) => type === 'done' && context_id === 'begun');
  t.true(audioIn(messages).length > 0);
  t.is(await peer.closed, 1001);
  t.is(await stopped, 0);
  t.is(service.log.at(-1).msg, 'stopped');
  t.is(service.stderr, '');
});

test.serial("Node's warnings and a crash are JSON too, without what the error carries", async (t) => {
  const doomed = await Service.start({}, { ...SABOTAGED, awaiting: 'listening' });
  await sabotage('warn', doomed);
  t.like(await doomed.logged(({ err }) => err), { level: 'warn', err: { message: 'Mind the gap.' } });
  await sabotage('crash', doomed);
  t.deepEqual(await doomed.closed, [1, null]);
  t.like(JSON.parse(doomed.stderr), { level: 'fatal', msg: 'Out of the blue.' });
  t.regex(doomed.stderr, /sabotage\.js/);
  t.notRegex(doomed.stderr, /private/);
});

test.serial('a log on a full disk stops neither requests nor the shutdown', async (t) => {
  const [port] = await freePorts(1);
  const env = { ...process.env, SYRINX_PORT: port, SYRINX_DATA_DIR: temporaryFolder() };
  const mute = spawn(process.execPath, [BIN, 'serve'], {
    env,
    stdio: ['ignore', openSync('/dev/full', 'w'), 'inherit'],
  });
  t.teardown(() => mute.kill('SIGKILL'));
  const statusOf = async () => (await fetch(`http://127.0.0.1:${port}/v1/models`)).status;
  await until(() => statusOf().catch(() => false));
  t.deepEqual([await statusOf(), await statusOf()], [401, 401]);
  mute.kill();
  t.deepEqual(await once(mute, 'close'), [0, null]);
});
