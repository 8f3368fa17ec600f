import { anyCase, pattern, type Place, type Rule } from '../rules.js';
import { dotted } from './capitals.js';
import { cardinal, digits, inPairs, isBeforePlural, NUMBER, ordinal, pair, plural, START } from './number-words.js';
import { isInSum } from './sums.js';

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

const valueOf = (number: string) => Number(number.replaceAll(',', ''));

const VERSIONED =
  '[Vv]ersion|Python|Ubuntu|Node|macOS|iOS|Go|Kubernetes|Linux|PHP|Ruby|Rust|Django|React|Debian|Android|kernel|release|[Cc]hapter|[Cc]lause|[Rr]ule|[Ss]ection|[Ff]igure|[Tt]able';

const sayVersion = (_: Place, major: string, minor: string) => `${cardinal(major)} point ${pair(minor)}`;

/** Signs that are part of a number. These come before money and units. */
export const SIGNED: Rule[] = [
  // Spaces between thousands, where these cannot be numbers that only stand side by side.
  [
    pattern`${START}(?<!(?<!\d)\d{1,3} )(?:[1-9]\d?(?: \d{3}){2,4}|[1-9]\d{0,2}(?: \d{3}){0,3} 0\d\d)(?! ?\d)`,
    ({ text }) => text.replaceAll(' ', ','),
  ],
  [/(?<![\w)%°.,+'"-])[-−](?=[$£€¥₹]?\.?\d)/g, 'minus '],
  [/−/g, ' minus '],
  // The continental way of writing numbers.
  [/(?<![\w.])[1-9]\d{0,2}(?:\.\d{3}){0,3}\.\d00\.000(?![\w]|\.\d)/g, ({ text }) => text.replaceAll('.', ',')],
  [/(?<=(?<![\w,.])\d{1,3}),(?=\d\d? ?(?:%|kg|km|cm|mm|m|l|L|°C)(?!\w))/g, '.'],
  [
    /(?<!\d ?)~ ?(?=[$£€¥₹]?\d)/g,
    ({ before }) => (/(?:about|around|roughly|approximately) $/i.test(before) ? '' : ' about '),
  ],
  [/(?<=\d) ?[~〜] ?(?=\d)/g, ' to '],
  [
    pattern`${START}(\d(?:\.\d{1,20})?)[eE]([-+]?)0?(\d{1,3})\>`,
    (_, digit, sign, power) => `${digit} times 10^${sign === '-' ? '-' : ''}${power}`,
  ],
  [
    pattern`(?:\<[vV]|${START})\d{1,4}(?:\.(?:\d{1,5}|x\>)){1,5}(?!\d)`,
    ({ text }) => {
      const parts = text.replace(/^v/i, '').split('.');
      const isVersion = /^v/i.test(text);
      if (parts.length === 2 && !isVersion && parts[1] !== 'x') return undefined;
      if (parts.length === 4 && !isVersion)
        return parts.map((part) => (part.length === 3 ? digits(part) : inPairs(part))).join(' dot ');
      return (isVersion ? 'version ' : '') + parts.map((part) => (part === 'x' ? 'X' : inPairs(part))).join(' point ');
    },
  ],
  [/\b([Vv]ersion) version\b/g, '$1'],
  [
    // A second version that is compared with the first.
    pattern`(?=\d)(?<=\<(?:${VERSIONED}) \d\d?\.\d\d?\>[^.]{0,40} (?:than|to|and|or|from) )(\d\d?)\.(\d\d)(?=[,;)]|[.?!]?$)`,
    sayVersion,
  ],
  [pattern`(?=\d)(?<=\<(?:${VERSIONED}) )(\d\d?)\.(\d\d)\>`, sayVersion],
];

const SUM = /^[\d.,]+ ?[=+×]/;

/** A dash between numbers. This comes after money, whose sign may stand for both. */
export const RANGES: Rule[] = [
  [/\b(?:50[-/]50|24[-/]7|20\/20|9\/11)\b/g, ({ text }) => text.replace(/[-/]/, ' ')],
  // Eyesight.
  [
    /\b20\/(\d{2,3})\b/g,
    ({ before, after }, feet) =>
      /\b(?:vision|eyes?|eyesight|acuity)\b/i.test(before + after) ? `20 ${feet}` : undefined,
  ],
  [/\b7[0-8]7(?= (?:MAX|Max|jet|Dreamliner|aircraft|airliner))/g, ({ text }) => inPairs(text)],
  // Two lengths of time in different units.
  [
    /(?<=\d ?(?:secs?|seconds?|mins?|minutes?|hrs?|hours?|days?|wks?|weeks?|mos?|months?))-(?=\d[\d.]{0,3} ?(?:min|h|day|w|mo|y))/g,
    ' to ',
  ],
  // The size of a tyre.
  [/\b([1-3]\d5)\/([2-8][05])(?= ?Z?R ?\d\d\b)/g, (_, width, ratio) => `${inPairs(width)} ${ratio} `],
  // An airliner and its series.
  [/\b(7[0-8]7)-(\d00|[89]|10)\b/g, (_, model, series) => `${inPairs(model)} ${series}`],
  [/(?<=\d\/\d\d?)-(?=\d\d?\/\d)|(?<=\d[x×])-(?=[\d.]{1,6}[x×])/g, ' to '],
  [
    pattern`${START}((?:1[5-9]|20)\d\d)[-/](\d\d)(?![\w%]|[-/.,]\d)`,
    ({ language }, year, until) =>
      Number(until) > Number(year.slice(2)) ? `${inPairs(year, language)} to ${pair(until)}` : undefined,
  ],
  [
    pattern`${START}(${NUMBER})(?:%|°[CF]?|[kKM"']|st|nd|rd|th|[cm]?m|k?g|GB)?( ?[-—] ?)(?=(${NUMBER}))`,
    ({ text, before, after }, from, dash, to) => {
      const head = text.slice(0, -dash.length);
      // A whole number and its fraction: "1-1/2".
      if (dash === '-' && /^\d\d?\/\d/.test(after) && head === from && !before.endsWith('/')) return undefined;
      if (SUM.test(after) || (dash !== '-' && /[=+×] ?$/.test(before))) return `${head} minus `;
      if ((/[A-Za-z]-$|\bnumber +$/.test(before) && !(before.endsWith(' ') && to.length < 3)) || /^0\d/.test(to))
        return `${head} `;
      const rises = valueOf(to) > valueOf(from);
      if (dash !== '-' && !rises) return undefined;
      return /\bbetween $/i.test(before) ? `${head} and ` : `${head} to `;
    },
  ],
  [/(?<=\d) ?[-—] ?(?=(?:[Pp]resent|now|today)\b)/g, ' to '],
];

/** Fractions and powers in one character become their typed forms. */
export const TYPED: Rule[] = [
  [/(?<=\d) ?(?=[¼-¾⅐-⅞])/g, ' '],
  [/[¼-¾⅐-⅞]/g, ({ text }) => text.normalize('NFKC').replace('⁄', '/')],
  // After a word or a mark, it points to a footnote.
  [/(?<=[a-z]{4}|[.,;:"])[⁰¹²³⁴-⁹]+/g, ''],
  [
    /⁻?[⁰¹²³⁴-⁹]+/g,
    ({ text }) => `^${Array.from(text, (sign) => (sign === '⁻' ? '-' : SUPERSCRIPTS.indexOf(sign))).join('')}`,
  ],
];

function sayFraction(place: Place, whole: string, top: string, bottom: string): string {
  const { text, before, after } = place;
  const [count, parts] = [Number(top), Number(bottom)];
  const isScore =
    /\b(?:rat(?:ed|ing)|scored?|scores|got|gave it|give it|grade|step|page|passed|question|slide|level|shot|went)\b[^\d]{0,12}$/i.test(
      before,
    ) || /^ (?:stars?|rating|tests|points|people|users|dentists|doctors|tasks|correct|complete|done)/.test(after);
  // Two versions of a product, as in "Windows 7/8".
  if (/[a-z] [A-Z][A-Za-z]+ $/.test(before) && count > 3 && parts === count + 1) return `${top} or ${bottom}`;
  // The shares of a whole, as in "a 60/40 split".
  if (!isScore && !whole && count + parts === 100 && count % 5 === 0) return `${top} ${bottom}`;
  const isFraction =
    Number.isInteger(count) &&
    count > 0 &&
    count < parts &&
    (parts < 10 ||
      [16, 32, 64].includes(parts) ||
      count === 1 ||
      /[a-z]$/.test(text) ||
      /^ (?:of|mile|inch)\b(?! per)/.test(after) ||
      (parts <= 24 && isInSum(place)));
  if (isScore || !isFraction) {
    const link = count <= parts && !/^ ?=/.test(after) ? 'out of' : 'over';
    return `${whole && `${whole} `}${cardinal(top)} ${link} ${cardinal(bottom)}`;
  }
  const part = { 2: 'half', 4: 'quarter' }[parts] ?? ordinal(bottom).replace(/^one /, '');
  if (count > 1) return `${whole && `${whole} and `}${cardinal(top)} ${plural(part)}`;
  return whole ? `${whole} and ${parts === 8 ? 'an' : 'a'} ${part}` : `${/\ban? $/i.test(before) ? '' : 'one '}${part}`;
}

const BEFORE_YEAR =
  /\b(?:in|since|until|till|by|from|during|before|after|circa|year|of|the|early|late|mid|spring|summer|autumn|fall|winter|copyright|Q\d|FY|[A-Z][a-z]+),?[ -]$/;
const BEFORE_QUANTITY =
  /(?:\b(?:about|approximately|nearly|almost|over|under|than|only|exactly|totals?|totaling|count|quantity|sum|plus|minus|times|equals|score of|total of|population of|price|cost|amount|score|scored|units|balance|average|median|rent|views|steps|calories|rank|elevation):?|[=+×÷<>]) $/i;

const OF_A_YEAR =
  /^ (?:goals|targets|results|earnings|elections|midterms|taxes|sales|plans|trends|rankings|figures|numbers|playoffs|finals|guidelines|rates|prices)\b/;

function isYear({ text, before, after }: Place): boolean {
  if (!/^(?:1\d|20)\d\d$/.test(text)) return false;
  if (/^ (?:AD|BCE?|CE)\b/.test(after)) return true;
  if (BEFORE_QUANTITY.test(before) || /^ ?[=+×÷]/.test(after)) return false;
  if (/^20[1-5]\d$/.test(text) && OF_A_YEAR.test(after)) return true;
  if (/^10(?:40|66|99)$/.test(text) && !isBeforePlural(after)) return true;
  const isRecent = Number(text) >= 1900 && Number(text) < 2040;
  const counts = isBeforePlural(after.replace(/^ (?:to|and) \d+/, ''));
  if (counts) return BEFORE_YEAR.test(before) && (isRecent || /\b[Ii]n $/.test(before));
  return Number(text) >= 1100 || BEFORE_YEAR.test(before);
}

const LABELS =
  'room|rooms|suite|apartment|flight|route|highway|interstate|gate|error|status|status code|error code|http|boeing|form|rtx|gtx|model|platform|bus|port|section|rule|xbox|porsche|airbus|cessna|unit|train|psych|math|econ';

/** Every digit that is left. */
export const FIGURES: Rule[] = [
  [/(?<![A-Za-z])[a-z]{2,3}(?=\^)/g, ({ text }) => (/^(?:pi|sin|cos|tan|log)$/.test(text) ? text : dotted(text))],
  [
    /\^(-?)(\d{1,4}(?:\.\d{1,4})?|[a-z]\b)/g,
    (_, minus, power) =>
      (minus ? undefined : { 2: ' squared ', 3: ' cubed ' }[power]) ?? ` to the power of ${minus && 'minus '}${power} `,
  ],
  // In town and on the open road.
  [/(?<=\d)\/(?=\d\d miles? per gallon)/g, ', '],
  // A count and its total, with spaces or commas that no fraction has.
  [
    pattern`${START}(?<!/ ?)(${NUMBER})( / |/(?=\d{1,3},\d{3}))(${NUMBER})(?! ?/)`,
    (_, count, __, total) => (valueOf(count) <= valueOf(total) ? `${count} out of ${total}` : `${count}, ${total}`),
  ],
  [
    pattern`${START}(?<!\d/)(?:(\d{1,3})[ -])?(\d{1,6}(?:\.\d\d?)?)/(\d{1,6})(?:st|nd|rd|th)?s?(?![\w/]|\.\d)`,
    sayFraction,
  ],
  [
    pattern`${START}(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:st|nd|rd|th|ST|ND|RD|TH)(s?)\>`,
    ({ language }, number, several) => ordinal(number, language).replace(/^one (?=\w+th$)/, '') + several,
  ],
  [
    pattern`${START}(${NUMBER})[x×]\>(?! ?(?:[+=^]|minus|equals|squared))`,
    ({ before }, number) => (/(?:[=+]|minus|derivative is) +$/.test(before) ? undefined : `${number} times`),
  ],
  [pattern`${START}(\d{1,4})'?s\>`, (_, number) => plural(inPairs(number)).replace(/^one (?=\w+s$)/, '')],
  [
    anyCase`(?=\d)(?<=\<(?:${LABELS}|flight [A-Z]{2}):? )\d{3,4}(?![\w%]|[.,]\d)`,
    ({ text, after }) => (isBeforePlural(after) && text.endsWith('0') ? undefined : inPairs(text)),
  ],
  [
    /\b[1-5]0[1-9](?= (?:error|Not Found|page|status|response|redirect|Forbidden|Unauthorized|Bad|Service)|\(?[kb]\b)/g,
    ({ text }) => inPairs(text),
  ],
  // The number of a flight or a standard: "UA 1549", "RFC 2616".
  [
    /(?<=\b(?:[A-Z]{2,3}|H\.R\.|[SA]\.B\.) )\d{4}(?![\w%]|[.,]\d)/g,
    ({ text, after, language }) => (isBeforePlural(after) && text.endsWith('0') ? undefined : inPairs(text, language)),
  ],
  // The status of a request, and an isotope.
  [
    /(?<=\b(?:return(?:s|ed|ing)?|thr[eo]ws?|throwing|gets?|got|getting|gives|respond(?:s|ed) with|fail(?:s|ed) with) an? )[345]0[1-9]\b(?![.,]\d|%)/g,
    ({ text }) => inPairs(text),
  ],
  [
    /(?<=\b[Aa] )(?:30[1-8]|4[0-2][1-9]|50[1-4])(?= (?:means|when|if|is|for|instead|or)\b|[,.](?!\d)|$)/g,
    ({ text }) => inPairs(text),
  ],
  [/(?<=(?:ium|[Ii]odine|[Rr]adon|[Xx]enon)-)\d{3}\b/g, ({ text }) => inPairs(text)],
  // The pixels of a screen.
  [/\b(?:1080|2160|2560|3440|3840|5120|7680)\b(?:(?= by \d{3})|(?<=\d{3} by \d{4}))/g, ({ text }) => inPairs(text)],
  [/\b(49|76)ers\b/g, (_, number) => `${cardinal(number).replace(/e$/, '')}ers`],
  // A first course: "Cooking 101".
  [
    /(?<=\b[A-Z][A-Za-z]{1,20} )101(?=[:,.]?(?: |$))(?! [a-z]+s\b|[.,]\d)/g,
    ({ before }) => (/^\w{1,5} $/.test(before) && !/^[A-Z]+ $/.test(before) ? undefined : 'one oh one'),
  ],
  [/\b0x([\dA-Fa-f]{1,16})\b/g, (_, hex) => `zero X ${Array.from(hex.toUpperCase()).join(' ')}`],
  // A name of letters and digits, such as "B12", "1080p" or "F-16".
  [
    /(?<![A-Za-z\d])(?=[A-Za-z]{1,20}\d|\d{1,20}(?:\.\d{1,9})?[A-Za-z]|[A-Z]{1,6}-\d)(?:[A-Z]{1,6}\d?-(?=\d)|[a-z]\d-(?=\d))?[A-Za-z\d]+(?:(?<=\d)\.\d+[A-Za-z]{0,3}\b)?/g,
    ({ text, language }) => {
      const parts = text.match(/\d+(?:\.\d+)?|[A-Za-z]+/g) ?? [];
      const isCode = parts.length > 3 && !text.includes('-');
      const sayDigits = (part: string) =>
        part.includes('.') && part.length < 20 ? cardinal(part) : isCode ? digits(part) : inPairs(part, language);
      const sayLetters = (part: string) => (part.length <= 2 || isCode ? dotted(part) : part);
      return parts.map((part) => (/\d/.test(part) ? sayDigits(part) : sayLetters(part))).join(' ');
    },
  ],
  [
    pattern`(?<![A-Za-z\d](?=\.))(?<!\d)${NUMBER}|\d+`,
    (place) => {
      const { text, after, language } = place;
      if (isYear(place)) return inPairs(text, language);
      const isSerial = /^\d{8,}$/.test(text) && !text.endsWith('000') && !isBeforePlural(after);
      return ` ${/^0\d|^\d{16}/.test(text) || isSerial ? text.split('.').map(digits).join(' point ') : cardinal(text, language)} `;
    },
  ],
];
