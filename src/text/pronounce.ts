import { toKokoroSymbols } from './kokoro-symbols.js';
import type { Language, Phonemizer } from './phonemizer.js';
import { phrasesOf } from './phrases.js';

export interface PronounceOptions {
  phonemizer: Phonemizer;
  language: Language;
  signal?: AbortSignal;
}

/** espeak-ng silently drops what a clause holds past 300 words or 1,000 phonemes. These stay well short of both. */
const MAX_PHRASE_CHARACTERS = 400;
const MAX_PHRASE_IPA = 700;

const OPENING_MARKS = '(“';

/** A sentence in Kokoro's symbols, with its punctuation; empty if it has nothing to say. */
export async function pronounce(sentence: string, options: PronounceOptions): Promise<string> {
  const phrases = phrasesOf(sentence);
  const transcripts = await transcribe(
    phrases.map(({ words }) => words),
    options,
  );
  if (transcripts.every((ipa) => ipa.trim() === '')) return '';
  const written = phrases.map(({ words, mark }, index) => {
    const symbols = toKokoroSymbols(transcripts[index] ?? '', options.language);
    if (mark === '' || !OPENING_MARKS.includes(mark)) return symbols ? ` ${symbols}${mark}` : mark;
    // espeak-ng takes a final "a" for the letter, but before a quotation or bracket it is the article.
    return ` ${/(?:^| )a$/.test(words) || words === 'A' ? symbols.replace(/\S+$/, 'ɐ') : symbols} ${mark}`;
  });
  return tidy(written.join(''));
}

function tidy(phonemes: string): string {
  const text = phonemes
    .replace(/ {2,}/g, ' ')
    .replace(/([(“]) /g, '$1')
    .replace(/([^\p{L} ]{3})[^\p{L} ]+/gu, '$1')
    .replace(/^[ .,;:!?—…)”]+|[ (“]+$/g, '');
  // Without a closing mark the voice breaks off instead of finishing.
  return /[.,;:!?—…][”)]*$/.test(text) ? text : `${text}.`;
}

async function transcribe(phrases: string[], options: PronounceOptions): Promise<string[]> {
  const fits = (phrase: string) => phrase.length <= MAX_PHRASE_CHARACTERS;
  const asked = phrases.map((phrase) => (fits(phrase) ? phrase : ''));
  const transcripts = await options.phonemizer.transcribe(asked, options.language, options.signal);
  for (const [index, phrase] of phrases.entries()) {
    if (fits(phrase) && (transcripts[index] ?? '').length <= MAX_PHRASE_IPA) continue;
    transcripts[index] = (await transcribe(halve(phrase), options)).join(' ');
  }
  return transcripts;
}

/** After a longer word if there is one, since short ones such as "a" and "the" sound different at a phrase's end. */
function halve(phrase: string): string[] {
  const middle = phrase.length >> 1;
  const nearby = phrase.slice(middle, middle + (middle >> 1));
  const space = [/(?<=\S{4}) /, / /].map((pattern) => nearby.search(pattern)).find((index) => index >= 0) ?? 0;
  return [phrase.slice(0, middle + space), phrase.slice(middle + space)];
}
