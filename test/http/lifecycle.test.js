import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import test from 'ava';
import { Service, syrinx, temporaryFolder } from '../support/service.js';

const modeOf = (path) => statSync(path).mode & 0o777;

test.serial('the first start alone issues a key, privately, with a curl line that works', async (t) => {
  const settings = { SYRINX_DATA_DIR: join(temporaryFolder(), "Ann's data") };
  const first = await Service.start(settings);
  const cwd = temporaryFolder();
  await promisify(execFile)('sh', ['-c', first.log.find((line) => line.try).try], { cwd });
  t.is(readFileSync(join(cwd, 'hello.wav')).toString('latin1', 0, 4), 'RIFF');
  t.is(await first.stop('SIGINT'), 0);

  t.is(modeOf(first.dataFolder), 0o700);
  t.is(modeOf(join(first.dataFolder, 'owner-key')), 0o600);
  const holders = readdirSync(first.dataFolder, { recursive: true }).filter((name) => {
    const path = join(first.dataFolder, name);
    return statSync(path).isFile() && readFileSync(path).includes(first.key);
  });
  t.deepEqual(holders, ['owner-key']);

  const second = await Service.start(settings, { awaiting: 'listening' });
  t.is((await second.fetch('/v1/models')).status, 200);
  t.is(await second.stop(), 0);
  t.is(second.key, first.key);
  t.false(second.log.some((line) => line.try));
});

test.serial('until its models are loaded, the service is live and lists them, but is not ready', async (t) => {
  const silentHub = createServer().listen(0, '127.0.0.1');
  await once(silentHub, 'listening');
  t.teardown(() => silentHub.close().closeAllConnections());
  const service = await Service.start(
    { SYRINX_MODELS_DIR: temporaryFolder(), HF_ENDPOINT: `http://127.0.0.1:${silentHub.address().port}` },
    { awaiting: 'listening' },
  );

  for (const path of ['/health/live', '/v1/models']) t.is((await service.fetch(path)).status, 200);
  for (const response of [await service.fetch('/health/ready'), await service.tts({ text: 'Hi.' })]) {
    t.is(response.status, 503);
    t.true(response.headers.has('retry-after'));
    t.like(await response.json(), { error: { code: 'service_unavailable' } });
  }

  const rival = await syrinx(['serve'], { settings: { SYRINX_PORT: new URL(service.url).port } });
  t.is(rival.status, 1);
  t.regex(JSON.parse(rival.stderr).msg, /EADDRINUSE.*SYRINX_PORT/);

  t.is(await service.stop(), 0);
  t.regex(JSON.stringify(service.log), /Downloading kokoro-82m-v1/);
  t.is(service.stderr, '');
});

test.serial('SIGTERM lets a stream finish', async (t) => {
  const service = await Service.start();
  const text = 'The shop closes soon. Please finish your visit. Thank you.';
  const whole = await service.say(text, { stream: true });
  const response = await service.tts({ text, stream: true });
  const stopped = service.stop();
  t.is((await response.arrayBuffer()).byteLength, whole.length);
  t.is(await stopped, 0);
});

test.serial('a stream that outlasts the shutdown time is cut, and the client can tell', async (t) => {
  const service = await Service.start({ SYRINX_SHUTDOWN_SECONDS: '0.1' });
  const response = await service.tts({ text: 'This goes on for a long while. '.repeat(300), stream: true });
  t.is(await service.stop(), 0);
  await t.throwsAsync(response.arrayBuffer());
});
