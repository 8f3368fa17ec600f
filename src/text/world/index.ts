import { anyOf, applyRules, lookUp, pattern, type Place, type Rule, table } from '../rules.js';
import type { Traced } from '../traced.js';
import { customsOf } from './customs.js';
import { decimalMarkOf, longDate, withCurrency, withUnit } from './locale-names.js';
import type { Customs } from './types.js';

const CURRENCIES = table(`
  $|US$|USD=USD, €|EUR=EUR, £|GBP=GBP, ¥|JPY=JPY, CNY=CNY, ₹|INR=INR, R$|BRL=BRL, MXN=MXN, CHF=CHF, ₽|RUB=RUB, ₴=UAH
  zł|PLN=PLN, Kč|CZK=CZK, ₺=TRY, ₩=KRW, ₫=VND, ₪=ILS`);
/** Where "$" is not the dollar of the United States. */
const LOCAL_DOLLARS = table('MX=MXN, AR=ARS, CO=COP, CL=CLP, UY=UYU');
const UNITS = table(`
  mm=millimeter, cm|см=centimeter, m=meter, km|км=kilometer, km/h|км/ч=kilometer-per-hour, m/s=meter-per-second, g=gram
  kg|кг=kilogram, ml|mL=milliliter, l|L=liter, ha=hectare, ms=millisecond, min=minute, h=hour, kB|KB=kilobyte
  MB|Mo=megabyte, GB|Go=gigabyte, TB|To=terabyte, °C|° C|ºC=celsius, °F=fahrenheit, %=percent`);

const START = String.raw`(?<![A-Za-z\d]|\d[.,])`;
const NUMBER = String.raw`\d{1,18}(?:[.,]\d{1,12})?(?!\d)`;
const CURRENCY = anyOf(CURRENCIES.keys());
const SCALE = String.raw`(?: ?((?:[MmBb]il[a-zõóéö]{2,8}|mil|млн|млрд)\>|लाख|करोड़|हज़ार|[万萬亿億]))?`;

const valueOf = (number: string) => Number(number.replace(',', '.'));

/** espeak-ng takes only its language's own separators, so those between thousands go. */
function plainNumber({ text, language }: Place, mark: string, decimals: string): string | undefined {
  const decimalMark = decimalMarkOf(language);
  const whole = text.slice(0, text.length - decimals.length);
  const isDecimal = mark === decimalMark && !decimals && whole.split(mark).length === 2;
  return isDecimal ? undefined : whole.replace(/\D/g, '') + (decimals && decimalMark + decimals.slice(1));
}

function sayMoney({ language }: Place, sign: string, amount: string, scale: string): string {
  const { cents, of, currencies } = customsOf(language);
  const currency = (sign === '$' ? LOCAL_DOLLARS.get(language.slice(-2)) : undefined) ?? CURRENCIES.get(sign) ?? '';
  // Where a name has a country after it, as in "dólares estadounidenses", people leave that out.
  const rename = (name: string) => currencies?.get(sign) ?? (of ? (name.split(' ')[0] ?? name) : name);
  const say = (value: number, written: string) => withCurrency(language, currency, value, written, rename);
  if (scale)
    return say(1e6, `${amount}${/^[万萬亿億]/.test(scale) ? '' : ' '}${scale}${of && scale !== 'mil' ? ` ${of}` : ''}`);
  const [whole = '', hundredths = ''] = amount.split(/[.,]/);
  if (/^0*$/.test(hundredths)) return say(Number(whole), whole);
  if (cents === undefined || hundredths.length !== 2) return say(valueOf(amount), amount);
  return `${say(Number(whole), whole)} ${cents} ${Number(hundredths)}`;
}

function sayTime({ language }: Place, hours: string, minutes: string): string {
  const [onTheHour, past] = customsOf(language).clock;
  return (minutes === '00' ? onTheHour : past)
    .replace('$1', String(Number(hours)))
    .replace('$2', String(Number(minutes)));
}

