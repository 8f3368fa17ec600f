import { anyCase, anyOf, lookUp, pattern, type Place, type Rule, table } from '../rules.js';
import { cardinal, inPairs, isAmerican, ordinal, pair, plural, START } from './number-words.js';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const SHORT_MONTHS = new Map(MONTHS.map((name) => [name.slice(0, 3), name])).set('Sept', 'September');
const DAYS = table(`
  Mon=Monday, Tue|Tues=Tuesday, Wed=Wednesday, Thu|Thur|Thurs=Thursday, Fri=Friday, Sat=Saturday, Sun=Sunday`);

const MONTH_NAMES = [...MONTHS, ...SHORT_MONTHS.keys()];
const MONTH = anyOf([...MONTH_NAMES, ...MONTH_NAMES.map((name) => name.toUpperCase())]);
const WEEKDAY = anyOf([...DAYS.keys(), ...DAYS.values()]);
const DAY = String.raw`(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?`;
const OF_A_DECADE =
  '(?:music|kid|era|style|movie|film|fashion|rock|pop|hip|song|hit|band|nostalgia|theme|sitcom|vibe|and \\d+0s)';
const END = String.raw`(?![\w%]|[-/.,:]\d)`;

const monthNamed = (name: string) =>
  MONTHS.findIndex((month) => month.slice(0, 3).toUpperCase() === name.slice(0, 3).toUpperCase()) + 1;
const nameOf = (month: string) => MONTHS[monthNamed(month) - 1] ?? month;
const sayYear = (year: string, language: string) =>
  year.length === 2 ? (year === '00' ? 'two thousand' : pair(year)) : inPairs(year, language);
const the = ({ before }: Place) => (/\bthe $/i.test(before) ? '' : 'the ');

function sayDate(place: Place, day: number, month: number, year: string): string | undefined {
  const { language } = place;
  const name = MONTHS[month - 1];
  if (!name || day < 1 || day > 31) return undefined;
  const date = isAmerican(language)
    ? `${name} ${ordinal(String(day))}`
    : `${the(place)}${ordinal(String(day))} of ${name}`;
  return year ? `${date}, ${sayYear(year, language)}` : date;
}

/** In the order of the voice's country, unless only the other order makes a date. */
function sayFigures(place: Place, first: string, second: string, year: string, isDayFirst: boolean) {
  const [a, b] = isDayFirst ? [Number(first), Number(second)] : [Number(second), Number(first)];
  return sayDate(place, a, b, year) ?? sayDate(place, b, a, year);
}

const BEFORE_DATE = new RegExp(
  String.raw`\b(?:on|due|until|till|since|dated?|deadline|expires|start(?:s|ing)|ends|begins|opens|closes|through|thru|effective|born|posted|updated|before|after|ships|arrives|delivered|departs|returning|scheduled for|moved to|as of|week of|DOB|${WEEKDAY})\.?[,:]? $`,
  'i',
);

/** What shows two figures at `@` to be a score or a fraction. */
const NEAR_COUNT =
  /\b(?:scored?|got|rated|only|page|step|day|week|level|question|slide|passed|shot|went|is|of)\W{1,2}@|[=+×]|@ (?:\w+[^sai\W]s|correct|people|done)\b/i;

