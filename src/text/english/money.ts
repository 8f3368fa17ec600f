import { anyOf, pattern, type Place, type Rule, table } from '../rules.js';
import { cardinal, describesNoun, NUMBER, START } from './number-words.js';

/** One, several, and the same for its hundredth. */
const CURRENCIES = table(`
  $=dollar/dollars/cent/cents, US$|USD=US dollar/US dollars/cent/cents, €|EUR=euro/euros/cent/cents
  £|GBP=pound/pounds/penny/pence, ¥|JPY=yen/yen, CNY|RMB|CN¥=yuan/yuan, ₹|INR|Rs|Rs.=rupee/rupees/paisa/paise
  C$|CA$|CAD=Canadian dollar/Canadian dollars/cent/cents, A$|AU$|AUD=Australian dollar/Australian dollars/cent/cents
  NZ$|NZD=New Zealand dollar/New Zealand dollars/cent/cents, HK$|HKD=Hong Kong dollar/Hong Kong dollars/cent/cents
  S$|SGD=Singapore dollar/Singapore dollars/cent/cents, R$|BRL=real/reais, MX$|MXN=Mexican peso/Mexican pesos
  CHF=Swiss franc/Swiss francs, SEK=Swedish krona/Swedish kronor, NOK=Norwegian krone/Norwegian kroner
  DKK=Danish krone/Danish kroner, PLN=zloty/zlotys, ZAR=rand/rand, AED=dirham/dirhams, ₩|KRW=won/won, ₽|RUB=ruble/rubles
  ₺=lira/lira, ₪=shekel/shekels, ₱=peso/pesos, ₦=naira/naira, ₫=dong/dong, ฿=baht/baht, ₴=hryvnia/hryvnias
  ₿|BTC=bitcoin/bitcoin, ¢=cent/cents`);

export const SCALES = table(`
  k|K=thousand, m|M|mn|MM|mm|mil=million, b|B|bn|Bn=billion, t|T|tn|trn=trillion, cr=crore, thousand|Thousand=thousand
  million|Million|MILLION=million, billion|Billion|BILLION=billion, trillion|Trillion=trillion, lakh=lakh, crore=crore`);

const CURRENCY = anyOf(CURRENCIES.keys());
const CODE = anyOf([...CURRENCIES.keys()].filter((key) => /^[A-Z]{3}$/.test(key)));
const SCALE = String.raw`(?:[ -]?(${anyOf(SCALES.keys())})\>)?`;

function sayMoney(place: Place, currency: string, amount: string, scale: string): string {
  const { language } = place;
  const [one = '', several = '', hundredth, hundredths] = CURRENCIES.get(currency)?.split('/') ?? [];
  const isSingular = describesNoun(place);
  const name = (number: string) => (number === '1' || isSingular ? one : several);
  if (scale) return `${cardinal(amount, language)} ${SCALES.get(scale) ?? ''} ${name('')}`;
  const [whole = '', decimals = ''] = amount.split('.');
  if (/^0*$/.test(decimals)) return `${cardinal(whole || '0', language)} ${name(whole)}`;
  if (decimals.length !== 2 || !hundredth) return `${cardinal(amount, language)} ${name('')}`;
  const cents = `${cardinal(decimals)} ${(decimals === '01' || isSingular ? hundredth : hundredths) ?? ''}`;
  return /^0*$/.test(whole) ? cents : `${cardinal(whole, language)} ${name(whole)} and ${cents}`;
}

export const MONEY: Rule[] = [
  // Accounts put a loss in brackets. With the sign inside them it is a loss only where it cannot be an aside.
  [pattern`([$£€]) ?\((${NUMBER})\)`, 'minus $1$2'],
  [
    pattern`\(([$£€]?${NUMBER}(?:%|[kKMB]|bn| [mb]illion)?)\)`,
    ({ before, after }, amount) =>
      /[$£€,.%]/.test(amount) &&
      (/\b(?:was|were|is|of|to|from|at|versus|totaled) $/.test(before) ||
        (/(?:^|[,:] )$/.test(before) && /^(?:[,;]|\.?$)/.test(after)))
        ? `minus ${amount}`
        : undefined,
  ],
  [/(?<=\d) ?[x×] ?(?=[$£€]\d)/g, ' times '],
  // A fixed cell of a spreadsheet.
  [/\$([A-Z]{1,2})\$(?=\d)/g, '$1'],
  [pattern`\<(${CODE}) ?[$£€](?=\d)`, '$1 '],
  [/(?<=€\d{1,3}),(?=\d\d(?![\d,]))/g, '.'],
  // A price for a round number of things: "$3/1M tokens".
  [
    /(?<=[$£€][\d.,]{1,12}) ?\/ ?(1?[kKM]|10+|1,000)(?= [a-z])/g,
    (_, count) => ` per ${SCALES.get(count.replace(/^1/, '')) ?? count}`,
  ],
  [pattern`(?<![\w])(${CURRENCY})[-−](?=\d)`, 'minus $1'],
  [
    pattern`(?<![A-Za-z]|[A-Z]{3}/)(${CURRENCY}) ?(${NUMBER})${SCALE}(?:( ?[-—] ?| to (?=[$£€]))${CURRENCY}?(${NUMBER})${SCALE}(?![%\w]))?(?: (${CODE})\>)?(\+)?`,
    (place, sign, amount, scale, link, until, untilScale, code, more) => {
      const currency = code || sign;
      const rest = more && ' plus';
      if (!link) return ` ${sayMoney(place, currency, amount, scale)}${rest} `;
      const hasCents = /\.\d\d$/.test(amount) && !scale && !untilScale;
      const from = hasCents
        ? sayMoney(place, currency, amount, '')
        : `${cardinal(amount, place.language)} ${SCALES.get(scale) ?? ''}`;
      const isSubtraction = link !== '-' && place.after.startsWith(' =');
      const joint = isSubtraction ? 'minus' : /\bbetween $/i.test(place.before) ? 'and' : 'to';
      return ` ${from} ${joint} ${sayMoney(place, currency, until, untilScale)}${rest} `;
    },
  ],
  [
    pattern`${START}(?:(\d{1,3},\d\d)(?= ?€)|(${NUMBER}))${SCALE} ?(${CURRENCY})(?![\w$])`,
    (place, withComma, amount, scale, currency) =>
      (/\d-$/.test(place.before) ? ' to ' : '') +
      sayMoney(place, currency, amount || withComma.replace(',', '.'), scale),
  ],
  [
    pattern`${START}(\d\d?|\d{1,3}\.\d)p\>`,
    ({ language }, pence) => `${cardinal(pence, language)} ${pence === '1' ? 'penny' : 'pence'}`,
  ],
];

/** A sign with no amount. */
export const CURRENCY_SIGNS: Rule = [
  /\p{Sc}+/gu,
  // Before a share's symbol or a cell's name, it is silent.
  ({ text, before, after }) =>
    /^[A-Z]/.test(after) || /\b[A-Z]{1,2}$/.test(before)
      ? ' '
      : ` ${CURRENCIES.get(text.charAt(0))?.split('/')[/^[A-Za-z]/.test(after) ? 0 : 1] ?? ''} `,
];
