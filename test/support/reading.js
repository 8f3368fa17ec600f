import { Phonemizer, readAloud } from '../../dist/text/script.js';

export const phonemizer = new Phonemizer();

/** Every line that a voice would say for the text. */
export async function linesOf(text, options) {
  const lines = [];
  for await (const line of readAloud(text, { phonemizer, language: 'en-US', maxPhonemes: 510, ...options })) {
    lines.push(line);
  }
  return lines;
}

export const phonemesOf = async (text, options) => (await linesOf(text, options)).map(({ phonemes }) => phonemes);
