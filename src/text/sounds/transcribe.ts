import { quote } from '../../errors.js';
import { UnspeakableTextError } from '../errors.js';
import type { Phonemizer } from '../phonemizer.js';
import { STAND_IN } from '../pronunciations.js';
import { Traced } from '../traced.js';
import type { Accent } from './accent.js';
import { divideAmong } from './align.js';
import { beginsWithVowel } from './ipa.js';

export interface Transcriber {
  phonemizer: Phonemizer;
  accent: Accent;
  signal?: AbortSignal | undefined;
}

/** A word, with its IPA where we know that better than espeak-ng does. */
export interface Word {
  written: Traced;
  ipa?: string | undefined;
}

/** espeak-ng silently drops what a clause holds past 300 words or 1,000 phonemes. These stay well short of both. */
const MAX_PHRASE_CHARACTERS = 400;
const MAX_PHRASE_IPA = 700;

/** A word whose sound is known is replaced by a name, so that "the" and "to" before it still suit its first sound. */
const spellingOf = ({ written, ipa }: Word) => (ipa ? (beginsWithVowel(ipa) ? 'Anton' : 'Danton') : written.text);

const unknownWord = (word: string) =>
  new UnspeakableTextError(`No reading is known for ${quote(word)}. Write it another way, or give a pronunciation.`);

/** The phonemes of each phrase, traced to the words that they belong to. */
export async function transcribeWords(phrases: Word[][], transcriber: Transcriber): Promise<Traced[]> {
  const { phonemizer, accent, signal } = transcriber;
  const spellings = phrases.map((words) => words.map(spellingOf));
  const texts = spellings.map((words) => words.join(' '));
  const fits = (index: number) => phrases[index]?.length === 1 || (texts[index] ?? '').length <= MAX_PHRASE_CHARACTERS;
  const asked = [...new Set([...texts.filter((_, index) => fits(index)), ...spellings.flat()])].filter(Boolean);
  const answers =
    accent.espeakVoice === null || asked.length === 0
      ? asked.map((text) => text.toLowerCase())
      : await phonemizer.transcribe(asked, accent.espeakVoice, signal);
  const ipaOf = new Map(asked.map((text, index) => [text, answers[index] ?? '']));

  const silent = spellings.flat().find((word) => /\d|\p{L}{2}/u.test(word) && ipaOf.get(word) === '');
  if (silent !== undefined) throw unknownWord(silent);

  const transcripts = [];
  for (const [index, words] of phrases.entries()) {
    const whole = ipaOf.get(texts[index] ?? '') ?? '';
    if (words.length > 1 && (!fits(index) || whole.length > MAX_PHRASE_IPA)) {
      const halves = await transcribeWords(halve(words), transcriber);
      transcripts.push(Traced.join(halves.flatMap((half) => [half, Traced.of(' ')])));
      continue;
    }
    const symbolsOf = (word: Word) => accent.symbolsOf(ipaOf.get(spellingOf(word)) ?? '');
    const shares = divideAmong(accent.symbolsOf(whole), words.map(symbolsOf));
    const sounds = words.map(({ written, ipa }, place) =>
      Traced.of(ipa ? ` ${accent.symbolsOf(ipa)} ` : (shares[place] ?? ''), written.span()),
    );
    transcripts.push(Traced.join(sounds));
  }
  return transcripts;
}

/** After a longer word if there is one, since short ones such as "a" and "the" sound different at a phrase's end. */
function halve(words: Word[]): Word[][] {
  const middle = words.length >> 1;
  const later = words.slice(middle - 1, middle + (middle >> 1)).findIndex(({ written }) => written.text.length >= 4);
  const cut = middle + Math.max(0, later);
  return [words.slice(0, cut), words.slice(cut)];
}

/** Latin and Greek words, and those given in IPA. */
const NOT_CHARACTERS = new RegExp(`([A-Za-zÀ-ӿ]+(?:['-][A-Za-zÀ-ӿ]+)*|${STAND_IN})`, 'g');

/** The same for Mandarin or Japanese. Words in other letters are read by `readOthers`. */
export async function transcribeCharacters(
  phrases: Traced[],
  language: 'zh' | 'ja',
  phonemizer: Phonemizer,
  readOthers: (words: Traced[]) => Promise<Traced[]>,
): Promise<Traced[]> {
  const others = phrases.map((phrase) =>
    Array.from(phrase.text.matchAll(NOT_CHARACTERS), ({ 0: word, index }) => ({
      start: index,
      written: phrase.slice(index, index + word.length),
    })),
  );
  const blanked = phrases.map(({ text }) => text.replace(NOT_CHARACTERS, (word) => ' '.repeat(word.length)));
  const [readings, otherSounds] = await Promise.all([
    phonemizer.readCharacters({ language, phrases: blanked }),
    readOthers(others.flat().map(({ written }) => written)),
  ]);
  return phrases.map((phrase, index) => {
    const read = (readings[index] ?? []).map(({ start, end, phonemes }) => {
      const word = blanked[index]?.slice(start, end) ?? '';
      if (phonemes === undefined && /[\p{L}\d]/u.test(word)) {
        throw unknownWord(word);
      }
      return { start, sound: Traced.of(phonemes ?? '', phrase.span(start, end)) };
    });
    const rest = (others[index] ?? []).map(({ start }) => ({ start, sound: otherSounds.shift() ?? Traced.of('') }));
    const inOrder = [...read, ...rest].sort((a, b) => a.start - b.start);
    return Traced.join(inOrder.flatMap(({ sound }) => [sound, Traced.of(' ')]));
  });
}
