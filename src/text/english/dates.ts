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
  String.raw`\b(?:on|due|until|till|since|dated?|deadline|expires|start(?:s|ing)|ends|begins|opens|closes|through|thru|effective|born|posted|updated|before|after|${WEEKDAY})\.?[,:]? $`,
  'i',
);

export const DATES: Rule[] = [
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
  [
    anyCase`(?=\d)(?<=\<(?:exp\.?|expires|expiry|expiration)(?: date)?:? )(0[1-9]|1[0-2])/([2-9]\d)${END}`,
    (_, month, year) => `${MONTHS[Number(month) - 1] ?? ''} ${pair(year)}`,
  ],
  [
    pattern`${START}(\d\d?)/(\d\d?)${END}`,
    (place, first, second) => {
      const isDate =
        BEFORE_DATE.test(place.before) ||
        (/^0|\/0/.test(place.text) && first !== '0') ||
        (Number(first) <= 12 && /^(?:2[89]|31)$/.test(second)) ||
        (/\bby $/.test(place.before) && Number(second) > 10);
      return isDate && place.text !== '24/7' && !place.after.startsWith(' of')
        ? sayFigures(place, first, second, '', !isAmerican(place.language))
        : undefined;
    },
  ],
  [
    pattern`${START}(0?[1-9]|1[0-2])/((?:19|20)\d\d)${END}`,
    ({ language }, month, year) => `${MONTHS[Number(month) - 1] ?? ''} ${sayYear(year, language)}`,
  ],
  [
    pattern`${START}(\d\d?)-(${MONTH})(?:-(\d{4}|\d\d))?\>`,
    (place, day, month, year) => sayDate(place, Number(day), monthNamed(month), year),
  ],
  [
    pattern`\<(${MONTH})-(\d{4}|\d\d)${END}`,
    ({ language }, month, year) => `${nameOf(month)} ${sayYear(year, language)}`,
  ],
  [pattern`(?=[-— ])(?<=\<(?:${MONTH}\.?(?: \d{1,4})?|${WEEKDAY}\.?)) ?[-—] ?(?=(?:${MONTH}|${WEEKDAY})\>)`, ' to '],
  lookUp(DAYS, { before: String.raw`\(`, after: String.raw`\.?\)` }),
  [/\bM-F\b/g, 'Monday to Friday'],
  lookUp(DAYS, {
    after: String.raw`\.?,? (?:\d|${MONTH}\>|(?:to|through|and|&|or) ${WEEKDAY}\>)|\.?[,/] ?${WEEKDAY}\>|\.?: \d`,
  }),
  lookUp(DAYS, {
    before: String.raw`\<(?:(?:${WEEKDAY})\.?(?: to| through| and| &| or|,) |(?:[Oo]n|[Nn]ext|[Ll]ast|[Ee]very|[Tt]his|by|until|till|due|from|since) )`,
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
  lookUp(SHORT_MONTHS, { before: String.raw`\<(?:in|since|until|of|${MONTH} to) ` }),
  [/(?<=\d0'?s) ?[-—] ?(?='?(?:\d\d)?\d0'?s\b)/g, ' to '],
  [
    pattern`(?:${START}(1\d|20)|'|(?<=\<(?:the|my|his|her|their|your|our|early|late|mid|upper|low|high)[ -]))(\d0)'?s\>`,
    (_, century, decade) => plural(century ? inPairs(century + decade) : cardinal(decade)),
  ],
  [/(?<=\b(?:[QH][1-4]|FY))'(?=\d\d\b)/g, " '"],
  [pattern`(?<![\w'])'(\d\d)(?![\w'])`, (_, year) => pair(year)],
];

function sayClock(hours: string, minutes: string, half: string): string {
  const hour = cardinal(hours);
  if (minutes && minutes !== '00') return `${hour} ${pair(minutes)}`;
  if (half) return hour;
  if (Number(hours) === 0) return 'midnight';
  return Number(hours) > 12 ? `${hour} hundred` : `${hour} o'clock`;
}

const count = (number: string, unit: string) =>
  Number(number) === 0 ? [] : `${cardinal(number)} ${unit}${Number(number) === 1 ? '' : 's'}`;

const HALF = String.raw` ?([AaPp])\.? ?[Mm]\>`;

export const TIMES: Rule[] = [
  // The offset of a time zone. After a time with no seconds, a dash makes a range.
  [
    /(?=[-+−])(?<=\b(UTC|GMT) ?|:\d\d:\d\d(?:\.\d{1,9})? ?)([-+−])(1[0-4]|0?\d)(?::?(?:00|(30|45)))?(?![\d:])/g,
    (_, zone, sign, hours, minutes) =>
      ` ${zone ? '' : 'UTC '}${sign === '+' ? 'plus' : 'minus'} ${cardinal(hours)} ${minutes && cardinal(minutes)}`,
  ],
  [
    /(?<=\bat (?:[01]?\d|2[0-3]))\.(?=[0-5][05](?:[,.;)]?$|[,;)] | (?:on|today|tonight|tomorrow|sharp)\b))/g,
    ({ language }) => (isAmerican(language) ? undefined : ':'),
  ],
  [/(?<=\d)-?ish\b/g, ' ish'],
  [
    pattern`(?=[-— ])(?<=\d(?: ?[AaPp]\.?[Mm]\.?|:\d\d)|noon) ?[-—] ?(?=\d\d?(?:[:.]\d\d|${HALF})|noon|midnight)`,
    ' to ',
  ],
  [pattern`(?<=\<\d\d?) ?[-—] ?(?=\d\d?(?::\d\d|(?:\.\d\d)?${HALF}))`, ' to '],
  [
    pattern`${START}(\d\d?):([0-5]\d):([0-5]\d)(?:\.\d{1,9})?(Z)?(?:${HALF})?\>`,
    ({ before, after }, hours, minutes, seconds, utc, half) => {
      const isClock =
        half ||
        utc ||
        /\b(?:at|by|until|since) +$|(?:twenty|thousand)[a-z ]{0,16},? $/.test(before) ||
        /:\d\d to $/.test(before) ||
        /^ [A-Z]{1,2}[TC]\b|^ to \d\d?:/.test(after);
      if (!isClock)
        return (
          [count(hours, 'hour'), count(minutes, 'minute'), count(seconds, 'second')]
            .flat()
            .join(', ')
            .replace(/, (?=[^,]*$)/, ' and ') || 'zero'
        );
      const clock = [sayClock(hours, minutes, half), count(seconds, 'second')].flat().join(' and ');
      return clock + (half && ` ${half.toUpperCase()}M`) + (utc && ' UTC');
    },
  ],
  [
    pattern`${START}(1[0-2]|0?\d)(?:[:.]([0-5]\d))?${HALF}`,
    (_, hours, minutes, half) => `${sayClock(hours, minutes, half)} ${half.toUpperCase()}.M`,
  ],
  [
    pattern`${START}(2[0-4]|[01]?\d):([0-5]\d)(?!:?\d)(?: ?(?:hrs|h)\>)?`,
    ({ before, after }, hours, minutes) =>
      /\b(?:ratio|scale|odds)\b[^\d]{0,8}$/.test(before) || /^ (?:ratio|scale)/.test(after)
        ? undefined
        : sayClock(hours, minutes, /^ (?:noon|midnight|o'clock)/.exec(after)?.[0] ?? ''),
  ],
  [
    /(?<=\d):(?=\d)/g,
    ({ before }) => (/[A-Z][a-z]+ \d+$/.test(before) && !/(?:The|Use|Mix|Ratio) \d+$/.test(before) ? ' ' : ' to '),
  ],
];
