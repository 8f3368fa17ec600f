import { type Place, type Rule, table } from '../rules.js';

const FUNCTIONS = table('sin=sine, cos=cosine, tan=tangent, ln=the natural log, log=log, sqrt=the square root');

export const ASKS_SUM = /\b(?:what is|what's|calculate|compute|evaluate|solve|simplify) [\d.,+×()/ ]+$/i;

export const isInSum = ({ before, after }: Place) =>
  ASKS_SUM.test(before) || /=[^,;:]*$/.test(before) || /^[^,;:]*=/.test(after);

/** Letters that stand for numbers, and the signs between them. */
export const ALGEBRA: Rule[] = [
  [/\b(sin|cos|tan|ln|log|sqrt)(?=\([\wα-ω-])/g, (_, name) => `${FUNCTIONS.get(name) ?? ''} of `],
  [/\b(?:sin|cos|tan)(?=\^| ?[θα]| [xy]\b| \d{1,3}°)/g, ({ text }) => FUNCTIONS.get(text)],
  [/(?<![\w'.])([fghOP])(')?\(([\w-][^()]{0,16})\)/g, (_, name, prime, of) => `${name}${prime && ' prime'} of ${of}`],
  // Outside a sum, this is the option of a command.
  [
    /(?<=[ (])-(?=[A-Za-z]{1,3}\b)/g,
    (place) =>
      isInSum(place)
        ? 'minus '
        : /\b[a-z]+ $/.test(place.before) && !/^[a-z]*(?:ing|ed|ly)\b/.test(place.after)
          ? 'dash '
          : undefined,
  ],
  [
    /(?<=\d|\))(?=\((?:\d{0,3}[a-z]|\d{1,4}) ?[-+—−] ?(?:\d{0,3}[a-z]|\d{1,4})\))(?<!\d-\d)/g,
    ({ after }) => (/^\(\d+-/.test(after) ? undefined : ' times '),
  ],
  [
    /(?<=(?<![A-Za-z'-])[a-z]|\^\d|\))-(?=\d|[a-z](?![\w-]))/g,
    (place) => (isInSum(place) || /(?:\(\d*[a-z]|\^\d)$/.test(place.before) ? ' minus ' : undefined),
  ],
  [
    /(?<=\^\d|\)|\d[a-z]{1,2}|\b[a-z]) — (?=\d|\(|[a-z]\b)/g,
    (place) => (isInSum(place) || /\^\d$/.test(place.before) ? ' minus ' : undefined),
  ],
  [
    /(?<=(?<![\w/])\d{0,3}[a-z])\/(?=\d|[a-z](?![\w/]))/g,
    (place) => (isInSum(place) && !/\d[a-z]$/.test(place.before) ? ' over ' : undefined),
  ],
  [/(?<=(?<![\w/.$£€])1)\/(?=[nxy]\b)/g, ' over '],
  // It is no article here.
  [/(?<![\w'-])a(?= ?[=^×≠≤≥÷]| [+<>] | minus | over [a-z]\b)|(?<=[=+×] )a(?=[,.)]|$)/g, 'A'],
];
