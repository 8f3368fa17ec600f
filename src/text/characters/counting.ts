import { table } from '../rules.js';

// The dictionary reads each numeral and counter by itself, but together they change: 一本 is "ippon".

const NUMERALS = table(`
  〇|零=ゼロ, 一=イチ, 二=ニ, 三=サン, 四=ヨン, 五=ゴ, 六=ロク, 七=ナナ, 八=ハチ, 九=キュー, 十=ジュー, 百=ヒャク, 千=セン
  万=マン, 億=オク, 兆=チョー, 京=ケー, 何=ナン, 点=テン`);
export const NUMBER = /^[〇零一二三四五六七八九十百千万億兆何][〇零一二三四五六七八九十百千万億兆京点]*$/;

const COUNTERS = table(
  '日=ニチ, 日間=ニチカン, 月=ガツ, 人=ニン, 分=フン, 時=ジ, 年=ネン, 本=ホン, 杯=ハイ, 匹=ヒキ, つ=ツ',
);
/** The older words, for a whole number with its counter. */
const IRREGULAR = table(`
  一人=ヒトリ, 二人=フタリ, 二十歳=ハタチ, 四月=シガツ, 七月=シチガツ, 九月=クガツ, 二日=フツカ, 三日=ミッカ, 四日=ヨッカ
  五日=イツカ, 六日=ムイカ, 七日=ナノカ, 八日=ヨーカ, 九日=ココノカ, 十日=トーカ, 十四日=ジューヨッカ, 二十日=ハツカ
  二十四日=ニジューヨッカ, 一つ=ヒトツ, 二つ=フタツ, 三つ=ミッツ, 四つ=ヨッツ, 五つ=イツツ, 六つ=ムッツ, 七つ=ナナツ
  八つ=ヤッツ, 九つ=ココノツ`);

const shifted = (kana: string, by: number) => String.fromCharCode(kana.charCodeAt(0) + by) + kana.slice(1);
const voiced = (kana: string) => shifted(kana, 1);
const withP = (kana: string) => (/^[ハヒフヘホ]/.test(kana) ? shifted(kana, 2) : kana);

function join(number: string, counter: string, kana: string): string {
  const isDoubled =
    (/(?:イチ|ハチ|ジュー)$/.test(number) && /^[カキクケコサシスセソタチツテトハヒフヘホ]/.test(kana)) ||
    (/(?:ロク|ャク)$/.test(number) && /^[カキクケコハヒフヘホ]/.test(kana));
  if (isDoubled) return `${number.slice(0, -1)}ッ${withP(kana)}`;
  if (/[サセゼマナ]ン$/.test(number) && /^[百千本杯匹階軒]/.test(counter)) return number + voiced(kana);
  if (number.endsWith('ン') && /^[分泊歩発]/.test(counter)) return number + withP(kana);
  if (/^[時年円人]/.test(counter)) number = number.replace(/ヨン$/, 'ヨ');
  if (counter.startsWith('時')) number = number.replace(/ナナ$/, 'シチ').replace(/キュー$/, 'ク');
  return number + kana;
}

export function kanaOfNumber(numerals: string): string {
  return Array.from(numerals).reduce((kana, numeral) => {
    const next = NUMERALS.get(numeral) ?? '';
    return '百千兆点'.includes(numeral) && !/ャク$/.test(kana) ? join(kana, numeral, next) : kana + next;
  }, '');
}

/** A number with the word after it, or nothing if that word is no counter. */
export function kanaOfCount(numerals: string, word: string, kanaIfCounter: string | undefined): string | undefined {
  const span = word === '日間' ? IRREGULAR.get(`${numerals}日`)?.concat('カン') : undefined;
  const kana = COUNTERS.get(word) ?? kanaIfCounter;
  const number = kanaOfNumber(numerals);
  if (kana === undefined) return undefined;
  // Borrowed units, such as キロ, change nothing.
  return span ?? IRREGULAR.get(numerals + word) ?? (/^[ァ-ヴ]/.test(word) ? number + kana : join(number, word, kana));
}
