import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findClamd } from '../../scripts/lib/system.js';
import { EICAR } from './payloads.js';

/** Only this clamd takes it for malware. */
export const MARKER = Buffer.from('a marker that only the test signature knows');

/** Runs a clamd until the test ends. `settings` are lines of clamd.conf, such as { MaxFileSize: '1M' }. */
export async function startClamd(t, settings = {}, { knowsEicar = true } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'syrinx-clamd-'));
  const address = join(folder, 'socket');
  await writeFile(join(folder, 'test.ndb'), `Test.Marker:0:*:${MARKER.toString('hex')}\n`);
  // By its hash, so that it is found only as a file by itself.
  const hash = createHash('md5').update(EICAR).digest('hex');
  if (knowsEicar) await writeFile(join(folder, 'test.hdb'), `${hash}:${EICAR.length}:Test.Eicar\n`);
  const all = {
    Foreground: 'yes',
    LocalSocket: address,
    DatabaseDirectory: folder,
    TemporaryDirectory: folder,
    ...settings,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name} ${value}\n`);
  await writeFile(join(folder, 'clamd.conf'), lines.join(''));

  const daemon = spawn(findClamd() ?? 'clamd', ['--config-file', join(folder, 'clamd.conf')]);
  const ended = once(daemon, 'close');
  const stop = () => (daemon.kill('SIGKILL'), ended);
  t.teardown(() => stop().finally(() => rm(folder, { recursive: true })));
  let log = '';
  for (const pipe of [daemon.stdout, daemon.stderr]) pipe.on('data', (text) => (log += text));
  while (!(await accepts(address))) {
    if (daemon.exitCode !== null) throw new Error(`clamd did not start:\n${log}`);
    await Promise.race([sleep(20), ended]);
  }
  return { address, stop, freeze: () => daemon.kill('SIGSTOP') };
}

function accepts(path) {
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => (socket.destroy(), true),
    () => false,
  );
}
