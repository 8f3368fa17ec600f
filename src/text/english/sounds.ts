import { type Place, table } from '../rules.js';
import { asEspeakWrites } from '../sounds/ipa.js';
import { heteronymAt } from './heteronyms.js';

const LETTERS = table(`
  A=eɪ, B=biː, C=siː, D=diː, E=iː, F=ɛf, G=dʒiː, H=eɪtʃ, I=aɪ, J=dʒeɪ, K=keɪ, L=ɛl, M=ɛm, N=ɛn, O=oʊ, P=piː, Q=kjuː
  R=ɑːɹ, S=ɛs, T=tiː, U=juː, V=viː, W=dʌbəljuː, X=ɛks, Y=waɪ, Z=ziː`);

/** Our IPA has every r, and the British vowel of "lot". */
const TO_AMERICAN: [RegExp, string][] = [[/ɒ/g, 'ɑː']];
const TO_BRITISH: [RegExp, string][] = [
  [/ɹˈɛkɚd/, 'ɹˈɛkɔːd'],
  [/ɹˈo\^ʊduː/, 'ɹˈɒduː'],
  [/ɹˈɒɡɹ/, 'ɹˈo^ʊɡɹ'],
  [/(?<=[dnz])(?=[ˈˌ]?uː)/g, 'j'],
  [/o\^ʊ/g, 'ə^ʊ'],
  [/ɛɹ(?=z?$)/, 'e^ə'],
  [/ɪɹ(?=z?$)/, 'i^ə'],
  [/(?<=ː)ɹ(?![ˈˌ]?[aeiɑɛə])/g, ''],
  [/ɚ/g, 'ə'],
];

/** Adds the sound of a plural's or a possessive's s, if the word has one. */
export function withEnding(ipa: string, ending: string): string {
  if (ending === '') return ipa;
  return ipa + (/[szʃʒ]$/.test(ipa) ? 'ɪz' : /[ptkfθ]$/.test(ipa) ? 's' : 'z');
}

/** The last letter takes the stress. */
function spell(capitals: string, isAmerican: boolean): string {
  const names = Array.from(capitals, (letter) => (letter === 'Z' && !isAmerican ? 'zɛd' : (LETTERS.get(letter) ?? '')));
  return names.map((name, index) => asEspeakWrites((index === names.length - 1 ? 'ˈ' : 'ˌ') + name)).join('');
}

/** The IPA of a word that espeak-ng would get wrong, or might: capitals, which are spelled, and heteronyms. */
export function englishSoundOf(place: Place, espeakVoice: string): string | undefined {
  const isAmerican = espeakVoice.startsWith('en-us');
  const [, capitals, ending = ''] = /^'?(?!I(?:'|s?$))(?![AU]s$|Ms$)([A-Z]+)('?s)?'?$/.exec(place.text) ?? [];
  const heteronym = capitals ? undefined : heteronymAt(place);
  const ipa = capitals ? spell(capitals, isAmerican) : heteronym && asEspeakWrites(heteronym.ipa);
  if (ipa === undefined) return undefined;
  const accented = (isAmerican ? TO_AMERICAN : TO_BRITISH).reduce((text, [from, to]) => text.replace(from, to), ipa);
  return withEnding(accented, heteronym?.ending ?? ending);
}
