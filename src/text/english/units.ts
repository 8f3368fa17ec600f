import { anyOf, lookUp, pattern, type Place, type Rule, table } from '../rules.js';
import { SCALES } from './money.js';
import { cardinal, describesNoun, isBeforePlural, NUMBER, START } from './number-words.js';

/** A star is where the plural's s goes. An irregular plural follows a slash. */
const UNITS = table(`
  nm=nanometer*, μm=micrometer*, mm=millimeter*, cm=centimeter*, m=meter*, km|Km|KM|kms=kilometer*, in=inch/inches
  ft=foot/feet, yd|yds=yard*, mi=mile*, ha=hectare*, sqft=square foot/square feet, sqm=square meter*
  μg|mcg=microgram*, mg=milligram*, g=gram*, kg|Kg|KG|kgs=kilogram*, oz=ounce*, lb|lbs=pound*, fl oz|fl. oz=fluid ounce*
  ml|mL=milliliter*, cl=centiliter*, dl|dL=deciliter*, l|L=liter*, gal=gallon*, qt=quart*, tsp=teaspoon*
  tbsp|Tbsp=tablespoon*, mmol=millimole*, mol=mole*, IU=international unit*, ppm=part* per million
  ns=nanosecond*, μs=microsecond*, ms=millisecond*, s|sec|secs=second*, min|mins=minute*, h|hr|hrs=hour*, d=day*
  wk|wks=week*, mo|mos=month*, yr|yrs=year*, mph|MPH=mile* per hour, kph|kmh=kilometer* per hour, kn|kts=knot*
  mpg|MPG=mile* per gallon, rpm=RPM, bpm|BPM=beat* per minute, fps|FPS=frame* per second, wpm=word* per minute
  Hz=hertz, kHz=kilohertz, MHz=megahertz, GHz|Ghz=gigahertz, dB=decibel*, px=pixel*, MP=megapixel*, dpi=DPI, psi=PSI
  kB|KB|kb=kilobyte*, MB|mb=megabyte*, GB|gb=gigabyte*, TB|tb=terabyte*, PB=petabyte*, KiB=kibibyte*, MiB=mebibyte*
  GiB=gibibyte*, TiB=tebibyte*, Mb|Mbit=megabit*, Gb|Gbit=gigabit*, kbit=kilobit*, kbps|Kbps=kilobit* per second
  Mbps=megabit* per second, Gbps=gigabit* per second, bps=basis point*, pp=percentage point*, pt|pts=point*, pcs|pc=piece*
  bd|br|BR|bdrm=bedroom*, ba|BA=bathroom*, st=stone, ct=count, doz=dozen, pk=pack, gr=gram*, cc=C.C, lm=lumen*
  mW=milliwatt*, W=watt*, kW=kilowatt*, MW=megawatt*, GW=gigawatt*, Wh=watt hour*, kWh=kilowatt hour*
  MWh=megawatt hour*, GWh=gigawatt hour*, TWh=terawatt hour*, mV=millivolt*, V=volt*, kV=kilovolt*, mA=milliamp*, A=amp*
  mAh=milliamp hour*, Ah=amp hour*, Ω=ohm*, kΩ=kilohm*, μF=microfarad*, J=joule*, kJ=kilojoule*, cal=calorie*
  kcal=kilocalorie*, hp=horsepower, N=newton*, Nm=newton meter*, Pa=pascal*, hPa=hectopascal*, kPa=kilopascal*
  MPa=megapascal*, atm=atmosphere*, mmHg=millimeter* of mercury, °=degree*, °C|° C=degree* Celsius
  °F|° F=degree* Fahrenheit, °K=kelvin, %=percent, ‰=per mille`);

/** What else a rate may be counted by. */
const PER =
  'second|minute|hour|day|night|week|month|year|person|user|seat|head|unit|item|share|gallon|liter|litre|mile|barrel|ounce|pound|ton|token|request|page|serving|piece';
const UNIT = anyOf(UNITS.keys());
const POWERS = table('²|2|^2|sq=square, ³|3|^3|cu=cubic');
const COMPASS = table('N=north, S=south, E=east, W=west');
/** What follows is a name, as in "seat 12A". */
const LABELLED =
  /\b(?:seat|room|apartment|unit|suite|gate|row|figure|section|table|exit|flat|form|size|step|model)s? $/i;
