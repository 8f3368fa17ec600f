/** Gives the BCP 47 code of a transcript's language, or `und` if it has no letters. */
export type LanguageDetector = (text: string) => string;

/** The library reads only the first few hundred bytes that it is given. */
const SAMPLE_WORDS = 50;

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

export async function loadLanguageDetector(languages: string[]): Promise<LanguageDetector> {
  const { eld } = await import('eld/extrasmall');
  const detector = eld.newInstance();
  detector.setLanguageSubset(languages);

  return (text) => {
    if (!/\p{L}/u.test(text)) return 'und';
    const words = sampleEvenly(text.split(' '));
    const malteseWords = words.filter((word) => MALTESE_LETTERS.test(word)).length;
    if (languages.includes('mt') && malteseWords >= words.length / 20) return 'mt';

    const sample = words.join(' ');
    const result = detector.detect(sample);
    // A word or two in plain letters, such as "No" or "Okay", could be anything, and is most often English.
    const isAmbiguous = !result.isReliable() && words.length <= 2 && /^\p{ASCII}*$/u.test(sample);
    return isAmbiguous ? 'en' : settleCzechOrSlovak(result.language || 'und', sample);
  };
}
