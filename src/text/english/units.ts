import { anyOf, lookUp, pattern, type Place, type Rule, table } from '../rules.js';
import { SCALES } from './money.js';
import { cardinal, describesNoun, isBeforePlural, NUMBER, ordinal, START } from './number-words.js';

/** A star is where the plural's s goes. An irregular plural follows a slash. */
const UNITS = table(`
  nm=nanometer*, μm=micrometer*, mm=millimeter*, cm=centimeter*, m=meter*, km|Km|KM|kms=kilometer*, in=inch/inches
  ft|Ft|FT=foot/feet, yd|yds=yard*, mi=mile*, ha=hectare*, sqft|sf|SF|Sq Ft|Sq. Ft=square foot/square feet, sqm=square meter*
  μg|mcg=microgram*, mg=milligram*, g=gram*, kg|Kg|KG|kgs=kilogram*, oz|Oz|OZ=ounce*, lb|lbs|Lb|Lbs|LB|LBS=pound*, fl oz|fl. oz|fl.oz|Fl Oz|FL OZ=fluid ounce*
  ml|mL=milliliter*, cl=centiliter*, dl|dL=deciliter*, l|L=liter*, gal|gals=gallon*, qt|qts=quart*, tsp|tsps|Tsp|TSP=teaspoon*
  tbsp|Tbsp|tbs|Tbs|TBSP|tbsps=tablespoon*, mmol=millimole*, mol=mole*, IU=international unit*, ppm=part* per million
  ns=nanosecond*, μs=microsecond*, ms=millisecond*, s|sec|secs=second*, min|mins|Min|Mins=minute*, h|hr|hrs|Hr|Hrs=hour*, d=day*
  wk|wks=week*, mo|mos|mth|mths=month*, y|yr|yrs=year*, mph|MPH=mile* per hour, kph|kmh=kilometer* per hour, kn|kts=knot*
  mpg|MPG=mile* per gallon, rpm=RPM, bpm|BPM=beat* per minute, fps|FPS=frame* per second, wpm=word* per minute
  Hz=hertz, kHz=kilohertz, MHz=megahertz, GHz|Ghz=gigahertz, dB=decibel*, px=pixel*, MP=megapixel*, dpi=DPI, psi=PSI
  kB|KB|kb=kilobyte*, MB|mb=megabyte*, GB|gb=gigabyte*, TB|tb=terabyte*, PB=petabyte*, KiB=kibibyte*, MiB=mebibyte*
  GiB=gibibyte*, TiB=tebibyte*, Mb|Mbit=megabit*, Gb|Gbit=gigabit*, kbit=kilobit*, kbps|Kbps=kilobit* per second
  Mbps=megabit* per second, Gbps=gigabit* per second, bp|bps=basis point*, pp=percentage point*, pt|pts=point*, pcs|pc=piece*
  bd|br|BR|bdrm=bedroom*, ba|BA=bathroom*, st=stone, ct=count, doz=dozen, pk=pack, gr=gram*, cc=C.C, lm=lumen*
  mW=milliwatt*, W=watt*, kW=kilowatt*, MW=megawatt*, GW=gigawatt*, Wh=watt hour*, kWh=kilowatt hour*
  MWh=megawatt hour*, GWh=gigawatt hour*, TWh=terawatt hour*, mV=millivolt*, V=volt*, kV=kilovolt*, mA=milliamp*, A=amp*
  mAh=milliamp hour*, Ah=amp hour*, Ω=ohm*, kΩ=kilohm*, μF=microfarad*, J=joule*, kJ=kilojoule*, cal=calorie*
  kcal=kilocalorie*, hp=horsepower, N=newton*, Nm=newton meter*, Pa=pascal*, hPa=hectopascal*, kPa=kilopascal*
  MPa=megapascal*, atm=atmosphere*, mmHg=millimeter* of mercury, °=degree*, °C|° C=degree* Celsius
  deg=degree*, K=kelvin, t=tonne*, Mt=megatonne*, Gt=gigatonne*, ac=acre*, ly=light year*, nmi=nautical mile*, ltr=liter*
  AU=astronomical unit*, ng=nanogram*, μL|μl=microliter*, μmol=micromole*, mM=millimolar, mEq=milliequivalent*
  ppb=part* per billion, mbar=millibar*, inHg=inch of mercury/inches of mercury, kN=kilonewton*, MJ=megajoule*
  eV=electron volt*, keV=kilo electron volt*, MeV=mega electron volt*, GeV=giga electron volt*, mSv=millisievert*
  lb-ft=pound foot/pound feet, ft-lb|ft-lbs=foot pound*, bhp=brake horsepower, Cal|cals=calorie*, Kcal=kilocalorie*
  TW=terawatt*, THz=terahertz, Mhz|mhz=megahertz, ghz=gigahertz, hz=hertz, kw=kilowatt*, kwh|KWh=kilowatt hour*
  Tbps=terabit* per second, mbps=megabit* per second, EB=exabyte*, pF=picofarad*, nF=nanofarad*, uF=microfarad*
  MΩ=megohm*, gsm=G.S.M, tok=token*, req|reqs=request*, reb|rebs=rebound*, ast=assist*, pkt|pkts=packet*, bbl=barrel*
  btl|btls=bottle*, ctn|ctns=carton*, bx|bxs=box/boxes, pr|prs=pair*, pg|pgs=page*, nts=night*, dys=day*, wds=word*, pks=pack*
  bpd=barrel* per day, v=volt*, w=watt*, c=cup*
  °F|° F=degree* Fahrenheit, °K=kelvin, %=percent, ‰=per mille`);

