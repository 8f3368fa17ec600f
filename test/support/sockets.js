import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { ffmpeg } from './audio.js';
import { temporaryFolder } from './service.js';

/** Messages in the order in which they came. */
export class Inbox {
  all = [];
  #read = 0;
  #isClosed = false;
  #changes = new EventEmitter();

  add(message) {
    this.all.push(message);
    this.#changes.emit('change');
  }

  end() {
    this.#isClosed = true;
    this.#changes.emit('change');
  }

  /** The unread messages, up to the first that has this type or that this function accepts. */
  async until(wanted) {
    const matches = typeof wanted === 'string' ? ({ type }) => type === wanted : wanted;
    for (;;) {
      const count = this.all.slice(this.#read).findIndex(matches) + 1;
      if (count > 0) return this.all.slice(this.#read, (this.#read += count));
      if (this.#isClosed) throw new Error(`Closed before ${wanted}: ${JSON.stringify(this.all.at(-1))}`);
      await once(this.#changes, 'change');
    }
  }

  /** Reads up to a message of this type, and throws if a failure comes first. */
  async untilSuccess(type) {
    const last = await this.next((message) => message.type === type || /^error$|\.failed$/.test(message.type));
    if (last.type !== type) throw new Error(`Failed before ${type}: ${JSON.stringify(last)}`);
  }

  async next(wanted) {
    return (await this.until(wanted)).at(-1);
  }
}

/** A bare WebSocket to the service. `closed` gives the close code. */
export class Peer extends Inbox {
  /** A refused upgrade rejects with its `status` and `body`. A `key` of null sends no header. */
  static open({ url, key: ownKey }, path, { key = ownKey, protocols, headers: others } = {}) {
    const headers = { ...(key && { authorization: `Bearer ${key}` }), ...others };
    const peer = new Peer(new WebSocket(url.replace(/^http/, 'ws') + path, protocols, { headers }));
    return new Promise((resolve, reject) => {
      peer.ws.on('open', () => resolve(peer)).on('error', reject);
      peer.ws.on('unexpected-response', async (_, response) => {
        const body = JSON.parse(await readText(response));
        reject(Object.assign(new Error('The upgrade was refused.'), { status: response.statusCode, body }));
      });
    });
  }

  constructor(ws) {
    super();
    this.ws = ws.on('message', (data) => this.add(JSON.parse(data)));
    this.closed = new Promise((resolve) => ws.on('close', resolve)).finally(() => this.end());
  }

  send(message) {
    this.ws.send(typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message));
  }

  close() {
    this.ws.close();
    return this.closed;
  }
}

export const RAW = { container: 'raw', encoding: 'pcm_s16le', sample_rate: 24_000 };

/** A message for /tts/websocket. */
export const generation = (context_id, transcript, fields) => ({
  context_id,
  transcript,
  model_id: 'kokoro-82m-v1',
  voice: 'af_heart',
  output_format: RAW,
  ...fields,
});

export const audioIn = (messages) =>
  Buffer.concat(messages.filter(({ type }) => type === 'chunk').map(({ data }) => Buffer.from(data, 'base64')));

export function* piecesOf(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

const rawArguments = ({ encoding = 'pcm_s16le', sample_rate }) => [
  '-f',
  encoding.slice(4),
  '-ar',
  sample_rate,
  '-ac',
  1,
];

/** Bare samples as the ffmpeg program reads and writes them. */
export const toWav = (input, format = RAW) => ffmpeg([...rawArguments(format), '-i', 'pipe:0', '-f', 'wav'], { input });
export const toRaw = (input, format) => ffmpeg(['-i', 'pipe:0', ...rawArguments(format)], { input, piped: true });

/** A certificate for 127.0.0.1, and the settings that serve it. */
export function selfSigned() {
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(temporaryFolder(), name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=127.0.0.1';
  const options = ['-addext', 'subjectAltName=IP:127.0.0.1', '-out', cert, '-keyout', key];
  execFileSync('openssl', [...request.split(' '), ...options], { stdio: 'ignore' });
  return { ca: readFileSync(cert), settings: { SYRINX_TLS_CERT_FILE: cert, SYRINX_TLS_KEY_FILE: key } };
}
