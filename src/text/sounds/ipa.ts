const VOWEL = 'aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵʉʊʌʏᵻ';
const STRESS_BEFORE_ONSET = new RegExp(`([ˈˌ])([^${VOWEL} ˈˌ]+)(?=[${VOWEL}])`, 'g');

/** Writes a dictionary's IPA as espeak-ng would: stress just before its vowel, and the letters of one sound tied. */
export function asEspeakWrites(ipa: string): string {
  return ipa
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]/g, 'ˈ')
    .replaceAll(':', 'ː')
    .replaceAll('g', 'ɡ')
    .replace(/[\p{P}^]|\u0361|\u035C|\u032F/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(STRESS_BEFORE_ONSET, '$2$1')
    .replace(/[aeɔ](?=ɪ)|[aoə](?=ʊ)|d(?=ʒ)|t(?=ʃ)/g, '$&^');
}

export const beginsWithVowel = (ipa: string) => VOWEL.includes(ipa.replace(/^[ˈˌ]/, '').charAt(0));
