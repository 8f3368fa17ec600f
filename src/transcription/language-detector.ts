import type { Manifest } from '../models/manifest.js';

interface LanguageDetector {
  /** The code of a transcript's language, or nothing if it cannot tell. */
  detect: (text: string) => string | undefined;
  /** Whether the text could be in this language, as a few names could be in most. */
  fits: (text: string, language: string) => boolean;
}

/** The library reads only the first few hundred bytes that it is given. */
const SAMPLE_WORDS = 50;
/** The share of the best score from which another language is as likely. */
const NEAR_TIE = 0.95;
/** And from which it is still possible. */
const POSSIBLE = 0.6;

const PLAIN_LETTERS = /^\p{ASCII}*$/u;
/** The library does not know Maltese, but these letters give it away. */
const MALTESE_LETTERS = /[ħġċ]/iu;

/** It also confuses Czech and Slovak in a short text, though each has letters that the other lacks. */
function settleCzechOrSlovak(language: string, text: string): string {
  if (language !== 'cs' && language !== 'sk') return language;
  const isCzech = /[ěřů]/iu.test(text);
  const isSlovak = /[äĺľôŕ]/iu.test(text);
  if (isCzech === isSlovak) return language;
  return isCzech ? 'cs' : 'sk';
}

function sampleEvenly(words: string[]): string[] {
  const stride = Math.ceil(words.length / SAMPLE_WORDS);
  return words.filter((_, index) => index % stride === 0);
}

async function loadLanguageDetector(languages: string[]): Promise<LanguageDetector> {
  const { eld } = await import('eld/extrasmall');
  const detector = eld.newInstance();
  detector.setLanguageSubset(languages);

  const detect = (text: string) => {
    if (!/\p{L}/u.test(text)) return undefined;
    const words = sampleEvenly(text.split(' '));
    const malteseWords = words.filter((word) => MALTESE_LETTERS.test(word)).length;
    if (languages.includes('mt') && malteseWords >= words.length / 20) return 'mt';

    const sample = words.join(' ');
    const result = detector.detect(sample);
    // A few words in plain letters, such as "Okay" or "Set a timer", could be anything, and are most often English.
    const scores = result.getScores();
    const isTied = (scores.en ?? 0) >= NEAR_TIE * (scores[result.language] ?? 1);
    const isAmbiguous = isTied || (!result.isReliable() && new Set(sample.toLowerCase().match(/\p{L}+/gu)).size <= 2);
    if (isAmbiguous && PLAIN_LETTERS.test(sample)) return 'en';
    return settleCzechOrSlovak(result.language, sample) || undefined;
  };
  const fits = (text: string, language: string) => {
    if (!/\p{L}/u.test(text) || detect(text) === language) return true;
    const result = detector.detect(text);
    const scores = result.getScores();
    return (
      (scores[language] ?? 0) >= POSSIBLE * (scores[result.language] ?? 1) &&
      (language !== 'en' || PLAIN_LETTERS.test(text))
    );
  };
  return { detect, fits };
}

const detectors = new Map<string, Promise<LanguageDetector>>();

/** One that chooses among the model's languages. */
export function languageDetectorFor({ id, languages }: Manifest): Promise<LanguageDetector> {
  const detector = detectors.get(id) ?? loadLanguageDetector(languages);
  detectors.set(id, detector);
  return detector;
}