/** Near these, "72F" is a temperature. */
const ABOUT_HEAT =
  /\b(?:temp(?:eratures?)?|oven|bake|roast|(?:pre)?heat|highs?|lows?|outside|weather|forecast|fever|warm|cold|hot|sunny|cloudy|boils?|freezes?)\b/i;

function nameOf(symbol: string, isOne: boolean): string {
  const [one = symbol, several] = UNITS.get(symbol)?.split('/') ?? [];
  return isOne ? one.replace('*', '') : (several ?? one.replace('*', 's'));
}

/** A single letter after a number is as often part of a name, as in "seat 12A", or a word, as in "1 in 5". */
function isUnit({ before, after }: Place, amount: string, gap: string, symbol: string): boolean {
  if (symbol === 'in')
    return (
      /^(?:\.(?! ?$)|[,)]| ?[x×] ?\d| (?:long|wide|tall|high|deep|thick|of)\b)/.test(after) ||
      gap === '' ||
      (/^\.?$/.test(after) && /[x×]|by|ft|feet/.test(before))
    );
  if (/\b[A-Z]{1,2}-$/.test(before)) return false;
  if (symbol === 'st') return gap === '' ? !/(?<!1)1$/.test(amount) : /^ \d/.test(after);
  if (symbol.length > 1 || !/[A-Za-z]/.test(symbol)) return true;
  if (LABELLED.test(before)) return false;
  if (symbol === 'A')
    return gap === ''
      ? /\.|volts?\W+$/.test(amount + before.slice(-8)) ||
          /^ (?:fuse|charger|circuit|breaker|max|of current)/.test(after)
      : !/^ [A-Z]/.test(after);
  if (symbol === 'd') return gap === '' && !/^[23]$/.test(amount);
  if (symbol === 's') return (!/^\d{3,}$/.test(amount) && !before.endsWith(' by ')) || gap !== '';
  return !/^[-'][A-Za-z]/.test(after) && !(/[NW]/.test(symbol) && /^\.? [A-Z][a-z]/.test(after));
}

