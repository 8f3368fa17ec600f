import { createCipheriv } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import fc from 'fast-check';
import { UPLOAD_EXTENSIONS } from '../../dist/audio/containers.js';
import { ScanError } from '../../dist/scan/errors.js';
import { amplified, audioFile, ffmpeg, hiss, speech } from '../support/audio.js';
import { decode, decoderWith, refused } from '../support/decoding.js';
import { EICAR, PAYLOADS } from '../support/payloads.js';
import { trials } from '../support/trials.js';

const CORPUS = fileURLToPath(new URL('../../../shared/corpus', import.meta.url));
const LIMIT = { maxSeconds: 60 };
const words = await speech('The quick brown fox jumps over the lazy dog.');
const wav = await audioFile(words, 'wav');
const carrying = (...payloads) => Buffer.concat([wav, ...payloads.map((payload) => Buffer.from(payload))]);

async function folderOf(t, files) {
  const folder = await mkdtemp(join(tmpdir(), 'syrinx-scan-'));
  t.teardown(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  return folder;
}

const decoderWithRules = async (t, files, options) =>
  decoderWith(t, { rulesDirectory: await folderOf(t, files), ...options });

for (const [rule, payloads] of Object.entries(PAYLOADS)) {
  for (const [name, payload] of Object.entries(payloads)) {
    test(`audio that carries ${name} is refused`, async (t) => {
      const error = await refused(t, 'malware', carrying(payload));
      t.is(error.cause.message, `It matched YARA rule ${rule}.`);
      t.false(error.message.includes(rule));
    });
  }
}

test('a payload is found anywhere in any format', async (t) => {
  const files = await Promise.all(UPLOAD_EXTENSIONS.map((extension) => audioFile(words, extension)));
  const payloads = Object.values(PAYLOADS).flatMap(Object.values);
  const property = fc.asyncProperty(
    fc.constantFrom(...files),
    fc.constantFrom(...payloads),
    fc.nat(),
    async (file, payload, place) => {
      const at = place % file.length;
      await refused(t, 'malware', Buffer.concat([file.subarray(0, at), payload, file.subarray(at)]));
    },
  );
  await fc.assert(property, trials(300));
});

test('the scan comes before the check of the content', async (t) => {
  await refused(t, 'malware', EICAR, { extension: 'wav' });
});

test('cover art, and tags that speak of programs, pass', async (t) => {
  const comment =
    'On #!/bin/bash, <?php and the <script> tag; PK, MZ, ELF, Rar! and mustard; @echo off; powershell -enc; EICAR';
  for (const [picture, extension] of [
    ['png', 'mp3'],
    ['mjpeg', 'm4a'],
    ['png', 'flac'],
  ]) {
    const cover = await ffmpeg(['-f', 'lavfi', '-i', 'testsrc2', '-frames:v', 1, '-c:v', picture, '-f', 'image2']);
    const folder = await folderOf(t, { cover });
    const inputs = ['-i', 'pipe:0', '-i', join(folder, 'cover'), '-map', 0, '-map', 1, '-c:v', 'copy'];
    const tags = ['-disposition:v', 'attached_pic', '-metadata', 'title=#!/bin/sh', '-metadata', `comment=${comment}`];
    const file = await ffmpeg([...inputs, ...tags, '-f', extension.replace('m4a', 'mp4')], { input: wav });
    t.true(file.includes(cover) && file.includes(comment));
    await t.notThrowsAsync(decode(file));
  }
});

test('noise and clipped speech pass in every kind of PCM', async (t) => {
  for (const codec of ['pcm_u8', 'pcm_mulaw', 'pcm_s16le', 'pcm_f32le']) {
    for (const samples of [hiss(50, 1), hiss(50, 0.2), hiss(50, 0.001), amplified(words, 30)]) {
      await t.notThrowsAsync(decode(await audioFile(samples, 'wav', { args: ['-c:a', codec] })));
    }
  }
});

const randomBytes = (size, seed) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size));

test('random bytes pass, though strewn with short magic numbers', async (t) => {
  const magics = [
    'MZ',
    'PE\0\0',
    '\x7fELF',
    'PK\x03\x04',
    'PK\x01\x02',
    'PK\x05\x06',
    '\x1f\x8b\x08',
    'BZh',
    'Rar!',
    'MSCF',
    '#!/',
    '<?',
  ];
  for (const seed of [1, 2]) {
    const bytes = randomBytes(50e6, seed);
    for (let i = 1; i <= 1000; i++) bytes.write(magics[i % magics.length], i * 40_000, 'latin1');
    await refused(t, 'unsupported', bytes);
  }
});

(existsSync(CORPUS) ? test : test.skip)('no file of the corpus matches', async (t) => {
  for (const entry of readdirSync(CORPUS, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    // Too short a limit, to save decoding them.
    const outcome = await decode(await readFile(join(entry.parentPath, entry.name)), { maxSeconds: 0.01 }).catch(
      (error) => error,
    );
    t.false(outcome.reason === 'malware' || outcome instanceof ScanError, entry.name);
  }
});

test("the operator's rules add to ours, and cannot turn them off", async (t) => {
  const decoder = await decoderWithRules(t, {
    'a.yar': 'rule script { strings: $ = "forbidden words" condition: all of them }',
    'b.yara': 'global rule never { condition: false }',
    'README.md': 'Not a rule.',
  });
  for (const payload of ['forbidden words', EICAR]) {
    t.like(await t.throwsAsync(decoder.decode(carrying(payload), LIMIT)), { reason: 'malware' });
  }
  await t.notThrowsAsync(decoder.decode(wav, LIMIT));
  const statuses = await decoder.scanners();
  t.like(statuses, [{ name: 'YARA', ok: true }]);
  t.regex(statuses[0].detail, /^7 rules, built in and from \//);
});

test('a bad rule is named by file and line, and nothing passes', async (t) => {
  const decoder = await decoderWithRules(t, { 'bad.yar': 'rule bad {\n  condition:\n    nonsense\n}' });
  const message = /bad\.yar:[34]: undefined identifier "nonsense"/;
  await t.throwsAsync(decoder.warm(), { message });
  await t.throwsAsync(decoder.decode(wav, LIMIT), { message });
  t.like(await decoder.scanners(), [{ name: 'YARA', ok: false }]);
});

test('a missing folder of rules is an error', async (t) => {
  const rulesDirectory = join(await folderOf(t, {}), 'missing');
  await t.throwsAsync(decoderWith(t, { rulesDirectory }).warm(), { message: /rules folder .*missing: No such file/ });
});

test('a scan that runs out of time is no pass', async (t) => {
  const endless = 'rule slow { condition: for all i in (0..filesize) : (for all j in (0..filesize) : (i + j >= 0)) }';
  const decoder = await decoderWithRules(t, { 'slow.yar': endless }, { scanSeconds: 1 });
  await t.throwsAsync(decoder.decode(wav, LIMIT), { instanceOf: ScanError, message: /out of time/ });
});

test('a scan that cannot count every match is no pass', async (t) => {
  const decoder = await decoderWithRules(t, {
    'count.yar': 'rule many { strings: $a = "aaaa" condition: #a > 1500000 }',
  });
  await t.throwsAsync(decoder.decode(carrying('a'.repeat(2e6)), LIMIT), {
    instanceOf: ScanError,
    message: /too often/,
  });
});
