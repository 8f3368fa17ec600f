import { table } from '../rules.js';

/** Each kana in the symbols that Kokoro learned Japanese with. */
const SOUNDS = table(`
  ア|ァ=a, イ|ィ|ヰ=i, ウ|ゥ=ɯ, エ|ェ|ヱ=e, オ|ォ|ヲ=o, ヤ|ャ=ja, ユ|ュ=jɯ, ヨ|ョ=jo, ワ|ヮ=βa, ヴ=vɯ, ッ=ʔ, ー=ː, ン=ɴ
  カ|ヵ=ka, キ=kʲi, ク=kɯ, ケ|ヶ=ke, コ=ko, ガ=ɡa, ギ=ɡʲi, グ=ɡɯ, ゲ=ɡe, ゴ=ɡo
  サ=sa, シ=ɕi, ス=sɨ, セ=se, ソ=so, ザ=ʣa, ジ|ヂ=ʥi, ズ|ヅ=zɨ, ゼ=ʣe, ゾ=ʣo
  タ=ta, チ=ʨi, ツ=ʦɨ, テ=te, ト=to, ダ=da, デ=de, ド=do, ナ=na, ニ=ɲi, ヌ=nɯ, ネ=ne, ノ=no
  ハ=ha, ヒ=çi, フ=ɸɯ, ヘ=he, ホ=ho, バ=ba, ビ=bʲi, ブ=bɯ, ベ=be, ボ=bo, パ=pa, ピ=pʲi, プ=pɯ, ペ=pe, ポ=po
  マ=ma, ミ=mʲi, ム=mɯ, メ=me, モ=mo, ラ=ɾa, リ=ɾʲi, ル=ɾɯ, レ=ɾe, ロ=ɾo`);
/** The consonant that a kana gives to a small one after it, where that is not simply its own. */
const GLIDES = table('イ=j, ウ=β, ク=kᵝ, グ=ɡᵝ');

/** ン takes the place of the sound after it. */
const NASALS: [RegExp, string][] = [
  [/ɴ(?=[mpb])/g, 'm'],
  [/ɴ(?=[kɡ])/g, 'ŋ'],
  [/ɴ(?=[ɲʨʥ])/g, 'ɲ'],
  [/ɴ(?=[ntdɾz])/g, 'n'],
];

function blend(large: string, small: string): string {
  const consonant = GLIDES.get(large) ?? SOUNDS.get(large)?.slice(0, -1) ?? '';
  const vowel = small === 'ュ' ? 'ɨ' : (SOUNDS.get(small)?.slice(-1) ?? '');
  const isSoftened = 'ィャュョ'.includes(small) && /[tdʦɸv]$/.test(consonant);
  return consonant + (isSoftened ? 'ʲ' : '') + vowel;
}

/** Nothing if the word holds anything but kana. */
export function soundOfKana(word: string): string | undefined {
  const katakana = word.replace(/[ぁ-ゖゝゞ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));
  const spelledOut = katakana.replace(/(.)[ヽヾ]/g, '$1$1');
  if (!/^[ァ-ヶー]+$/.test(spelledOut)) return undefined;
  const sounds = spelledOut.replace(
    /([^アエオッーン])([ァィゥェォャュョ])|./g,
    (kana, large?: string, small?: string) => (large && small ? blend(large, small) : (SOUNDS.get(kana) ?? '')),
  );
  return NASALS.reduce((text, [place, nasal]) => text.replace(place, nasal), sounds);
}
