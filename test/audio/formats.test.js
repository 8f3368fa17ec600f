import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import test from 'ava';
import { UPLOAD_EXTENSIONS } from '../../dist/audio/containers.js';
import { audioFile, ffmpeg, joined, levelOf, likeness, RATE, silentFile, speech, tone } from '../support/audio.js';
import { decode, near, refused } from '../support/decoding.js';

const words = await speech('The quick brown fox jumps over the lazy dog, and then it sleeps in the sun.');
const seconds = words.length / RATE;

async function holdsTheWords(t, bytes, options) {
  const audio = await decode(bytes, options);
  near(t, audio.seconds, seconds, 0.07, 'length');
  near(t, audio.samples.length, audio.seconds * RATE, 1, 'sample count');
  near(t, levelOf(audio.samples), levelOf(words), 1, 'level');
  t.true(likeness(audio.samples, words) > 0.9);
  t.is(audio.lostSeconds, 0);
}

function id3Tag(content) {
  const size = [21, 14, 7, 0].map((shift) => (content.length >> shift) & 0x7f);
  return Buffer.concat([Buffer.from('ID3\x04\0\0'), Buffer.from(size), content]);
}

for (const extension of UPLOAD_EXTENSIONS) {
  test(`${extension} in stereo at 48 kHz decodes to what was said`, async (t) => {
    await holdsTheWords(t, await audioFile([words, words], extension, { args: ['-ar', 48000] }), { extension });
  });
}

for (const [codec, rate, channels] of [
  ['pcm_u8', 11025, 1],
  ['pcm_mulaw', 8000, 1],
  ['pcm_s24le', 96000, 6],
  ['pcm_f64le', 44101, 3],
  ['pcm_s16le', 16000, 20],
]) {
  test(`WAV of ${codec} at ${rate} Hz with ${channels} channels`, async (t) => {
    await holdsTheWords(t, await audioFile(Array(channels).fill(words), 'wav', { args: ['-c:a', codec, '-ar', rate] }));
  });
}

test('WebM from a browser, with no duration', async (t) => {
  await holdsTheWords(t, await audioFile(words, 'webm', { piped: true }));
});

test('fragmented MP4 after an empty index', async (t) => {
  const args = ['-ar', 48000, '-movflags', 'empty_moov+default_base_moof', '-frag_duration', 1e6];
  const audio = await decode(await audioFile(words, 'm4a', { args, piped: true }), { extension: 'm4a' });
  near(t, audio.seconds, seconds, 0.07);
  // With no edit list, the encoder's 1,024 samples of delay stay in.
  t.true(likeness(audio.samples.subarray(Math.round(1024 / 3)), words) > 0.9);
  t.is(audio.lostSeconds, 0);
});

test('a long M4A with its index last', async (t) => {
  const long = joined(...Array(9).fill(words));
  const bytes = await audioFile([long, long], 'm4a');
  t.true(bytes.lastIndexOf('moov') > bytes.indexOf('mdat') + 100_000);
  t.true(likeness((await decode(bytes)).samples, long) > 0.9);
});

for (const size of [0xffffffff, 0x7fffffff, 0x7ffff000, 0]) {
  test(`WAV with the placeholder size ${size.toString(16)} has its true length`, async (t) => {
    const bytes = await audioFile(words, 'wav');
    bytes.writeUInt32LE(size, 4);
    bytes.writeUInt32LE(size, bytes.indexOf('data') + 4);
    await holdsTheWords(t, bytes);
  });
}

test('RF64', async (t) => holdsTheWords(t, await audioFile(words, 'wav', { args: ['-rf64', 'always'] })));

test('tags, padding and junk round the audio are neither sound nor damage', async (t) => {
  const picture = id3Tag(Buffer.alloc(100_000, 'cover'));
  const mp3 = await audioFile(words, 'mp3', { args: ['-id3v2_version', 0] });
  await holdsTheWords(t, Buffer.concat([picture, await audioFile(words, 'flac')]), { extension: 'flac' });
  await holdsTheWords(t, Buffer.concat([picture, picture, Buffer.alloc(50_000), mp3, Buffer.alloc(9000)]));
  await holdsTheWords(t, Buffer.concat([mp3, Buffer.from('APETAGEX'.padEnd(9000, 'x'))]));
  // After junk FFmpeg does not look for the gapless header, so the encoder's 1,105 samples of delay stay in.
  const audio = await decode(Buffer.concat([Buffer.alloc(700, 'junk'), mp3]), { extension: 'mp3' });
  t.true(likeness(audio.samples.subarray(1105), words) > 0.9);
  t.is(audio.lostSeconds, 0);
});

for (const [name, first, second] of [
  ['joined MP3s', ['mp3', 44100], ['mp3', 22050]],
  ['chained Vorbis', ['ogg', 44100], ['ogg', 16000]],
  ['Opus chained to Vorbis', ['opus', 48000], ['ogg', 32000]],
]) {
  test(`${name} may change rate and channels midway`, async (t) => {
    const stereo = await audioFile([words, words], first[0], { args: ['-ar', first[1]] });
    const mono = await audioFile(words, second[0], { args: ['-ar', second[1]] });
    const head = (await decode(stereo)).samples.length;
    const audio = await decode(Buffer.concat([stereo, mono]));
    near(t, audio.seconds, 2 * seconds, 0.05);
    t.true(likeness(audio.samples.subarray(0, head), words) > 0.9);
    t.true(likeness(audio.samples.subarray(head), words) > 0.9);
    t.is(audio.lostSeconds, 0);
  });
}

