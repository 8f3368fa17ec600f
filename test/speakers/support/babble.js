import { hiss, RATE } from '../../support/audio.js';

/** Three seconds of vowel-like syllables in noise, the same on every machine. */
export function babble() {
  return hiss(3, 0.02).map((noise, index) => {
    const time = index / RATE;
    const pitch = 130 + 25 * Math.cos(5 * time);
    const phase = 2 * Math.PI * (130 * time + 5 * Math.sin(5 * time));
    const formants = [550 + 250 * Math.sin(11 * time), 1500 + 600 * Math.sin(7 * time), 2600];
    let sum = 0;
    for (let harmonic = 1; harmonic <= 24; harmonic++) {
      for (const formant of formants)
        sum += Math.sin(harmonic * phase) / (1 + ((harmonic * pitch - formant) / 90) ** 2);
    }
    return noise + 0.1 * sum * Math.max(0, Math.sin(20 * time)) * (time > 0.8 && time < 2.4);
  });
}
