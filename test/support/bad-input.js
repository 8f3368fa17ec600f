// Input that a service must refuse, sent over bare TCP. The tests and bench/faults/ share it.
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Sender } from 'ws';
import { ffmpeg, silentFile } from './audio.js';
import { Service, syrinx, temporaryFolder } from './service.js';

const MEGABYTE = 2 ** 20;
const BLOCK = Buffer.alloc(2 ** 16, 'a');
const FORM = 'Content-Type: multipart/form-data; boundary=b';
const CHUNKED = 'Transfer-Encoding: chunked';
const FILE_PART = (name = 'a.wav') => `--b\r\nContent-Disposition: form-data; name="file"; filename="${name}"\r\n\r\n`;

/** A service that also listens for Wyoming, at `wyomingUrl`. */
export async function startWithWyoming(settings) {
  const SYRINX_DATA_DIR = join(temporaryFolder(), 'data');
  await syrinx(['keys', 'create', '--name', 'Home'], { settings: { SYRINX_DATA_DIR } });
  const wyoming = { SYRINX_DATA_DIR, SYRINX_WYOMING_PORT: '0', SYRINX_WYOMING_KEY: 'Home' };
  const service = await Service.start({ ...wyoming, ...settings });
  return Object.assign(service, { wyomingUrl: (await service.logged((line) => line.wyoming_url)).wyoming_url });
}

const joined = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
const chunk = (bytes) => joined(`${bytes.length.toString(16)}\r\n`, bytes, '\r\n');

const head =
  (line, ...headers) =>
  ({ key }) =>
    [`${line} HTTP/1.1`, 'Host: localhost', `Authorization: Bearer ${key}`, ...headers, '', ''].join('\r\n');

const post = (path, body, ...headers) => [head(`POST ${path}`, `Content-Length: ${body.length}`, ...headers), body];
const form = (...parts) => post('/v1/stt', joined(...parts, '--b--\r\n'), FORM);
const field = (name, value, more = '') =>
  `--b\r\nContent-Disposition: form-data; name="${name}"${more}\r\n\r\n${value}\r\n`;
const upload = (name, bytes) => form(FILE_PART(name), bytes, '\r\n');

const UPGRADE = ['Connection: Upgrade', 'Upgrade: websocket', 'Sec-WebSocket-Version: 13'];
const socket = head('GET /tts/websocket', ...UPGRADE, `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`);
const frame = (text, options) =>
  joined(...Sender.frame(Buffer.from(text), { fin: true, opcode: 1, mask: true, ...options }));

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const objects = (count) => `[${'{},'.repeat(count)}{}]`;
const event = (data) => `{"type":"ping","data_length":${data.length}}\n${data}`;
const repeated = (bytes, count) => Buffer.alloc(bytes.length * count, bytes);

/** FLAC packs a block of 65,535 silent samples into a few bytes. */
const silentFlac = (seconds, rate, layout) =>
  ffmpeg(
    [
      '-f',
      'lavfi',
      '-i',
      `anullsrc=r=${rate}:cl=${layout}:n=65535`,
      '-t',
      seconds,
      '-frame_size',
      65_535,
      '-f',
      'flac',
    ],
    { piped: true },
  );

/** FFmpeg plays frames on, even when their numbers start again. */
function playedOver(flac, times) {
  const start = flac.indexOf(Buffer.from([0xff, 0xf8]));
  return joined(flac.subarray(0, start), repeated(flac.subarray(start), times));
}

const SLOW = /^HTTP\S+ 408 .*too slowly/s;
const TOO_LONG = /^HTTP\S+ 400 .*longer than the limit/s;
/** The frame that closes a WebSocket. */
const closing = (code) => new RegExp(`\x88\x02${String.fromCharCode(code >> 8, code & 255)}$`);

/**
 * Each case sends what `opening` gives. Then it sends `drip` every `dripMs`, or `flood` as fast as it is taken, until the
 * service hangs up. It expects a `reply`.
 */
export const SLOW_INPUT = {
  'no bytes at all': { opening: () => [], reply: /^HTTP\S+ 408 /, drip: '' },
  'slow headers': { opening: () => ['GET /v1/models HTTP/1.1\r\nX-Slow: '], drip: 'a', reply: /^HTTP\S+ 408 / },
  'a slow upload': {
    opening: () => [head('POST /v1/stt', FORM, `Content-Length: ${50 * MEGABYTE}`), FILE_PART()],
    drip: 'a',
    reply: SLOW,
  },
  'an upload that turns slow after 10 MB': {
    opening: () => [head('POST /v1/stt', FORM, CHUNKED), chunk(joined(FILE_PART(), Buffer.alloc(10 * MEGABYTE)))],
    drip: chunk('a'),
    reply: SLOW,
  },
  'slow JSON': { opening: () => [head('POST /v1/tts', 'Content-Length: 100000')], drip: ' ', reply: SLOW },
  'a slow body that no route reads': {
    opening: () => [head('GET /health/live', CHUNKED)],
    drip: chunk('a'),
    reply: /^HTTP\S+ 200 /,
  },
  'a slow socket message': {
    opening: () => [socket, frame(BLOCK).subarray(0, 20)],
    drip: 'a',
    reply: /^HTTP\S+ 101 .*too slowly/s,
  },
  'a slow Wyoming event': { isWyoming: true, opening: () => ['{"type":"'], drip: 'a', reply: /too slowly/ },
};