export const UNIT_RULES: Rule[] = [
  [/(?<=\d ?[A-Za-z]{1,4})\/(?=10+ ?[a-z])/g, ' per '],
  [/(?<=\d ?)[º˚]/g, '°'],
  [
    /(?<=\d)° ?(\d\d?(?:\.\d{1,6})?)'(?: ?(\d\d?(?:\.\d{1,6})?)")?(?: ?([NSEW])\b)?/g,
    (_, minutes, seconds, way) =>
      `°, ${Number(minutes)} min${seconds && `, ${Number(seconds)} sec`} ${COMPASS.get(way) ?? ''}`,
  ],
  [
    /(?<=(?<![\w.])\d{1,3}(?:\.\d)?) ?(?=[CF]\b(?![-+']))/g,
    ({ before, after }) =>
      ABOUT_HEAT.test(before + after) && !LABELLED.test(before.replace(/[\d.]+$/, '')) ? '°' : undefined,
  ],
  [/(?<=\d ?°) ?([NSEW])\b/g, (_, way) => ` ${COMPASS.get(way) ?? ''}`],
  [/(?<=degrees? )([CF])\b/g, (_, scale) => (scale === 'C' ? 'Celsius' : 'Fahrenheit')],
  [
    pattern`${START}(\d\d?)' ?(1[01]|\d)(?:"|''|(?![\w']))`,
    (_, feet, inches) => `${cardinal(feet)} foot ${cardinal(inches)}`,
  ],
  [/(?<=\d)"/g, ({ before }) => ((before.match(/(?<!\d)"/g)?.length ?? 0) % 2 ? undefined : 'in')],
  [/(?<=\d)'(?= ?[x×] ?\d| (?:long|wide|tall|high|deep))|(?<=[x×] ?\d{1,3})'/g, 'ft'],
  [/(?<=\d ?h(?:rs?)? ?\d\d?)m\b|(?<=\b\d\d?)m(?= ?\d\d?s\b)/g, 'min '],
  [/(?<=\dh)(?=\d\d?m)/g, ' '],
  [
    pattern`(?=[x× ])(?<=\d(?: ?(?:in|ft|[cm]?m|px))?) ?[x×] ?(?=\d)`,
    ({ text, before, after }) => {
      if (text === 'x' && /(?<!\d)0$/.test(before)) return undefined;
      const isSize =
        /[a-z]$/.test(before) || /^[\d.,]+(?: ?(?:[x×] ?\d|in\b|ft|[cm]?m\b|px)| [a-z]{4})(?!ls)/.test(after);
      const isSum = /^[\d.,]+ ?(?:[=^+≈]|is\b|equals)/.test(after) || before.includes('=');
      return isSum || (text === ' × ' && !isSize && !/\d{3}$/.test(before)) ? ' times ' : ' by ';
    },
  ],
  [
    pattern`${START}(${NUMBER})(k|K|m|M|mn|B|bn|T)\>`,
    ({ before, after, language }, amount, scale) => {
      if (/[A-Za-z]\d?-$/.test(before)) return undefined;
      const isName =
        /^(?:[248]K|401[kK]|3M)$/.test(amount + scale) ||
        (/\ban? $/i.test(before) && Number(amount) <= 10) ||
        /\b(?:seat|room|apartment|unit|suite|gate|row|flat|figure|section) $/i.test(before);
      const isCount =
        isBeforePlural(after) ||
        (/^(?:k|K|M|mn|bn)$/.test(scale) && !isName) ||
        (scale !== 'm' && amount.includes('.'));
      const isScreen = /^[48]K$/.test(amount + scale) && !/^ (?:users|views|followers|likes|people|tokens)/.test(after);
      return isCount && !isScreen && !/^ [A-Z]/.test(scale === 'B' ? after : '')
        ? `${cardinal(amount, language)} ${SCALES.get(scale) ?? ''}`
        : undefined;
    },
  ],
  [
    pattern`(${START}${NUMBER}|(?<=\d )(?:thousand|[mb]illion)|(?<=\d/)\d\d?)([ -]?)(?:(sq|cu)\.? ?)?(${UNIT})(\^?[23]|[²³])?(?![A-Za-zÀ-ſ\d])`,
    (place, amount, gap, prefix, symbol, power) => {
      if (!prefix && !power && !isUnit(place, amount, gap, symbol)) return undefined;
      const { before, language } = place;
      const isFraction = Number(/(\d+)\/$/.exec(before)?.[1]) < Number(amount);
      const isOne =
        gap === '-' ||
        /^ (?:read|walk|drive|ride)\b/.test(place.after) ||
        describesNoun(place) ||
        (isFraction ? !/\d[ -]\d+\/$/.test(before) : amount === '1' && !before.endsWith(' to '));
      const isYearLike = /^\d{4,}$/.test(amount);
      return `${isYearLike ? cardinal(amount, language) : amount} ${POWERS.get(prefix || power)?.concat(' ') ?? ''}${nameOf(symbol, isOne)}`;
    },
  ],
  [
    pattern` ?/ ?(?:(sq)\.? ?)?(${UNIT}|${PER})([²³]|\^[23])?(?![\w']|/(?!${UNIT}\>|${PER}))`,
    ({ before }, prefix, symbol, power) => {
      if (
        !/\d|dollar|cent|euro|pound|pence|yen|rupee|hundred|thousand|per /.test(before.slice(-24)) &&
        symbol.length < 3
      )
        return undefined;
      if (/\b(?:day|hour|week|month|minute|item|page)$/.test(before) && !/\d|per /.test(before)) return undefined;
      const name = nameOf(symbol, true);
      return symbol === 's' && power
        ? ` per ${name} squared`
        : ` per ${POWERS.get(prefix || power)?.concat(' ') ?? ''}${name}`;
    },
  ],
  lookUp(new Map(['kg', 'km', 'lb', 'oz', 'kWh', 'ml', 'mL', 'GB', 'hr'].map((unit) => [unit, nameOf(unit, true)])), {
    before: String.raw`\<per `,
  }),
];

/** Units that mean the same with no number before them, as in the head of a column. */
export const BARE_UNITS: Rule[] = [
  [/\bkm\/h\b/g, 'kilometers per hour'],
  [
    /°[CF]\b|\b(?:kg|km|cm|mm|mg|lbs|mph|kWh|[kMG]Hz|hrs|mins)\b(?<![-']mm)/g,
    ({ text, before }) => (text === 'mm' && !/(?:in |\()$/.test(before) ? undefined : ` ${nameOf(text, false)}`),
  ],
];