/** What else a rate may be counted by. */
const PER =
  'second|minute|hour|day|night|week|month|year|person|user|seat|head|unit|item|share|gallon|liter|litre|mile|barrel|ounce|pound|ton|token|request|page|serving|piece|meal|dose|visit|session|game|class|lesson|ticket|adult|child|guest|room|employee|member|license|call|message|word|click|acre|meter|kilo|quarter|semester|box|pack|bottle|tonne|capita|device|family|household|couple|vehicle|car|trip|ride|order|transaction|student|patient|plate|load|sheet|roll|bag|case|dozen|yard|foot|gram|cup';
const UNIT = anyOf(UNITS.keys());
const POWERS = table('²|2|^2|sq=square, ³|3|^3|cu=cubic');
const IN_CONTEXT = table(
  'm=minute*, w=week*, pt|pts=pint*, ct=carat, k|K=karat, T=tablespoon*, tab|tabs=tablet*, cap|caps=capsule*',
);
const SIDES = table('W=wide, L=long, H=high, D=deep');
const COMPASS = table('N=north, S=south, E=east, W=west');
/** What follows is a name, as in "seat 12A". */
const LABELLED =
  /\b(?:seat|room|apartment|unit|suite|gate|row|figure|section|table|exit|flat|form|size|step|model)s? $/i;
/** Near these, "72F" is a temperature. */
const ABOUT_HEAT =
  /\b(?:temp(?:eratures?)?|oven|bake|roast|(?:pre)?heat|highs?|lows?|outside|weather|forecast|fever|warm|cold|hot|sunny|cloudy|boils?|freezes?)\b/i;

/** Near these, "400m" and "5K" are distances. */
const ABOUT_RACES =
  /\b(?:hurdles|dash|sprints?|relays?|races?|freestyle|backstroke|breaststroke|butterfly|medley|heats?|finals?|laps?|intervals?|repeats|run|runs|ran|running|swim|swam|pace|time|marathon)\b/i;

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
      (/^\.?$/.test(after) &&
        /[x×]|\b(?:by|ft|feet|measur\w+|length|width|height|depth|diameter|waists?|chest|fits|inseam|rain\w*|snow\w*)\b/i.test(
          before,
        ))
    );
  if (/\b[A-Z]{1,2}-$/.test(before)) return false;
  if (symbol === 'st') return gap === '' ? !/(?<!1)1$/.test(amount) : /^ \d/.test(after);
  if (/^(?:ac|K|t|AU|SF|FT)$/.test(symbol) && (gap !== ' ' || /^(?:19|20)\d\d$/.test(amount)))
    return symbol === 'K' && /^[2-6]\d00$/.test(amount);
  if (symbol === 'c') return /^\.? (?:flour|sugar|milk|water|butter|rice|oats|broth|oil|chopped|cream)/.test(after);
  // A letter in a sum stands for a number.
  if (/^[a-z]$/.test(symbol) && gap === '' && (/^ ?(?:[=+^]|minus)/.test(after) || /(?:\+|minus) $/.test(before)))
    return false;
  if (/^[vwy]$/.test(symbol) && gap !== '') return false;
  if (symbol.length > 1 || !/[A-Za-z]/.test(symbol)) return true;
  if (LABELLED.test(before)) return false;
  if (symbol === 'A' && after.startsWith("'")) return false;
  if (symbol === 'A')
    return gap === ''
      ? /\.|(?:volts?|\d ?V)\W+$/.test(amount + before.slice(-8)) ||
          /^ (?:fuse|charger|circuit|breaker|max|of current)/.test(after)
      : !/^ [A-Z]/.test(after);
  if (symbol === 'd') return gap === '' && (!/^[23]$/.test(amount) || after.startsWith(' ago'));
  if (symbol === 's') return (!/^\d{3,}$/.test(amount) && !/ by $|\b(?:under|over)-$/i.test(before)) || gap !== '';
  return (
    !/^[-'][A-Za-z]|^-\d0\b(?!\w| ?[A-Z]\b)/.test(after) && !(/[NW]/.test(symbol) && /^\.? [A-Z][a-z]/.test(after))
  );
}

