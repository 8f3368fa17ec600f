import { amplified, audioFile, joined, levelOf, overlaid, RATE, silence } from './audio.js';

/** The samples as a call brings them: with noise 12 dB below, in the telephone's band, as 8 kHz mu-law. */
export function overThePhone(samples, noise) {
  const padded = joined(silence(0.5), samples, silence(0.5));
  const background = noise.subarray(0, padded.length);
  const noisy = overlaid(padded, amplified(background, levelOf(samples) - levelOf(background) - 12));
  return audioFile(noisy, 'wav', { args: ['-af', 'highpass=300,lowpass=3400', '-ar', 8000, '-c:a', 'pcm_mulaw'] });
}

/** The word that stands most apart from its neighbours, cut out of its recording. */
export function loneWord(samples, words) {
  const room = (word, at) =>
    Math.min(0.3, word.start - (words[at - 1]?.end ?? 0)) +
    Math.min(0.3, (words[at + 1]?.start ?? Infinity) - word.end) +
    Math.min(0.5, word.end - word.start);
  const rooms = words.map(room);
  const { start, end } = words[rooms.indexOf(Math.max(...rooms))];
  return samples.slice(Math.max(0, start - 0.08) * RATE, (end + 0.08) * RATE);
}
