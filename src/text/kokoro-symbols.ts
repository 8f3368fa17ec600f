import type { Language } from './phonemizer.js';

type Table = Record<string, string>;

/** Symbols that espeak-ng and Kokoro share. */
const UNCHANGED = ' ˈˌbdfhjklmnpstvwzðŋɡɹʃʒθiuɑɔəɛɜɪʊʌ';

/** Kokoro has one symbol for each diphthong and affricate, and learned English with no foreign sounds. */
const ENGLISH: Table = {
  'a^ɪ': 'I',
  'a^ʊ': 'W',
  'e^ɪ': 'A',
  'ɔ^ɪ': 'Y',
  'd^ʒ': 'ʤ',
  't^ʃ': 'ʧ',
  'ə^l': 'ᵊl',
  'l\u0329': 'ᵊl',
  'm\u0329': 'ᵊm',
  'n\u0329': 'ᵊn',
  'ŋ\u0329': 'ᵊŋ',
  'ʔn\u0329': 'tn',
  'ʔˌn\u0329': 'tn',
  ʔ: 't',
  ɐ: 'ə',
  e: 'A',
  o: 'ɔ',
  r: 'ɹ',
  x: 'k',
  ç: 'k',
  ɬ: 'l',
  // A nasal vowel, as in "croissant", and the glide that espeak-ng puts between two vowels.
  '\u0303': 'n',
  ʲ: '',
  nʲ: 'nj',
  '^': '',
};

const AMERICAN: Table = {
  'o^ʊ': 'O',
  ɜː: 'ɜɹ',
  ɚ: 'əɹ',
  ɪɚ: 'iəɹ',
  ɪə: 'iə',
  ɾ: 'T',
  ː: '',
  a: 'æ',
  æ: 'æ',
  ᵻ: 'ᵻ',
};

const BRITISH: Table = {
  'ə^ʊ': 'Q',
  'e^ə': 'ɛː',
  'i^ə': 'ɪə',
  ʃən: 'ʃᵊn',
  ʒən: 'ʒᵊn',
  ɪɪ: 'iɪ',
  ɚ: 'ə',
  ɾ: 't',
  ː: 'ː',
  a: 'a',
  æ: 'a',
  ɒ: 'ɒ',
  ᵻ: 'ɪ',
};

/** The last vowel of "happy", but not of "the" or of a diphthong. */
const HAPPY_VOWEL = /(?<![ð^ˈˌ])ɪ(?= |$)/g;

/** espeak-ng reads "II" as "roman two". It stresses the real word "Roman" more. */
const ROMAN_NUMERAL_LABEL = /(?<!\S)ɹˌ[oə]\^ʊmən /g;

/** espeak-ng makes one unstressed word of "I am", in which Kokoro swallows the "I". */
const I_BEFORE_AM = /(?<!\S)a\^ɪ(?=[ˈˌ]?[ɐæa]m(?!\S))/g;

/** Kokoro knows this vowel only in "a", "an" and "am". */
const WEAK_WORD = /^ɐ[nm]?$/;

function translator(dialect: Table): (ipa: string) => string {
  const table = new Map(Object.entries({ ...ENGLISH, ...dialect }));
  const sequences = [...table.keys()].sort((a, b) => b.length - a.length).map((key) => key.replace('^', '\\^'));
  const pattern = new RegExp(`${sequences.join('|')}|[^${UNCHANGED}]`, 'gu');
  return (ipa) =>
    ipa.replace(pattern, (sound) => {
      const symbols = table.get(sound);
      if (symbols === undefined) throw new Error(`espeak-ng gave the sound "${sound}", which has no Kokoro symbol.`);
      return symbols;
    });
}

const TRANSLATORS = { 'en-US': translator(AMERICAN), 'en-GB': translator(BRITISH) };

/** Rewrites espeak-ng's IPA in the symbols that Kokoro v1.0 was trained on. Throws rather than drop a sound. */
export function toKokoroSymbols(ipa: string, language: Language): string {
  const words = ipa
    .replace(ROMAN_NUMERAL_LABEL, '')
    .replace(I_BEFORE_AM, 'ˌa^ɪ ')
    .replace(HAPPY_VOWEL, 'i')
    .split(' ')
    .filter(Boolean);
  const translate = (word: string) => (WEAK_WORD.test(word) ? word : TRANSLATORS[language](word));
  return words.map(translate).join(' ').replace(/ɹɹ+/g, 'ɹ');
}
