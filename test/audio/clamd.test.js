import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import test from 'ava';
import { parseClamdAddress } from '../../dist/addresses.js';
import { ScanError } from '../../dist/scan/errors.js';
import { audioFile, hiss } from '../support/audio.js';
import { MARKER, startClamd } from '../support/clamd.js';
import { decoderWith } from '../support/decoding.js';
import { EICAR, zipOf } from '../support/payloads.js';

const LIMIT = { maxSeconds: 600 };
const clip = await audioFile(hiss(1, 0.1), 'wav');
const large = await audioFile(hiss(60, 0.1), 'wav');
const marked = (file) => Buffer.concat([file, MARKER]);

async function decoderWithClamd(t, settings, options) {
  return decoderWith(t, { clamd: (await startClamd(t, settings, options)).address });
}

const isMalware = async (t, decoder, bytes) =>
  t.like(await t.throwsAsync(decoder.decode(bytes, LIMIT)), { reason: 'malware' });
const isUnscanned = (t, decoder, bytes, message) =>
  t.throwsAsync(decoder.decode(bytes, LIMIT), { instanceOf: ScanError, message });

async function listen(t, onConnection) {
  const server = createServer((socket) => onConnection(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  t.teardown(() => server.close());
  await once(server, 'listening');
  return `127.0.0.1:${server.address().port}`;
}

test('ClamAV scans as well as YARA', async (t) => {
  const decoder = await decoderWithClamd(t);
  for (const file of [clip, large]) {
    await t.notThrowsAsync(decoder.decode(file, LIMIT));
    await isMalware(t, decoder, marked(file));
  }
  await isMalware(t, decoder, Buffer.concat([clip, EICAR]));
  t.like(await t.throwsAsync(decoder.decode(Buffer.alloc(0), LIMIT)), { reason: 'unsupported' });
  const [, status] = await decoder.scanners();
  t.like(status, { name: 'ClamAV', ok: true });
  t.regex(status.detail, /^ClamAV \d/);
});

test('clamd can be reached over TCP', async (t) => {
  const { address } = await startClamd(t);
  const clamd = await listen(t, (socket) => socket.pipe(connect(address)).pipe(socket));
  const decoder = decoderWith(t, { clamd });
  await t.notThrowsAsync(decoder.decode(clip, LIMIT));
  await isMalware(t, decoder, marked(clip));
});

for (const limit of ['StreamMaxLength', 'MaxFileSize', 'MaxScanSize']) {
  for (const AlertExceedsMax of ['no', 'yes']) {
    test(`nothing past ${limit} passes, with AlertExceedsMax ${AlertExceedsMax}`, async (t) => {
      const message = new RegExp(`${limit}|size limit`);
      const decoder = await decoderWithClamd(t, { [limit]: 500_000, AlertExceedsMax });
      await isUnscanned(t, decoder, marked(large), message);
      await isUnscanned(t, decoder, marked(large.subarray(0, 500_001 - MARKER.length)), message);
      await isMalware(t, decoder, marked(large.subarray(0, 490_000)));
      await t.notThrowsAsync(decoder.decode(clip, LIMIT));
    });
  }
}

test('an archive that clamd does not unpack in full is still refused', async (t) => {
  const decoder = await decoderWithClamd(t, { MaxRecursion: 3 });
  await isMalware(t, decoder, Buffer.concat([clip, zipOf(zipOf(zipOf(zipOf(clip))))]));
});

test('a clamd that cannot find the canary vouches for nothing', async (t) => {
  const decoder = await decoderWithClamd(t, {}, { knowsEicar: false });
  await isUnscanned(t, decoder, clip, /no signature for EICAR/);
  t.like(await decoder.scanners(), [{ ok: true }, { ok: false }]);
});

test('nothing passes while clamd is down, but the decoder starts', async (t) => {
  const { address, stop } = await startClamd(t);
  const decoder = decoderWith(t, { clamd: address });
  await decoder.decode(clip, LIMIT);
  await stop();
  await isUnscanned(t, decoder, clip, /ECONNREFUSED/);
  await t.notThrowsAsync(decoder.warm());
  t.like(await decoder.scanners(), [{ ok: true }, { ok: false }]);
});

test('a clamd that hangs costs the timeout, or less if the caller leaves', async (t) => {
  const { address, freeze } = await startClamd(t);
  freeze();
  await isUnscanned(t, decoderWith(t, { clamd: address, scanSeconds: 1 }), large, /no answer in 1 s/);
  const left = decoderWith(t, { clamd: address }).decode(large, { ...LIMIT, signal: AbortSignal.timeout(20) });
  t.is(await left.catch((error) => error.name), 'TimeoutError');
});

test('a reply that is no verdict is no pass', async (t) => {
  for (const reply of ['', 'stream: OK', 'OK\0', "stream: Can't allocate memory ERROR\0", 'x'.repeat(9000)]) {
    const clamd = await listen(t, (socket) => socket.resume().end(reply));
    await isUnscanned(t, decoderWith(t, { clamd }), clip, /^clamd at 127/);
  }
});

test('an address is a path, or a host and a port', (t) => {
  t.like(parseClamdAddress('/run/a:1'), { path: '/run/a:1' });
  t.like(parseClamdAddress('clamav.example:3310'), { host: 'clamav.example', port: 3310 });
  t.like(parseClamdAddress('[::1]:3310'), { host: '::1', port: 3310 });
  for (const bad of ['clamav', '3310', ':3310', 'a:0', 'a:65536', 'tcp://a:1', 'run/socket']) {
    t.throws(() => parseClamdAddress(bad), { instanceOf: RangeError });
  }
});