const SHARED: Rule[] = [
  [
    pattern`${START}([12]\d{3})([-/])(\d\d?)\2(\d\d?)(?!\d)`,
    ({ language }, year, _, month, day) => longDate(language, Number(year), Number(month), Number(day)),
  ],
  [
    pattern`${START}(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?!\d)`,
    ({ language }, day, _, month, year) => longDate(language, Number(year), Number(month), Number(day)),
  ],
  [pattern`${START}(2[0-4]|[01]?\d):([0-5]\d)(?!:?\d)(?: ?h\>)?`, sayTime],
  [
    pattern`${START}(?<!\d )[1-9]\d{0,2}(?:,\d\d(?=(?:,\d\d){0,2},\d{3})){0,3}([ .,'])\d{3}(?:\1\d{3}){0,4}((?:(?!\1)[.,]\d{1,12})?)(?!\d| \d{3})`,
    plainNumber,
  ],
  [/(?<![A-Za-zÀ-ӿ\d)%-])[-−](?=\d)/g, ({ language }) => customsOf(language).minus?.concat(' ') ?? '-'],
  [
    /(?<=(?<![\d-])\d{1,4})(?:-| ?[~〜] ?)(?=[1-9]\d{0,3}(?![\d-]))/g,
    ({ language }) => ` ${customsOf(language).to ?? '—'} `,
  ],
  [pattern`(?<![A-Za-z])(${CURRENCY}) ?(${NUMBER})${SCALE}`, sayMoney],
  [
    pattern`${START}(${NUMBER})${SCALE} ?(${CURRENCY})(?![A-Za-z\d])`,
    (place, amount, scale, sign) => sayMoney(place, sign, amount, scale),
  ],
  [
    pattern`${START}(${NUMBER}) ?(${anyOf(UNITS.keys())})\>(?!['²³])`,
    ({ language }, amount, symbol) => withUnit(language, UNITS.get(symbol) ?? '', valueOf(amount), amount),
  ],
];

const MARKS: Rule[] = [
  [/https?:\/\//g, ''],
  // The locale data has no word for it in Arabic, and espeak-ng none either.
  [/\p{Cf}?[%٪]\p{Cf}?/gu, ({ language }) => (language.startsWith('ar') ? ' بالمئة' : undefined)],
  [/(?<![^ ])-(?!\d)|[#*<>\\^_|~→〜\uF001\uF002]+/g, ' '],
  [/(?<=[Ͱ-Ͽ] ?);/g, '?'],
  [/ {2,}/g, ' '],
];

const rulesByCustoms = new Map<Customs, Rule[]>();

function rulesOf(customs: Customs): Rule[] {
  const { titles, abbreviations, first = [], last = [] } = customs;
  const words = [
    ...(titles.size > 0 ? [lookUp(titles, { after: String.raw`\.? [A-ZÀ-Þऀ-ॿ]|\. ` })] : []),
    ...(abbreviations.size > 0 ? [lookUp(abbreviations)] : []),
  ];
  // The dot of a word that is now whole would hide the word from the rules that follow.
  const dots: Rule = [/(?<=[A-Za-zà-ÿ]{4})\.(?= \S)/g, ''];
  return [
    [/^(\d{1,3})[.)] (?![JFMASOND][a-zä]{2,8} \d)/g, '$1, '],
    ...words,
    dots,
    ...first,
    ...SHARED,
    ...last,
    ...MARKS,
  ];
}

/**
 * Writes out the money, units, dates, times and shortened words of a sentence in any language but English. Plain
 * numbers are left to espeak-ng, which reads them in each of its languages.
 */
export function spellOut(sentence: Traced, language: string): Traced {
  const customs = customsOf(language);
  const rules = rulesByCustoms.get(customs) ?? rulesOf(customs);
  rulesByCustoms.set(customs, rules);
  return applyRules(sentence, rules, language).trim();
}