export const UNIT_RULES: Rule[] = [
  [/(?<=\d ?[A-Za-z]{1,4})\/(?=10+ ?[a-z]|24 ?h)/g, ' per '],
  // How much of a disk or a plan is used.
  [
    /(?<=\d)\/(?=[\d.]{1,5} ?[MGT]B\b)/g,
    ({ before, after }) =>
      /\b(?:full|used|using|usage|free|left|remaining)\b/i.test(before + after) ? ' out of ' : undefined,
  ],
  // A shutter's time.
  [/\b1\/(\d{2,4}) ?s(?:ec)?\b/g, (_, parts) => `one ${ordinal(parts).replace(/^one /, '')} of a second`],
  // One or the other, as on a rating plate.
  [/\/(?<=\d\d\/|\d\.\d\/)(?=[\d.]{1,5} ?(?:[kMG]?Hz|V|[GT]B)\b)/g, ' or '],
  [/(?<=\d )(?:bn|mn|mil|trn)\b/g, ({ text }) => SCALES.get(text)],
  [/(?<=\b[4-7]) ?ft ?(?=(?:1[01]|\d)(?![\w/]|\.\d| ?(?:in|"|\d)))/g, ' foot '],
  [/(?<=\b(?:9\d|10\d)\.\d)(?=F\b)/g, '°'],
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
  [/(?<=deg(?:rees?|\.)? )([CF])\b/g, (_, scale) => (scale === 'C' ? 'Celsius' : 'Fahrenheit')],
  [
    pattern`${START}(\d\d?)' ?(1[01]|\d)(?:"|''|(?![\w']))`,
    (_, feet, inches) => `${cardinal(feet)} foot ${cardinal(inches)}`,
  ],
  [
    /(?<=\d(?:"| ?in\.?| ?cm) ?)[WLHD]\b(?<=[x×] ?[\d.]{1,6}\D{1,5}|(?= ?[x×] ?\d))/g,
    ({ text }) => ` ${SIDES.get(text) ?? ''}`,
  ],
  [/(?<=\b(?:wide|long|high|deep)) ?[x×] ?(?=\d)/g, ' by '],
  [/(?<=\d)"/g, ({ before }) => ((before.match(/(?<!\d)"/g)?.length ?? 0) % 2 ? undefined : 'in')],
  [/(?<=\d)'(?= ?[x×] ?\d| (?:long|wide|tall|high|deep))|(?<=\ban? \d{1,3})'(?= [a-z])|(?<=[x×] ?\d{1,3})'/g, 'ft'],
  [/(?<=\d ?h(?:rs?)? ?\d\d?)m\b|(?<=\b\d\d?)m(?= ?\d\d?s\b)/g, 'min '],
  [/(?<=\dh)(?=\d\d?m)|(?<=\d(?:ft|lbs?|st|hrs?|d))(?=\d\d? ?(?:in|oz|lb|m|h))/g, ' '],
  // Letters that mean something else among these words.
  [
    /(?<=\d ?)(?:m(?= (?:ago|late|early|left|remaining|read)\b)|w(?= ago\b)|pts?(?=\.? (?:of )?(?:milk|cream|beer|water|stock|\w*berries|ice cream))|ct(?=\.? (?:diamond|gold|white gold))|[kK](?= (?:(?:white|yellow|rose) )?gold)|(?:tab|cap)s?(?=\.? (?:by mouth|daily|every|twice|once|with food|at bedtime|orally))|T(?=\.? (?:sugar|butter|oil|olive|flour|honey)))/g,
    ({ text, before }) => {
      const name = IN_CONTEXT.get(text) ?? text;
      return ` ${name.replace('*', /(?<![\d.])1 ?$/.test(before) ? '' : 's')}`;
    },
  ],
  [/(?<=\b(?:[Aa]|[Tt]he|my|his|her|our|your) [24])x(?=[468]\b)/g, ' by '],
  [/(?<=\d) ?[x×] ?(?=[\d.]{1,8} ?(?:m[lLg]|k?g|oz|L|[GT]B|min)\b)/g, ' times '],
  [/(?<=[A-Za-z]{3} \(?)[x×] ?(?=\d\d?(?:[,.;)]|$))(?!86|64|32)/g, 'times '],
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
      const isDistance = /^(?:(?:5|[1248]0|150|[35]00)0m|(?:5|10|15)[kK])$/.test(amount + scale);
      if (
        isDistance &&
        ABOUT_RACES.test(before + after) &&
        !/^ (?:users|viewers|views|people|fans|followers|rows|records|requests|steps|times)\b/.test(after)
      )
        return undefined;
      const isName =
        /^(?:[248]K|401[kK]|3M|\d{4}K)$/.test(amount + scale) ||
        (/\b(?:an?|the|first) $/i.test(before) && Number(amount) <= 10) ||
        /\b(?:seat|room|apartment|unit|suite|gate|row|flat|figure|section) $/i.test(before);
      const isCount =
        isBeforePlural(after) ||
        (/^(?:k|K|M|mn|bn)$/.test(scale) && !isName) ||
        (scale !== 'm' && amount.includes('.'));
      const isScreen =
        /^(?:[48]|[2-6]\d00)K$/.test(amount + scale) && !/^ (?:users|views|followers|likes|people|tokens)/.test(after);
      return isCount && !isScreen && !/^ [A-Z]/.test(scale === 'B' ? after : '')
        ? `${cardinal(amount, language)} ${SCALES.get(scale) ?? ''}`
        : undefined;
    },
  ],
  [
    pattern`(${START}${NUMBER}|(?<=\d )(?:thousand|[mb]illion)|(?<=\d/)\d\d?)([ -]?)(?:(sq|cu)\.?[ -]?)?(${UNIT})(\^?[23]|[²³])?(?![A-Za-zÀ-ſ\d])`,
    (place, amount, gap, prefix, symbol, power) => {
      if (!prefix && !power && !isUnit(place, amount, gap, symbol)) return undefined;
      const { before, language } = place;
      const isFraction = Number(/(\d+)\/$/.exec(before)?.[1]) < Number(amount) && Number(amount) <= 16;
      const isOne =
        gap === '-' ||
        /^ (?:[A-Z]{2,4} )?(?:monitor|TV|laptop|read|walk|drive|ride|run|hike|break|nap|workout|bottle|bag|jar|tank|charger|battery|cable|engine|lens|screen|display|angle|can(?=s| of)|box|tub|tube|carton|package|serving|jack|sprint|dash|hurdle|race|relay|freestyle|backstroke|breaststroke|butterfly|medley|final|tablet|capsule|dose|plan)s?\b/.test(
          place.after,
        ) ||
        describesNoun(place) ||
        (isFraction ? !/\d[ -]\d+\/$/.test(before) : amount === '1' && !/\d to $/.test(before));
      // Four digits would later be taken for a year.
      const number =
        amount + symbol === '1500m' ? 'fifteen hundred' : /^\d{4,}$/.test(amount) ? cardinal(amount, language) : amount;
      return `${number} ${POWERS.get(prefix || power)?.concat(' ') ?? ''}${nameOf(symbol, isOne)}`;
    },
  ],
  [
    pattern` ?/ ?(?:(sq)\.? ?)?(${UNIT}|${PER})([²³]|\^[23])?(?![\w']|/(?!${UNIT}\>|${PER}))`,
    ({ before }, prefix, symbol, power) => {
      if (
        !/\d|dollar|cent|euro|pound|pence|yen|rupee|hundred|thousand|per |(?:teen|ty|ty \w+|oh \w+)$/.test(
          before.slice(-24),
        ) &&
        symbol.length < 3
      )
        return undefined;
      if (/(?<![\w'])[A-Z]$/.test(before)) return undefined;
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
  [/\bkm\/hr?\b/g, 'kilometers per hour'],
  [/\bsq\.? ?ft\b/g, ({ before }) => `square ${before.endsWith('per ') ? 'foot' : 'feet'}`],
  [/(?<=\b(?:per|next|last|this|an?|each|every) )(?:hr|wk|mo|mth|yr)\b/g, ({ text }) => nameOf(text, true)],
  [/(?<=[a-z] \()(?:ft|oz|lb|mi|ms|ml|mL|min|sec|[KMGT]B|kW|kcal)(?=\))/g, ({ text }) => nameOf(text, false)],
  [
    /°[CF]\b|\b(?:kg|km|cm|mm|mg|lbs|mph|kWh|[kMG]Hz|hrs|mins|secs|wks|mths|sqft|tbsp|tsp|Mbps)\b(?<![-']mm)/g,
    ({ text, before }) =>
      text === 'mm' && !/(?:in |\()$/.test(before)
        ? undefined
        : ` ${nameOf(text, /\b(?:a|one|each|every) $/i.test(before))}`,
  ],
];
