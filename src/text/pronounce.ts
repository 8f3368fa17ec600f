import { englishSoundOf, withEnding } from './english/sounds.js';
import { phrasesOf } from './phrases.js';
import { type Pronunciations, STAND_IN } from './pronunciations.js';
import { applyRules, placeOf, type Rule } from './rules.js';
import { asEspeakWrites } from './sounds/ipa.js';
import { transcribeCharacters, type Transcriber, transcribeWords, type Word } from './sounds/transcribe.js';
import { Traced } from './traced.js';

export interface Pronouncer extends Transcriber {
  language: string;
  pronunciations: Pronunciations;
}

const WORD = new RegExp(`${STAND_IN}(?:'?s(?![a-z]))?|(?:(?!${STAND_IN})[^ ])+`, 'g');

const TIDYING: Rule[] = [
  [/ {2,}/g, ' '],
  [/\( ?[,;:]? ?\)|“ ?”/g, ''],
  [/(?<=[(“]) | (?=[ .,;:!?—…)”])/g, ''],
  [/,+(?=[.,;:!?])|(?<=[.;:!?]),+/g, ''],
  [/(?<=[.,;:!?—…()“”]{3})[.,;:!?—…()“”]+/g, ''],
  [/^[ .,;:!?—…)”]+|(?<![ (“])[ (“]+$/g, ''],
];

function wordsOf(phrase: Traced, { language, accent, pronunciations }: Pronouncer): Word[] {
  const { espeakVoice } = accent;
  return Array.from(phrase.text.matchAll(WORD), ({ 0: word, index }) => {
    const written = phrase.slice(index, index + word.length);
    const given = pronunciations.ipaOf(word);
    if (given !== undefined) return { written, ipa: withEnding(asEspeakWrites(given), word.slice(1)) };
    if (!espeakVoice?.startsWith('en')) return { written };
    return { written, ipa: englishSoundOf(placeOf(phrase.text, index, index + word.length, language), espeakVoice) };
  });
}

/**
 * A sentence whose figures and signs are already words, in the voice's symbols and with its punctuation. It is empty
 * if there is nothing to say. Without a closing mark a voice breaks off instead of finishing, so `closing` is added.
 */
export async function pronounce(sentence: Traced, closing: string, pronouncer: Pronouncer): Promise<Traced> {
  const { accent, phonemizer } = pronouncer;
  const phrases = phrasesOf(sentence);
  const read = (texts: Traced[]) =>
    transcribeWords(
      texts.map((text, index) => {
        const words = wordsOf(text, pronouncer);
        const last = words.at(-1);
        // espeak-ng takes a final "a" for the letter, but before a quotation or bracket it is the article.
        const isArticle = accent.espeakVoice?.startsWith('en') && /[(“]/.test(phrases[index]?.mark ?? '');
        if (isArticle && last?.written.text === 'a') last.ipa = 'ɐ';
        return words;
      }),
      pronouncer,
    );
  const texts = phrases.map(({ words }) => words);
  const transcripts = await (accent.characters
    ? transcribeCharacters(texts, accent.characters, phonemizer, read)
    : read(texts));
  if (transcripts.every(({ text }) => text.trim() === '')) return Traced.of('');

  const parts = phrases.flatMap(({ mark }, index) => {
    const spaced = /[(“]/.test(mark) ? ` ${accent.markOf(mark)} ` : `${accent.markOf(mark)} `;
    return [transcripts[index] ?? Traced.of(''), Traced.of(spaced)];
  });
  const phonemes = applyRules(Traced.join(parts), TIDYING);
  // The comma that stands for a bracket or a dash cannot end a sentence.
  const isClosed = /[.,;:!?—…][”)]{0,3}$/.test(phonemes.text);
  if (closing === '.' && phonemes.text.endsWith(',') && !sentence.text.endsWith(',')) {
    return phonemes.replace(/,$/g, () => accent.markOf('.'));
  }
  return isClosed ? phonemes : Traced.join([phonemes, Traced.of(accent.markOf(closing))]);
}