test('a pause in a WebM recording keeps its place, and is no damage', async (t) => {
  const audio = await decode(await audioFile(words, 'webm', { args: ['-af', 'asetpts=PTS+gte(T\\,2)*3/TB'] }));
  near(t, audio.seconds, seconds + 3, 0.05);
  t.is(audio.lostSeconds, 0);
});

test('floats that are no sound do not spread', async (t) => {
  const spoilt = words.slice();
  [NaN, Infinity, -Infinity, 3e38, 1e9].forEach((value, i) => (spoilt[5000 * (i + 1)] = value));
  const { samples } = await decode(await audioFile(spoilt, 'wav', { args: ['-c:a', 'pcm_f32le'] }));
  t.true(samples.every((sample) => Math.abs(sample) <= 1));
  t.true(likeness(samples, words) > 0.99);
});

test('floats on the scale of 16-bit integers are brought down, not clipped', async (t) => {
  const huge = words.map((sample) => sample * 32768);
  const { samples } = await decode(await audioFile(huge, 'wav', { args: ['-c:a', 'pcm_f32le'] }));
  t.true(likeness(samples, words) > 0.99);
});

test('sound above 8 kHz is filtered out, not folded down', async (t) => {
  const bytes = await ffmpeg(['-f', 'lavfi', '-i', 'sine=f=11000:r=48000:d=1', '-f', 'wav']);
  t.true(levelOf((await decode(bytes)).samples) < -60);
});

test('content must match the extension, in any letter case', async (t) => {
  const [vorbis, opus] = await Promise.all([audioFile(words, 'ogg'), audioFile(words, 'opus')]);
  await holdsTheWords(t, vorbis, { extension: 'OPUS' });
  await holdsTheWords(t, opus, { extension: 'ogg' });
  t.regex((await refused(t, 'unsupported', opus, { extension: 'wav' })).message, /content is ogg/);
  await refused(t, 'unsupported', opus, { extension: 'aiff' });
});

test('other formats and codecs are refused', async (t) => {
  const source = ['-f', 'lavfi', '-i', 'sine=d=1'];
  await refused(t, 'unsupported', Buffer.alloc(0));
  await refused(t, 'unsupported', Buffer.from('#EXTM3U\n#EXTINF:1,\nsong.wav\n'));
  await refused(t, 'unsupported', await ffmpeg([...source, '-f', 'aiff']));
  await refused(t, 'unsupported', await ffmpeg([...source, '-f', 'adts']));
  const ac3 = await ffmpeg([...source, '-c:a', 'ac3', '-f', 'matroska']);
  t.regex((await refused(t, 'unsupported', ac3)).message, /ac3/);
});

test('a file with no samples or no audio track is unreadable', async (t) => {
  await refused(t, 'unreadable', await audioFile(new Float32Array(), 'wav'));
  const video = await ffmpeg(['-f', 'lavfi', '-i', 'color=s=16x16:d=1', '-c:v', 'mpeg4', '-f', 'mp4']);
  t.regex((await refused(t, 'unreadable', video)).message, /no audio track/);
});

test('a WAV header that states too great a length is refused as such', async (t) => {
  const bytes = await audioFile(tone(3, 440), 'wav');
  t.is((await decode(bytes, { maxSeconds: 3 })).seconds, 3);
  await refused(t, 'too_long_by_header', bytes, { maxSeconds: 2.99 });
  await refused(t, 'too_long', await audioFile(tone(3, 440), 'wav', { piped: true }), { maxSeconds: 2 });
});

for (const extension of UPLOAD_EXTENSIONS.filter((name) => name !== 'wav')) {
  test(`${extension} is taken at the limit and refused past it`, async (t) => {
    const bytes = await audioFile(tone(3, 440), extension);
    near(t, (await decode(bytes, { maxSeconds: 3 })).seconds, 3, 0.07);
    await refused(t, 'too_long', bytes, { maxSeconds: 2.5 });
  });
}

test('a small file that holds hours, and states no length, is too long', async (t) => {
  const bytes = await silentFile(3 * 3600, 'flac', { args: ['-frame_size', 32000], piped: true });
  t.true(bytes.length < 100_000);
  await refused(t, 'too_long', bytes);
});

const corpus = new URL('../../../shared/corpus/formats/', import.meta.url);

(existsSync(corpus) ? test : test.skip)('every sample file of the corpus has its listed length', async (t) => {
  const rows = (await readFile(new URL('manifest.tsv', corpus), 'utf8')).trim().split('\n').slice(1);
  for (const [file, listed] of rows.map((row) => row.split('\t'))) {
    const extension = file.split('.').at(-1).replace('mp4', 'm4a');
    const audio = await decode(await readFile(new URL(file, corpus)), { extension });
    near(t, audio.seconds, Number(listed), 0.001, file);
    near(t, audio.lostSeconds, 0, 0.03, `loss in ${file}`);
  }
});
