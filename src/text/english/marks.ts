import { applyGroups, type Group, table } from '../rules.js';
import type { Traced } from '../traced.js';

const SYMBOLS = table(`
  ∈=in, ∉=not in, ∪=union, ∩=intersect, ∑=the sum of, ∫=the integral of, ∂=partial, ∴=therefore, ∠=angle, ∆=delta
  ∝=is proportional to, ≡=is equivalent to, ∛=the cube root of, ♯=sharp, ♭=flat, ⌘=command, ⌥=option, ⇧=shift`);

const stars = (count: string) => ` ${count} star${count === '1' ? '' : 's'} `;

function sayStars(row: string, before: string, after: string): string | undefined {
  const full = row.replace(/[☆½]/g, '').length;
  const count = row.includes('½') ? `${full}.5` : String(full);
  // The figure is there already.
  if (/^ ?\(?[0-5](?:\.\d|\/| out| stars?)/.test(after) || /(?:\d\.\d|\/5|stars?) ?$/.test(before)) return undefined;
  if (row.includes('☆')) return row.length === 5 ? ` ${count} out of 5 stars ` : undefined;
  const isLabelled = /(?:rating|rated|review|score|gave it|give it)\W{0,5}$|[|\t] ?$/i.test(before);
  const isBorder = /[★⭐] ?[A-Z][\w !']*$/.test(before) || /^ ?[A-Z][\w !']*[★⭐]/.test(after);
  return (isLabelled || full >= 3) && !isBorder ? stars(count) : undefined;
}

const GROUPS: Group[] = [
  [
    /[★⭐]/,
    [
      [
        /(?<![\w.])([0-5](?:\.\d\d?)?) ?[★⭐](?![★⭐☆])/g,
        ({ after }, count) =>
          /^ (?:hotel|resort|review|rating|service)/.test(after) ? `${count} star` : stars(count).trim(),
      ],
      [/(?<![★⭐☆])[★⭐]{1,5}½?☆{0,4}(?![★⭐☆])/g, ({ text, before, after }) => sayStars(text, before, after)],
    ],
  ],
  [/\d\* /, [[/(?<![\w*.])([1-5])\*(?= (?:hotel|resort|review|rating|service))/g, '$1 star']]],
  // A telephone's key.
  [/\*/, [[/(?<=\b(?:[Pp]ress(?:ing)?|[Dd]ial(?:ing)?|[Hh]it)(?: the)? )\*(?=[\d\s.,]|$)/g, 'star ']]],
  // A card's or an account's hidden digits.
  [
    /[*•xX]{3}[ -]?\d/,
    [
      [
        /(?<![\w*•])(?:[*•xX]{2,12}[ -]?){0,3}(?:[*•xX]{4}|[*xX]{2}-)[ -]?(?=\d{4}(?![\w*]))/g,
        ({ before }) => (/\bending(?: in| with)? $/i.test(before) ? '' : 'ending in '),
      ],
    ],
  ],
  [
    /(?:[\d)]|\b[nkr])!/,
    [
      [
        /(?<=(?<![\w.,$])\d{1,3}|\b[nkr]|[-+−] ?[\dnkr]\))!(?![!=]\S|!|= )/g,
        ({ before, after }) =>
          /^ ?[=×*/÷] ?[\w(]|^ (?:is|equals|means|ways|possible|arrangements|permutations)\b/.test(after) ||
          /(?:\b[nkr]|! ?[=×*/÷] ?\(?\d+|! ?\([^()]+\)|\b(?:[Ww]hat is|[Cc]alculate|[Cc]ompute) \d+)$/.test(before)
            ? ' factorial'
            : undefined,
      ],
    ],
  ],
  [/\|[a-z-]/, [[/(?<![^ (])\|(-\d{1,9}|[a-z](?: ?[-+−] ?\w{1,3})?)\|(?![^ ).,])/g, 'the absolute value of $1']]],
  // Accounts put a loss in brackets. In a cell of its own, it cannot be an aside.
  [
    /[\t|] *\(/,
    [
      [
        /\((?<=[\t|] {0,40}\()(?!(?:19|20)\d\d\))([$£€]?\d[\d,.]{0,24}(?:[%kKMB]|bn)?)\)(?= {0,40}(?:[\t|]|$))/gm,
        '-$1',
      ],
    ],
  ],
  [
    /[∂-∫∴≡♭♯⌘⌥⇧]/,
    [
      [
        /([∑∫])_\{?([\w=]{1,8})\}?\^(\w{1,4}|∞)/g,
        (_, sign, from, to) => ` ${SYMBOLS.get(sign)?.slice(0, -3) ?? ''} from ${from} to ${to} of `,
      ],
      [/[∂-∫∴≡♭♯⌘⌥⇧]/g, ({ text }) => SYMBOLS.get(text)?.replace(/.+/, ' $& ')],
    ],
  ],
];

/** Puts into words the marks that mean something here, and would later be taken for ornament or punctuation. */
export const withMarksInWords = (text: Traced) =>
  /[!(*|•←-⭐]|[xX]{3}/.test(text.text) ? applyGroups(text, GROUPS) : text;
