import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The rate of the samples that these functions take and give, unless they are told another. */
export const RATE = 16_000;

const ENCODINGS = {
  wav: ['-f', 'wav'],
  mp3: ['-f', 'mp3'],
  m4a: ['-f', 'mp4', '-c:a', 'aac', '-aac_coder', 'fast'],
  flac: ['-f', 'flac', '-sample_fmt', 's16'],
  ogg: ['-f', 'ogg', '-c:a', 'libvorbis'],
  opus: ['-f', 'ogg', '-c:a', 'libopus', '-compression_level', '0'],
  webm: ['-f', 'webm', '-c:a', 'libopus', '-compression_level', '0'],
};

function run(program, args, input = '') {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { encoding: 'buffer', maxBuffer: Infinity }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A program may exit before it has read everything; its exit status says whether that is a failure.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Runs ffmpeg on `input` and gives its output. With `piped` it cannot go back to fill in lengths or an index. */
export async function ffmpeg(args, { input, piped = false } = {}) {
  if (piped) return run('ffmpeg', ['-v', 'error', ...args, 'pipe:1'], input);
  const folder = await mkdtemp(join(tmpdir(), 'syrinx-audio-'));
  try {
    await run('ffmpeg', ['-v', 'error', ...args, join(folder, 'out')], input);
    return await readFile(join(folder, 'out'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** What ffprobe says of a file's audio track. */
export async function probe(bytes) {
  const json = await run('ffprobe', ['-v', 'error', '-show_streams', '-of', 'json', 'pipe:0'], bytes);
  return JSON.parse(json).streams[0];
}

/** A file's samples in mono, as the ffmpeg program decodes them. */
export async function samplesOf(bytes, rate = RATE) {
  const raw = await ffmpeg(['-i', 'pipe:0', '-ac', '1', '-ar', rate, '-f', 'f32le'], { input: bytes, piped: true });
  return new Float32Array(Uint8Array.from(raw).buffer);
}

/** The text as espeak-ng says it. */
export async function speech(text, { voice = 'en-us', wordsPerMinute = 150, rate = RATE } = {}) {
  return samplesOf(await run('espeak-ng', ['-v', voice, '-s', wordsPerMinute, '--stdout'], text), rate);
}

/**
 * A file of one channel (a Float32Array) or several (an array of them), in the format that an extension names.
 * `args` are further output options of ffmpeg, such as ['-ar', 48000].
 */
export function audioFile(audio, extension, { args = [], piped = false } = {}) {
  const channels = Array.isArray(audio) ? audio : [audio];
  const interleaved = new Float32Array(channels.length * Math.max(...channels.map(({ length }) => length)));
  channels.forEach((samples, c) => samples.forEach((sample, i) => (interleaved[i * channels.length + c] = sample)));
  const source = ['-f', 'f32le', '-ar', RATE, '-ac', channels.length, '-i', 'pipe:0'];
  return ffmpeg([...source, ...ENCODINGS[extension], ...args], { input: Buffer.from(interleaved.buffer), piped });
}

/** Silence of any length, without ever holding its samples. */
export function silentFile(seconds, extension, { args = [], piped = false } = {}) {
  const source = ['-f', 'lavfi', '-i', 'anullsrc=r=8000:cl=mono:n=32000', '-t', seconds];
  return ffmpeg([...source, ...ENCODINGS[extension], ...args], { piped });
}

export const silence = (seconds, rate = RATE) => new Float32Array(Math.round(seconds * rate));

export const tone = (seconds, hertz, { level = 0.5, rate = RATE } = {}) =>
  silence(seconds, rate).map((_, i) => level * Math.sin((2 * Math.PI * hertz * i) / rate));

/** White noise, the same for the same seed. */
export function hiss(seconds, level, seed = 1) {
  return silence(seconds).map(() => {
    seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
    return (level * seed) / 2 ** 31;
  });
}

export function joined(...pieces) {
  const whole = new Float32Array(pieces.reduce((length, piece) => length + piece.length, 0));
  pieces.reduce((offset, piece) => (whole.set(piece, offset), offset + piece.length), 0);
  return whole;
}

export const amplified = (samples, decibels) => samples.map((sample) => sample * 10 ** (decibels / 20));

export const overlaid = (samples, other) => samples.map((sample, i) => sample + (other[i] ?? 0));

/** Root-mean-square level, in dB below full scale. */
export const levelOf = (samples) => 10 * Math.log10(dot(samples, samples) / samples.length);

/** 1 when the two have the same shape, whatever their levels; about 0 when they are unrelated. */
export const likeness = (a, b) => Math.abs(dot(a, b)) / Math.sqrt(dot(a, a) * dot(b, b));

const dot = (a, b) => a.reduce((sum, sample, i) => sum + sample * (b[i] ?? 0), 0);
