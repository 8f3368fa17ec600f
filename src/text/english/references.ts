import { valueOf } from '../roman-numerals.js';
import { anyOf, pattern, type Rule, table } from '../rules.js';
import { cardinal, inPairs, ordinal } from './number-words.js';

export const BOOKS = table(`
  Gen=Genesis, Ex|Exod=Exodus, Lev=Leviticus, Deut=Deuteronomy, Sam|Samuel=Samuel, Kgs|Kings=Kings, Ps=Psalm, Isa=Isaiah
  Chron|Chronicles=Chronicles, Prov=Proverbs, Eccl=Ecclesiastes, Jer=Jeremiah, Matt=Matthew, John=John, Rom=Romans
  Cor|Corinthians=Corinthians, Gal=Galatians, Eph=Ephesians, Phil=Philippians, Thess|Thessalonians=Thessalonians
  Tim|Timothy=Timothy, Heb=Hebrews, Pet|Peter=Peter, Rev=Revelation`);
const LIFE = table('b=born, d=died, r=reigned, fl=flourished');

/** Scripture, statutes and what follows a title in a list of sources. */
export const REFERENCES: Rule[] = [
  [
    pattern`\<(?:([1-3]) )?(${anyOf(BOOKS.keys())})(\.?) (?=\d{1,3}:\d{1,3}\>(?! ?[AaPp]\.?[Mm]))`,
    (_, number, book, dot) => (number || dot ? `${number && ordinal(number)} ${BOOKS.get(book) ?? ''} ` : undefined),
  ],
  // The parts of a section, as in "501(c)(3)".
  [
    /(?<![\w,])(\d{1,4})(\([a-z]\)(?:\((?:[A-Za-z]|\d\d?)\)){0,4})/g,
    ({ before, after }, section, parts) =>
      /[=+] ?$/.test(before) || /^ ?[=+]/.test(after)
        ? undefined
        : `${before.endsWith('.') ? section : inPairs(section)}${parts.toUpperCase().replaceAll('(', ' ').replaceAll(')', '')}`,
  ],
  [/(?<=\(|[,;] )(b|d|r|fl)\. ?(?=(?:c\. )?\d{3,4}\b|\d\d? [A-Z])/g, (_, word) => `${LIFE.get(word) ?? ''} `],
  [/(?<=\d(?:st|nd|rd|th)[ -])(?:(edn?)\b|c(?:ent)?(?=\.))/g, (_, edition) => (edition ? 'edition' : 'century')],
  [/(?<=\()[Ee]d(s?)\.(?=\))/g, 'editor$1'],
  [/\(n\.d\.\)/g, '(no date)'],
  [/\([Cc]\)(?= (?:19|20)\d\d\b)/g, '©'],
  [
    /\b(pp?|sc)\. ([ivx]{1,6})\b/g,
    (_, word, numeral) => `${{ p: 'page', pp: 'pages' }[word] ?? 'scene'} ${cardinal(valueOf(numeral.toUpperCase()))}`,
  ],
];