export const DATES: Rule[] = [
  [/(?<=\b\d\d?\/\d\d?\/(?:\d\d){1,2}) ?[-—] ?(?=\d\d?\/\d\d?\/\d)/g, ' to '],
  // A broadcast's hour in two time zones.
  [
    /\b(\d\d?)\/(\d\d?) ?c\b/g,
    (_, east, central) => (Number(east) - Number(central) === 1 ? `${east}, ${central} central` : undefined),
  ],
  [
    pattern`${START}([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?:(T)(?=\d\d:)|${END})`,
    (place, year, _, month, day, time) => sayDate(place, Number(day), Number(month), year)?.concat(time ? ' at ' : ''),
  ],
  [
    pattern`${START}(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|(?<=/)\d\d)(?![\w%]|[/.]\d)`,
    (place, first, mark, second, year) =>
      sayFigures(place, first, second, year, mark === '.' || !isAmerican(place.language)),
  ],
  // As on a bank card.
  [/\b[Ee]xp\b\.?(?=:? \d\d?\/)/g, 'expires'],
  [
    anyCase`(?=\d)(?<=\<(?:expires|expiry|expiration)(?: date)?:? )(0[1-9]|1[0-2])/([2-9]\d)${END}`,
    (_, month, year) => `${MONTHS[Number(month) - 1] ?? ''} ${pair(year)}`,
  ],
  // Two days, unless both could be fractions.
  [
    pattern`${START}(\d\d?)/(\d\d?)( ?[-—] ?| (?:to|through|and) )(\d\d?)/(\d\d?)${END}`,
    (place, a, b, link, c, d) => {
      const isFraction = (top: string, bottom: string) =>
        Number(top) < Number(bottom) && /^(?:[2-68]|16)$/.test(bottom);
      const areScores = b === d && /^(?:5|10|20)$/.test(b);
      if (((isFraction(a, b) && isFraction(c, d)) || areScores) && !BEFORE_DATE.test(place.before)) return undefined;
      const isDayFirst = !isAmerican(place.language);
      const from = sayFigures(place, a, b, '', isDayFirst);
      const until = sayFigures({ ...place, before: '' }, c, d, '', isDayFirst);
      return from && until && `${from} ${/\w+/.exec(link)?.[0] ?? 'to'} ${until}`;
    },
  ],
  [
    pattern`${START}(\d\d?)/(\d\d?)${END}`,
    (place, first, second) => {
      const isDate =
        BEFORE_DATE.test(place.before) ||
        (/^0|\/0/.test(place.text) && first !== '0') ||
        /^ (?:at|@) \d/.test(place.after) ||
        (Number(first) <= 12 &&
          /^(?:1[345789]|2[1-9]|3[01])$/.test(second) &&
          !NEAR_COUNT.test(`${place.before}@${place.after}`)) ||
        (/\bby $/.test(place.before) && Number(second) > 10);
      return isDate &&
        place.text !== '24/7' &&
        !/^ (?:of|tests|cases|items|tasks|questions|people|users|runs|attempts)\b/.test(place.after)
        ? sayFigures(place, first, second, '', !isAmerican(place.language))
        : undefined;
    },
  ],
  [
    pattern`${START}(0?[1-9]|1[0-2])/((?:19|20)\d\d)${END}`,
    ({ language }, month, year) => `${MONTHS[Number(month) - 1] ?? ''} ${sayYear(year, language)}`,
  ],
  // A year and its month, unless it is a year and the next.
  [
    pattern`(?<![\w-])((?:19|20)\d\d)-(0\d|1[0-2])${END}`,
    ({ language }, year, month) => {
      if ((Number(year) + 1) % 100 === Number(month))
        return `${sayYear(year, language)} to ${sayYear(month, language)}`;
      const isSpan = year.startsWith('20') && Number(month) > Number(year.slice(2));
      return isSpan ? undefined : MONTHS[Number(month) - 1]?.concat(` ${sayYear(year, language)}`);
    },
  ],
  [
    pattern`${START}(\d\d?)([-/]?)(${MONTH})(?:\2(\d{4}|\d\d))?\>`,
    (place, day, _, month, year) => sayDate(place, Number(day), monthNamed(month), year),
  ],
  [
    pattern`\<(${MONTH})-(\d{4}|\d\d)${END}`,
    ({ language }, month, year) => `${nameOf(month)} ${sayYear(year, language)}`,
  ],
  [pattern`(?=[-— ])(?<=\<(?:${MONTH}\.?(?: \d{1,4})?|${WEEKDAY}\.?)) ?[-—] ?(?=(?:${MONTH}|${WEEKDAY})\>)`, ' to '],
  lookUp(DAYS, { before: String.raw`\(`, after: String.raw`\.?\)` }),
  [/\b(?:Tues?|Thurs?|Fri)\b(?! [A-Z][a-z])/g, ({ text }) => DAYS.get(text)],
  [/\bM-F\b/g, 'Monday to Friday'],
  lookUp(DAYS, {
    after: String.raw`\.?,? (?:\d|${MONTH}\>|(?:to|through|and|&|or) ${WEEKDAY}\>)|\.?[,/] ?${WEEKDAY}\>|\.?: (?:\d|[Cc]losed)|\.? (?:night|morning|afternoon|evening|at \d|@)`,
  }),
  lookUp(DAYS, {
    before: String.raw`\<(?:(?:${WEEKDAY})\.?(?: to| through| and| &| or|,) |(?:[Oo]n|[Nn]ext|[Ll]ast|[Ee]very|[Tt]his|by|until|till|due|from|since|[Cc]losed|[Oo]pen|except|exc\.|starts|starting|ends|before|after|arrives|departs|you) )`,
    after: '(?! [A-Z][a-z])',
  }),
  [
    pattern`${START}${DAY}(?: ?[-—] ?${DAY})? (?:of )?(${MONTH})\>(?!\.? \d\d?\>(?!:))(?:\.?,? ([12]\d{3})\>)?`,
    (place, day, until, month, year) =>
      `${the(place)}${ordinal(day)}${until && ` to the ${ordinal(until)}`} of ${nameOf(month)}${year && `, ${sayYear(year, place.language)}`}`,
  ],
  [
    pattern`\<(${MONTH})\.? ${DAY}(?:( ?[-—] ?| (?:to|and|through|or) )${DAY})?(?![\w%]|[.:]\d|,\d{3}\>| ?[ap]\.?m\>)(?:(,?) ([12]\d{3})\>)?`,
    ({ language }, month, day, link, until, comma, year) => {
      const say = (number: string) => (isAmerican(language) ? '' : 'the ') + ordinal(number);
      const range = until && ` ${/\w+/.exec(link)?.[0] ?? 'to'} ${say(until)}`;
      return `${nameOf(month)} ${say(day)}${range}${year && `${comma} ${sayYear(year, language)}`}`;
    },
  ],
  lookUp(SHORT_MONTHS, { after: String.raw`\.?,? '?\d| to ${MONTH}\>|:? [$£€]|: \d` }),
  // Without a number these could be a name or a word.
  lookUp(new Map([...SHORT_MONTHS].filter(([short]) => !/Jan|Mar|Jun/.test(short)))),
  lookUp(SHORT_MONTHS, {
    before: String.raw`\<(?:in|since|until|till|of|through|early|late|mid|next|last|this|(?:due|done|ready|finished|[a-z]+s) by|${MONTH} to) `,
  }),
  [/(?<=\d0'?s) ?[-—] ?(?='?(?:\d\d)?\d0'?s\b)/g, ' to '],
  [
    pattern`(?:${START}(1\d|20)|'|(?<=\<(?:[Tt]he|my|his|her|their|your|our|[Ee]arly|[Ll]ate|[Mm]id|upper|low|high|\d{1,3}0'?s(?:,| and| or| to))[ -])|${START}(?=\d0'?s[ -]${OF_A_DECADE}))(\d0)'?s\>`,
    ({ after }, century, decade) =>
      century + decade === '1000' && after.startsWith(' of')
        ? undefined
        : plural(century || decade === '00' ? inPairs((century || '20') + decade) : cardinal(decade)),
  ],
  [/(?<=\b[QH][1-4])-(?=[QH][1-4]\b)|(?<=\bFY ?\d\d)[-/](?=\d\d\b)/g, ' to '],
  [/(?<=\b(?:[QH][1-4]|FY))'(?=\d\d\b)/g, " '"],
  [pattern`(?<![\w'])'(\d\d)(?![\w'])`, (_, year) => pair(year)],
];
