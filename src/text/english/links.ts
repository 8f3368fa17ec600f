import { anyCase, pattern, type Rule, table, wordSet } from '../rules.js';
import { isPronounceable } from './capitals.js';
import { inPairs } from './number-words.js';

const DOMAINS =
  'com|org|net|edu|gov|mil|int|io|ai|co|dev|app|info|biz|tv|fm|ly|gg|xyz|me|us|uk|ca|au|nz|de|fr|es|nl|eu|ch|jp|cn|br|ru|' +
  'tech|ie|za|kr|se|cloud|blog|shop|store|online|site|local|example|test';
const EXTENSIONS =
  'txt|md|pdf|docx?|xlsx?|pptx?|csv|tsv|json|ya?ml|toml|xml|html?|css|jsx?|tsx?|py|rb|rs|go|java|cpp|sh|sql|php|ini|cfg|' +
  'conf|env|log|lock|zip|tar|gz|exe|dll|dmg|iso|jpe?g|png|gif|svg|webp|mp[34]|wav|mov|ipynb|apk|bak|bat|bin|dat|db|deb|epub|heic|jar|msi|pem|pkg|psd|rar|rtf|tiff?|tmp|vue';

const SIGNS = table(String.raw`
  .=dot, /=slash, \=backslash, -=dash, _=underscore, @=at, :=colon, ?=question mark, &=and, #=hash, +=plus, ~=tilde
  %=percent`).set('=', 'equals');
const SPELLED = wordSet(
  'io ai co uk us ca au eu de fr es ru api faq url id ui os usr etc edu ini exe cli aws py en ip',
);
const SAID = table(
  'co=co, json=jason, yml|yaml=yammle, jpg|jpeg=jay peg, gmail=G mail, readme=read me, wav=wave, docx=doc X, gov=guv',
);

/** A query of more than this is for machines. */
const LONGEST_QUERY = 24;

function sayPart(part: string): string {
  if (/^\d/.test(part)) return inPairs(part);
  const word = part.toLowerCase();
  const isSpelled = SPELLED.has(word) || word.length === 1 || (word.length <= 5 && !isPronounceable(word));
  return SIGNS.get(part) ?? SAID.get(word) ?? (isSpelled ? part.toUpperCase() : word);
}

/** Names each sign, and spells what is no word. */
function sayAddress(address: string): string {
  const parts = address.match(/[A-Z]?[a-zà-ſ]+|[A-Z]+(?![a-z])|\d+|[-./\\_@:?&#+~%=]/g) ?? [];
  return ` ${parts.map(sayPart).join(' ')} `;
}

function sayLink(link: string): string {
  const [, address = '', query = ''] = /^(?:https?:\/\/)?([^?#]*)(.*)$/i.exec(link) ?? [];
  return sayAddress(address.replace(/\/$/, '').replaceAll('%20', ' ') + (query.length > LONGEST_QUERY ? '' : query));
}

const LABEL = String.raw`[A-Za-z\d][\w-]{0,62}`;
/** The punctuation at its end belongs to the sentence. */
const REST = String.raw`(?:[^\s"<>()]{0,2000}[^\s"<>().,;:!?'…—])`;
const EDGE = String.raw`(?<![\w.@/\\À-ſ-])`;

export const LINKS: Rule[] = [
  [anyCase`${EDGE}(?:(?:https?|ftp|wss?)://|www\.|localhost(?=:\d))${REST}`, ({ text }) => sayLink(text)],
  [
    pattern`${EDGE}(?<!\+)(?:mailto:)?(\w[\w.+-]{0,63}@(?:${LABEL}\.){1,8}[A-Za-z]{2,24})\>`,
    (_, email) => sayAddress(email),
  ],
  [
    pattern`${EDGE}(?:${LABEL}\.){1,8}(?:${DOMAINS}|COM|ORG|NET|GOV|[a-z]{2,6}(?=/\w))\>(?:(?::\d{2,5})?/${REST}?|:\d{2,5})?`,
    ({ text }) => sayLink(text),
  ],
  [
    pattern`${EDGE}(?:[A-Z]:\\|(?:~|\.{1,2})?/(?=\.?[A-Za-z][\w.-]{0,63}/)|(?:~|\.{1,2})/)${REST}`,
    ({ text }) => sayAddress(text),
  ],
  [pattern`${EDGE}(?:${LABEL}[./]){0,8}${LABEL}\.(?:${EXTENSIONS})\>`, ({ text }) => sayAddress(text)],
  [pattern`(?<![^ ("])(?:\.[A-Za-z]{2,12}|/[a-z]{3,24})\>`, ({ text }) => sayAddress(text)],
  [
    pattern`${EDGE}((?:\d{1,3}\.){3}\d{1,3})([:/])(?=\d)`,
    (_, address, mark) => `${address} ${mark === ':' ? 'port' : 'slash'} `,
  ],
  [/(?<![\w@])@(?=\w)/g, ' at '],
  [
    /(?<![\w#])#([\dA-Fa-f]{6})\b/g,
    (_, hex) => (/\d/.test(hex) && /\D|^0/.test(hex) ? `hash ${Array.from(hex.toUpperCase()).join(' ')}` : undefined),
  ],
  // A spreadsheet's errors.
  [/#(DIV\/0!|REF!|VALUE!|NUM!|NAME\?)/g, (_, name) => `hash ${name.slice(0, -1).toLowerCase().replace('/', ' by ')}`],
  [/#(?=N\/A)/g, ''],
  [/(?<![\w#])#(?=[A-Za-z])/g, ({ after }) => (/^[A-Z]{1,4}-?\d{2}/.test(after) ? 'number ' : 'hashtag ')],
  [/(?<![^ ])--(?=[a-z])/g, 'dash dash '],
  // Names in code, such as "os.path", but not a sentence that lacks its space or "e.g".
  [/(?<=[A-Za-z]{2})\.(?=[a-z]{2})/g, ' dot '],
  [/(?<=[a-z]{2})\.(?=[A-Z][a-z])/g, ', '],
  [/(?<=\w)\(\)/g, ''],
  [/_/g, ' '],
];
