import { anyOf } from '../rules.js';
import { fitTo } from './nearest.js';

type Table = Record<string, string>;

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

/** In its other languages Kokoro kept espeak-ng's symbols, but for these. */
const OTHER_LANGUAGES: Table = {
  'a^ɪ': 'I',
  'a^ʊ': 'W',
  'e^ɪ': 'A',
  'o^ʊ': 'O',
  'ə^ʊ': 'Q',
  'ɔ^ɪ': 'Y',
  'd^z': 'ʣ',
  'd^ʒ': 'ʤ',
  't^s': 'ʦ',
  't^ʃ': 'ʧ',
  's^s': 'S',
  '^': '',
  '-': '',
};

/** Every sound in the vocabulary of Kokoro v1.0. */
const SOUNDS = new Set(
  ' .\u0303ʣʥʦʨᵝꭧAIOQSTWYᵊabcdefhijklmnopqrstuvwxyzɑɐɒæβɔɕçɖðʤəɚɛɜɟɡɥɨɪʝɯɰŋɳɲɴøɸθœɹɾɻʁɽʂʃʈʧʊʋʌɣɤχʎʒʔˈˌːʰʲ↓→↗↘ᵻ',
);

/** The last vowel of "happy", but not of "the" or of a diphthong. */
const HAPPY_VOWEL = /(?<![ð^ˈˌ])ɪ(?= |$)/g;

/** espeak-ng makes one unstressed word of "I am", in which Kokoro swallows the "I". */
const I_BEFORE_AM = /(?<!\S)a\^ɪ(?=[ˈˌ]?[ɐæa]m(?!\S))/g;

/** Kokoro knows this vowel only in "a", "an" and "am". */
const WEAK_WORD = /^ɐ[nm]?$/;

function translator(sounds: Table): (ipa: string) => string {
  const pattern = new RegExp(anyOf(Object.keys(sounds)), 'g');
  return (ipa) =>
    fitTo(
      SOUNDS,
      ipa.replace(pattern, (sound) => sounds[sound] ?? sound),
    );
}

const american = translator({ ...ENGLISH, ...AMERICAN });
const british = translator({ ...ENGLISH, ...BRITISH });
const other = translator(OTHER_LANGUAGES);

/** Rewrites espeak-ng's IPA in the symbols that Kokoro v1.0 was trained on. Throws rather than drop a sound. */
export function toKokoroSymbols(ipa: string, espeakVoice: string): string {
  if (!espeakVoice.startsWith('en')) return other(ipa);
  const translate = espeakVoice === 'en-us' ? american : british;
  return ipa
    .replace(I_BEFORE_AM, 'ˌa^ɪ ')
    .replace(HAPPY_VOWEL, 'i')
    .replace(/\S+/g, (word) => (WEAK_WORD.test(word) ? word : translate(word)))
    .replace(/ɹɹ+/g, 'ɹ');
}
