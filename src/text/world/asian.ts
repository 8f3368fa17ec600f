import * as mandarin from 'n2words/zh-Hans-CN';
import { table } from '../rules.js';
import type { Customs } from './types.js';

export const HINDI: Partial<Customs> = {
  titles: table('डॉ=डॉक्टर, प्रो=प्रोफ़ेसर'),
  clock: ['$1 बजे', '$1 बजकर $2 मिनट'],
  currencies: table('₹=रुपये, $=डॉलर'),
  minus: 'माइनस',
  to: 'से',
  first: [[/(?<=\d:\d\d) बजे/g, '']],
};

const HAN_DIGITS = '零一二三四五六七八九';
const hanDigits = (digits: string) => Array.from(digits, (digit) => HAN_DIGITS[Number(digit)]).join('');
/** Telephone numbers and the like. */
const SERIAL =
  /(?<![\d.])(?:0\d+|\d{13,}|1\d{10}(?<!0000)|\d{2,4}(?=-\d{3,4}-\d)|(?<=\d-)\d{3,4}(?=-\d)|(?<=\d-\d{3,4}-)\d{4})(?!\d)/g;

export const MANDARIN: Partial<Customs> = {
  clock: ['$1点', '$1点$2分'],
  currencies: table('¥=元'),
  minus: '负',
  to: '到',
  first: [
    [/(?<![\d.,])(\d{1,9}(?:\.\d{1,9})?) ?%/g, '百分之$1'],
    [/(?<![\d/])(\d{1,4})\/(\d{1,4})(?![\d/])/g, '$2分之$1'],
  ],
  last: [
    [/(?<!\d)\d{4}(?= ?(?:年|到\d{4}年))/g, ({ text }) => hanDigits(text)],
    [SERIAL, ({ text }) => hanDigits(text)],
    [/(?<![\d.第])2(?= ?[个個位只本天次点點种種张張件条條家名岁歲周年小分公千万萬亿億倍人])/g, '两'],
    [
      /(\d+)(?:\.(\d+))?/g,
      (_, whole, decimals) =>
        (whole.length > 16
          ? hanDigits(whole)
          : mandarin
              .toCardinal(whole, { formal: false })
              .replace(/^一十/, '十')
              .replace(/^二(?=[千万亿])/, '两')) + (decimals && `点${hanDigits(decimals)}`),
    ],
    [
      /[+=&×÷%°]/g,
      ({ text }) => ({ '+': '加', '=': '等于', '&': '和', '×': '乘', '÷': '除以', '%': '百分比', '°': '度' })[text],
    ],
  ],
};

const KANA_DIGITS = 'ゼロ イチ ニー サン ヨン ゴー ロク ナナ ハチ キュー'.split(' ');
const kanaDigits = (digits: string) => Array.from(digits, (digit) => KANA_DIGITS[Number(digit)]).join(' ');

/** Its whole numbers are read with their counters, by the dictionary's thread. */
export const JAPANESE: Partial<Customs> = {
  clock: ['$1時', '$1時$2分'],
  currencies: table('¥=円, $=ドル'),
  minus: 'マイナス',
  to: 'から',
  first: [
    [/(?<![\d/])(\d{1,4})\/(\d{1,4})(?![\d/])/g, '$2ぶんの$1'],
    [/令和/g, 'レーワ'],
    [/(?<=[一-鿿])〜(?=[\d一-鿿])/g, 'から'],
  ],
  last: [
    [SERIAL, ({ text }) => ` ${kanaDigits(text)} `],
    [/(?<=\d)\.(\d+)/g, (_, decimals) => `点 ${kanaDigits(decimals)} `],
    [/\d{17,}/g, ({ text }) => kanaDigits(text)],
    [
      /[+=&×÷%°]/g,
      ({ text }) =>
        ({ '+': 'プラス', '=': 'イコール', '&': 'アンド', '×': 'かける', '÷': 'わる', '%': 'パーセント', '°': '度' })[
          text
        ],
    ],
  ],
};
