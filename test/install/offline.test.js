import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { Catalogue } from '../../dist/models/catalogue.js';
import { readSettings } from '../../dist/settings/index.js';
import { Service, syrinx, temporaryFolder, until } from '../support/service.js';

const SENTENCE = 'No wire leaves this room.';
const modelsThatAre = (kind) => new Catalogue().all.filter(({ install }) => install === kind);

/** Stands for the hub, the registry and the proxy, so that no request could leave this machine. */
const firewall = { isSilent: false, held: [] };
const server = createServer((socket) => (firewall.isSilent ? firewall.held.push(socket) : refuse(socket)));
const refuse = (socket) => socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n');
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
const ROUTES = ['HF_ENDPOINT', 'npm_config_registry', 'http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'];
const settingsFor = (folder) => ({
  ...Object.fromEntries(ROUTES.map((name) => [name, `http://127.0.0.1:${port}`])),
  no_proxy: '',
  NO_PROXY: '',
  SYRINX_MODELS_DIR: folder,
});

function fill(folder, models) {
  for (const { id } of models) {
    rmSync(join(folder, id), { recursive: true, force: true });
    symlinkSync(join(readSettings().modelsDirectory, id), join(folder, id));
  }
  return folder;
}

/** Records each system call by which a program, its threads or its children address anything, a name server included. */
function watch() {
  const log = join(temporaryFolder(), 'calls');
  const calls = '--trace=connect,sendto,sendmsg,sendmmsg';
  return {
    wrapper: ['strace', '--daemonize', '--follow-forks', '--seccomp-bpf', calls, '--output-append-mode', '-o', log],
    attempts: () => readFileSync(log, 'utf8').match(/^.*sa_family=AF_INET.*$/gm) ?? [],
  };
}

test.serial('with a folder filled elsewhere, neither the service nor a command contacts the network', async (t) => {
  const settings = settingsFor(fill(temporaryFolder(), [...modelsThatAre('required'), ...modelsThatAre('setup')]));
  const { wrapper, attempts } = watch();
  const service = await Service.start(settings, { wrapper });
  const audio = await service.say(SENTENCE, { voice_id: 'en_US-ljspeech-medium' });
  t.like(await service.hear(audio, { diarize: 'true', denoise: 'true' }), { warnings: undefined });
  t.is(await service.stop(), 0);
  t.is((await syrinx(['say', 'Hi.', '-o', '-'], { settings, wrapper })).status, 0);
  t.deepEqual(attempts(), []);
});

test.serial('behind a firewall, the service neither waits for the optional models nor tries them twice', async (t) => {
  const settings = settingsFor(temporaryFolder());
  t.regex((await syrinx(['say', 'Hi.', '-o', '-'], { settings })).stderr, /Could not download kokoro/);
  fill(settings.SYRINX_MODELS_DIR, modelsThatAre('required'));

  firewall.isSilent = true;
  const first = watch();
  const service = await Service.start(settings, first);
  const audio = await service.say(SENTENCE);
  const warnings = () => service.log.filter(({ msg }) => msg.startsWith('a model is unavailable'));
  await until(() => firewall.held.length > 0);
  t.deepEqual(warnings(), []);
  firewall.isSilent = false;
  firewall.held.forEach(refuse);
  await until(() => warnings().length === modelsThatAre('setup').length);
  t.is(await service.stop(), 0);
  t.regex(first.attempts()[0], new RegExp(`connect.*${port}`));

  const { wrapper, attempts } = watch();
  const again = await Service.start(settings, { wrapper });
  t.like(await again.hear(audio, { diarize: 'true' }), { warnings: [{ features: ['diarize'] }] });
  t.is((await again.tts({ text: 'Hi.', voice_id: 'en_US-john-medium' })).status, 503);
  t.is(await again.stop(), 0);
  const command = await syrinx(['transcribe', '-', '--denoise'], { settings, wrapper, input: audio });
  t.regex(command.stderr, /syrinx models pull gtcrn-v1/);
  t.deepEqual(attempts(), []);
});
