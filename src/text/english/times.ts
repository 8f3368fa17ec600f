import { pattern, type Rule } from '../rules.js';
import { cardinal, digits, isAmerican, pair, START } from './number-words.js';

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
  // Cells of a spreadsheet.
  [/(?<=\b[A-Z]{1,2}\d{1,6}):(?=[A-Z]{1,2}\d)/g, ' to '],
  [/(?<=\d)-?ish\b/g, ' ish'],
  [
    pattern`(?=[-— ])(?<=\d(?: ?[AaPp]\.?[Mm]\.?|:\d\d)|[Nn]oon|[Mm]idnight) ?[-—] ?(?=\d\d?(?:[:.]\d\d|${HALF})|[Nn]oon|[Mm]idnight|close\>|late\>)`,
    ' to ',
  ],
  [/(?<=\d:\d\d|[Nn]oon)-(?=\d\d?(?![\w:]))/g, ' to '],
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
    pattern`${START}(2[0-4]|[01]?\d):([0-5]\d)(?!:?\d|,\d{3})(?: ?(?:hrs|h)\>)?`,
    ({ before, after }, hours, minutes) =>
      /\b(?:ratio|scale|odds|dilut\w+|mix)\b[^\d]{0,8}$/i.test(before) || /^ (?:ratio|scale|dilution|mix)/.test(after)
        ? undefined
        : sayClock(hours, minutes, /^ (?:noon|midnight|o'clock|to [a-z ]{3,24} [AP]\.M)/.exec(after)?.[0] ?? ''),
  ],
  [
    /(?<=\d):(?=\d)/g,
    ({ before }) =>
      /(?:[A-Z][a-z]+|line) \d+$/.test(before) && !/(?:The|Use|Mix|Ratio) \d+$/.test(before) ? ' ' : ' to ',
  ],
];

/** Figures that look like the time of day and are not, and the less usual ways of writing one. These come first. */
export const RARER_TIMES: Rule[] = [
  [/(?<![\w:])1:1(?= (?:meeting|call|session|coaching|tutoring|chat|with)|s\b)/g, 'one on one'],
  [/(?<![\w:])50:50(?![\d:])/g, '50 50'],
  [/\b16:10(?= (?:aspect|display|screen|panel|monitor))/g, '16 by 10'],
  [
    /(?<![\w:])(\d\d?):([0-5]\d)(?:\.(\d{1,3}))?(?![\w:]|,\d{3})/g,
    ({ before, after }, minutes, seconds, decimals) => {
      if (decimals) return `${cardinal(minutes)} ${pair(seconds)} point ${digits(decimals)}`;
      const isRatio =
        /\b(?:ratio|split|odds|scale)\b/.test(before + after) || Number(minutes) + Number(seconds) === 100;
      const isLength =
        Number(minutes) > 24 ||
        (Number(minutes) === 0 && (minutes === '0' || /^ (?:left|remaining|long|mark)/.test(after)));
      if (!isLength || isRatio || /[a-z] [A-Z][a-z]+ $|^[A-Z][a-z]{4,} $/.test(before)) return undefined;
      return [count(minutes, 'minute'), count(seconds, 'second')].flat().join(' and ') || undefined;
    },
  ],
  [
    /(?<![\w.,])([01]\d|2[0-3])([0-5]\d) ?(?:hours|hrs|h)\b/g,
    ({ before }, hours, minutes) =>
      hours.startsWith('0') || /\b(?:at|by|until) $/i.test(before)
        ? `${pair(hours)} ${minutes === '00' ? 'hundred' : pair(minutes)} hours`
        : undefined,
  ],
  [/(?<=\b(?:at|from|until|to) (?:[01]?\d|2[0-3]))h(?=[0-5]\d\b)/g, ':'],
  [
    /(?<![\w.])(\d\d?)h([0-5]\d)\b/g,
    (_, hours, minutes) => [count(hours, 'hour'), count(minutes, 'minute')].flat().join(' '),
  ],
  [/(?<![\w.])(\d\d?(?::\d\d)?)a-(\d\d?(?::\d\d)?)p\b/g, '$1am-$2pm'],
  [/(?<![\w.:])(\d\d?:[0-5]\d)([ap])\b(?!\.?m)/g, '$1$2m'],
  [
    /(?<=\b(?:at|by|until) )(0\d)([0-5]\d)(?![\w-]|[.,]\d| \d)/g,
    (_, hours, minutes) => `${pair(hours)} ${minutes === '00' ? 'hundred' : pair(minutes)}`,
  ],
];