export const ENDLESS_INPUT = {
  'endless headers': { opening: () => ['GET /v1/models HTTP/1.1\r\nX-Long: '], drip: BLOCK, reply: /^HTTP\S+ 431 / },
  'an endless upload': {
    opening: () => [head('POST /v1/stt', FORM, CHUNKED), chunk(FILE_PART())],
    flood: chunk(BLOCK),
    reply: /^HTTP\S+ 413 /,
  },
  'endless JSON': { opening: () => [head('POST /v1/tts', CHUNKED)], flood: chunk(BLOCK), reply: /400 .*too large/s },
  'an endless upload in chunks of one byte': {
    opening: () => [head('POST /v1/stt', FORM, CHUNKED), chunk(FILE_PART())],
    flood: repeated(chunk('a'), 1000),
    reply: /400 .*small chunks/s,
  },
  'an endless body that no route reads': {
    opening: () => [head('GET /health/live', CHUNKED)],
    flood: chunk(BLOCK),
    reply: /^HTTP\S+ 200 /,
  },
  'an endless socket message': {
    opening: () => [socket, frame('', { fin: false })],
    flood: frame(BLOCK, { fin: false, opcode: 0 }),
    reply: closing(1009),
  },
  'an endless Wyoming line': { isWyoming: true, opening: () => [], flood: BLOCK, reply: /no part over/ },
};

export const INTRICATE_INPUT = {
  'JSON 100,000 deep': { opening: () => post('/v1/tts', nested(100_000)), reply: /422 .*nested/s },
  'JSON of 80,000 objects': { opening: () => post('/v1/tts', objects(80_000)), reply: /422 .*values/s },
  'a socket message a million deep': { opening: () => [socket, frame(nested(1e6))], reply: /nested/ },
  'a socket message of 690,000 objects': { opening: () => [socket, frame(objects(690_000))], reply: /values/ },
  'a Wyoming event a million deep': { isWyoming: true, opening: () => [event(nested(1e6))], reply: /nested/ },
  'a form of 500,000 fields': { opening: () => form(repeated(field('a', 'b'), 5e5)), reply: /422 .*parts/s },
  'a form of 500,000 files': {
    opening: () => form(repeated(field('a', 'b', '; filename="c"'), 5e5)),
    reply: /422 .*parts/s,
  },
  'a form part without a name': {
    opening: () => form('--b\r\nContent-Disposition: form-data\r\n\r\na\r\n'),
    reply: /422 .*required/s,
  },
  'a form field of 10 MB': { opening: () => form(field('language', 'a'.repeat(1e7))), reply: /422 .*longer than/s },
};

export const EXPANDING_INPUT = {
  'FLAC of 100 hours': {
    opening: async () => upload('a.flac', playedOver(await silentFlac(600, 8000, 'mono'), 600)),
    reply: TOO_LONG,
  },
  'FLAC of 2 hours in 8 channels at 384 kHz': {
    opening: async () => upload('a.flac', playedOver(await silentFlac(2, 384_000, '7.1'), 3600)),
    reply: TOO_LONG,
  },
  'Ogg of 2 hours in 360 links': {
    opening: async () => upload('a.opus', repeated(await silentFile(20, 'opus', { args: ['-b:a', '6k'] }), 360)),
    reply: TOO_LONG,
  },
  'Ogg of a million empty links': {
    opening: async () => upload('a.opus', joined(await silentFile(1, 'opus'), repeated('OggS\0\x02OggS\0\0', 1e6))),
    reply: /^HTTP\S+ 4\d\d .*pieces/s,
  },
};

/**
 * Sends a case, for no longer than `seconds`. Gives what came back, when the expected reply had come, and when the
 * service hung up. A case that has an end of its own stops at its reply.
 */
export async function send(service, { opening, drip, dripMs = 100, flood, reply, isWyoming }, seconds) {
  const pieces = (await opening()).map((piece) => (typeof piece === 'function' ? piece(service) : piece));
  const { hostname, port } = new URL(isWyoming ? service.wyomingUrl : service.url);
  const startMs = performance.now();
  const outcome = { bytes: pieces.reduce((sum, { length }) => sum + length, 0), text: '' };
  // A client that means harm does not end its side when the service ends its own.
  const peer = connect({ host: hostname, port, noDelay: true, allowHalfOpen: Boolean(drip || flood) });
  let hasLeft = false;
  const leave = () => {
    hasLeft = true;
    peer.destroy();
  };
  const deadline = setTimeout(leave, seconds * 1000);
  const closed = new Promise((resolve) => peer.on('error', () => undefined).on('close', resolve));
  peer.setEncoding('latin1').on('data', (text) => {
    outcome.text += text;
    if (!reply.test(outcome.text)) return;
    outcome.replyMs ??= performance.now() - startMs;
    if (drip === undefined && !flood) leave();
  });

  const write = (bytes) => new Promise((resolve) => peer.write(bytes, () => setImmediate(resolve)));
  for (const piece of pieces) await write(piece);
  while ((drip || flood) && !peer.destroyed) {
    if (drip) await sleep(dripMs);
    await write(drip ?? flood);
  }
  await closed;
  clearTimeout(deadline);
  return { ...outcome, hangUpMs: hasLeft ? undefined : performance.now() - startMs };
}
