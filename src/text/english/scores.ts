import { pattern, type Rule } from '../rules.js';
import { inPairs } from './number-words.js';

const SET = String.raw`(?:[67]-[0-7]|[0-5]-[67])(?: ?\(\d\d?(?:-\d\d?)?\))?`;

/** Figures from sport, which are said in ways of their own. */
export const SCORES: Rule[] = [
  // Sets of tennis.
  [
    pattern`(?<![\w-])${SET}(?:,? ${SET}){1,4}(?![\w-])`,
    ({ text }) =>
      text
        .replace(/(?<=[\d)]) (?=\d)/g, ', ')
        .replaceAll('-', ' ')
        .replace(/\b0\b/g, 'love'),
  ],
  // Wins and losses.
  [
    /(?<![\w-])(\d\d?)-(\d\d?)(?![\w-]|[.,]\d)/g,
    ({ before, after }, wins, losses) => {
      if (/^ (?:draw|tie)\b/.test(after) || /\b(?:drew|tied(?: at)?) $/.test(before)) return `${wins} ${losses}`;
      const isRecord =
        /^ (?:record|this season|on the season|on the road|overall|in (?:conference|league) play)\b/.test(after) ||
        /\brecord (?:of|to|is) $/.test(before) ||
        (/[a-z]s \($/.test(before) && after.startsWith(')') && Number(wins) >= Number(losses));
      return isRecord && !/\b(?:won|lost|beat \w+) $/.test(before) ? `${wins} and ${losses}` : undefined;
    },
  ],
  // A batting average.
  [
    /(?<![\w.])\.([1-9]\d\d)(?!\d)/g,
    ({ before, after }, average) =>
      /\b(?:hit|hits|hitting|batt(?:ed|ing)|slugg(?:ed|ing)) $/.test(before) ||
      /^ (?:batting|hitter|average|OBP|OPS|caliber|Magnum)/.test(after)
        ? inPairs(average)
        : undefined,
  ],
  [
    /(?<![\w/])(\d{1,3})\/(\d\d?)(?![\w/])/g,
    ({ before, after }, first, second) => {
      // Runs and wickets.
      if (Number(first) > 20 && Number(second) < 10 && /\bovers\b|\bstumps\b/.test(before + after))
        return `${first} for ${second}`;
      if (/^ (?:odds|favou?rites?|outsider|shot)\b/.test(after) || /\bodds (?:of|are|at) $/i.test(before))
        return first === second ? undefined : `${first} to ${second}`;
      return /^ (?:time\b|meter\b)/.test(after) && /^[248]$/.test(second) && /\bin $/i.test(before)
        ? `${first} ${second}`
        : undefined;
    },
  ],
];
