import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin/syrinx.js', import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'syrinx-'));
const running = new Set();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true });
});

/** ava ends a file that has timed out with a signal, which would skip the clean-up above. */
const leave = () => process.exit(143);

/** An empty folder that is removed when this process ends. */
export const temporaryFolder = () => mkdtempSync(join(scratch, 'folder-'));

/** The user's own settings do not apply, apart from where the models are and how they run. */
function environmentWith(settings) {
  const applies = (name) => !name.startsWith('SYRINX_') || /_(MODELS_DIR|CACHE_DIR|THREADS|PRECISION)$/.test(name);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => applies(name)));
  return { ...inherited, SYRINX_PORT: '0', SYRINX_DATA_DIR: join(temporaryFolder(), 'data'), ...settings };
}

/** Runs the command line to its end. A `wrapper` is a command that runs another in its own place. */
export function syrinx(args, { settings, input = '', wrapper = [] } = {}) {
  return new Promise((resolve) => {
    const options = { env: environmentWith(settings), encoding: 'buffer', maxBuffer: 2 ** 26 };
    const [command, ...rest] = [...wrapper, process.execPath, BIN, ...args];
    const child = execFile(command, rest, options, (_, bytes, stderr) =>
      resolve({ status: child.exitCode, bytes, stdout: bytes.toString(), stderr: stderr.toString() }),
    );
    child.stdin.on('error', () => undefined).end(input);
  });
}

const PATIENCE_MS = 180_000;

/** Polls until `condition` gives something, and returns that. It gives up before ava would, so that the test is named. */
export async function until(condition) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(10)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`This never came true: ${condition}`);
}

/** `syrinx serve` in a process of its own, on a free port, with calls to it as its owner. */
export class Service {
  /** Its log lines, parsed. */
  log = [];
  stderr = '';

  /** Resolves when it is ready or, with `awaiting: 'listening'`, as soon as it has a port. */
  static async start(settings = {}, { awaiting = 'ready', nodeArguments = [], wrapper = [], key } = {}) {
    const service = new Service(environmentWith(settings), [...wrapper, process.execPath, ...nodeArguments]);
    service.url = (await service.logged(({ msg }) => msg === awaiting)).url;
    service.key = key === undefined ? readFileSync(join(service.dataFolder, 'owner-key'), 'utf8').trim() : key;
    return service;
  }

  constructor(env, [command, ...rest]) {
    this.dataFolder = env.SYRINX_DATA_DIR;
    this.process = spawn(command, [...rest, BIN, 'serve'], {
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    running.add(this.process);
    if (!process.listeners('SIGTERM').includes(leave)) process.once('SIGTERM', leave);
    this.closed = once(this.process, 'close').finally(() => running.delete(this.process));
    createInterface(this.process.stdout).on('line', (line) => this.log.push(JSON.parse(line)));
    this.process.stderr.on('data', (text) => (this.stderr += text));
  }

  /** Waits for a log line. */
  logged(matches) {
    return until(() => {
      const line = this.log.find(matches);
      if (!line && !running.has(this.process)) throw new Error(`The service ended:\n${this.stderr}`);
      return line;
    });
  }

  /** Resolves with the exit status. */
  async stop(signal = 'SIGTERM') {
    this.process.kill(signal);
    return (await this.closed)[0];
  }

  fetch(path, { headers, ...options } = {}) {
    return fetch(this.url + path, { ...options, headers: { authorization: `Bearer ${this.key}`, ...headers } });
  }

  tts(fields, options) {
    const body = JSON.stringify({ voice_id: 'af_heart', ...fields });
    return this.fetch('/v1/tts', { method: 'POST', headers: { 'content-type': 'application/json' }, body, ...options });
  }

  stt(bytes, { name = 'audio.wav', ...fields } = {}, options = {}) {
    const body = new FormData();
    body.set('file', new Blob([bytes]), name);
    for (const [field, value] of Object.entries(fields)) body.set(field, value);
    return this.fetch('/v1/stt', { method: 'POST', body, ...options });
  }

  /** The audio of a request that must succeed. */
  async say(text, fields) {
    return Buffer.from(await (await succeeded(this.tts({ text, ...fields }))).arrayBuffer());
  }

  /** The transcript of a request that must succeed. */
  async hear(bytes, fields, options) {
    return (await succeeded(this.stt(bytes, fields, options))).json();
  }
}

export async function succeeded(request) {
  const response = await request;
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`);
  return response;
}
