import { decodeHTMLStrict } from 'entities';
import { PRIVATE_USE } from './clean.js';
import { withTabsForCsv } from './csv.js';
import { anyCase, applyRules, pattern, type Rule } from './rules.js';
import type { Traced } from './traced.js';

const BLOCK_TAGS =
  'p|s|div|h[1-6]|ul|ol|dl|dt|dd|table|thead|tbody|tfoot|caption|blockquote|pre|hr|section|article|header|footer|nav|' +
  'main|aside|figure|figcaption|details|summary|html|head|body|title|speak';
const INLINE_TAGS =
  'a|b|i|u|em|strong|span|code|kbd|small|big|mark|sub|sup|del|ins|abbr|cite|q|time|font|img|wbr|meta|link|label|button|' +
  'td|th|li|tr|emphasis|prosody|say-as|phoneme|voice|lang|audio|spell|emotion|speed|volume';
const ATTRIBUTES = String.raw`(?:\s[^<>]{0,2000})?/?`;

const ANY_TAG = pattern`</?([A-Za-z][\w:-]{0,40})${ATTRIBUTES}>`;

const TAGS: Rule[] = [
  [/<!--[^<>]{0,2000}-->|<[!?](?:doctype|xml)[^<>]{0,200}>|<(script|style)\b[^<>]{0,500}>[^<]*<\/\1>/gi, ' '],
  [/<sub\s+alias=["']([^"'<>]{0,200})["']\s*>[^<]{0,200}<\/sub>/gi, '$1'],
  [/<sup>(?=-?\d{1,3}<\/sup>)/gi, '^'],
  [anyCase`<(?:li|tr)${ATTRIBUTES}>\s*`, '\n- '],
  [anyCase`</t[dh]>\s*<t[dh]${ATTRIBUTES}>`, ', '],
  [anyCase`</?(?:${BLOCK_TAGS})${ATTRIBUTES}>`, '\n\n'],
  [anyCase`</?(?:${INLINE_TAGS})${ATTRIBUTES}>`, ''],
];

/** Each letter or digit inside `<spell>`, or SSML's tag for the same. */
const SPELLING: Rule = [
  /[^<>\s](?=[^<>]{0,100}<\/(?:spell|say-as)>)(?<=(?:<spell|as=["'](?:characters|spell-out|verbatim|digits)["'])>[^<>]{1,100})/giu,
  ({ text, after }) => (/[\p{L}\d]/u.test(text) ? text.toUpperCase() + (after.startsWith('<') ? '' : ', ') : ' '),
];

const HTML: Rule[] = [
  [/<br ?\/?>/gi, '\n'],
  // Tags that open a sentence. In a spoken turn, what closes them may be yet to come.
  [/(?=<)(?<=^\s{0,8}|[.!?]\s{1,8})(?:<[a-z][\w:-]{0,40}>){1,8}(?=[\p{Lu}\p{Lo}\d\r\n])/gu, ''],
  [/&#?\w{1,31};/g, ({ text }) => decodeHTMLStrict(text).replace(PRIVATE_USE, ' ')],
];

/** Numbers in brackets after these are data, and no reference. */
const BEFORE_VALUE =
  /(?:\b(?:is|are|was|be|becomes|equals|gets?|gives|returns?|prints|outputs|of|to|in|and|or|see) |\],|":)$/i;

/** Rows of tables become items of a list, which end at the end of their line. */
const MARKDOWN: Rule[] = [
  [/⁄/g, '/'],
  [/^[ \t]*(?:```|~~~)[\w+#-]{0,20} *$/gm, ''],
  [/^[ \t]*(?:>(?![\d=]) ?)+/gm, ''],
  [/^[-|:*_=~ \t]{3,}$/gm, ''],
  [/^ {0,3}\[[^\]\n^]{1,100}\]: +(?:https?:|\/)\S*.*$/gm, ''],
  [/(?: #{1,6})? ?$(?<=^ {0,3}#{1,6} .+)/gm, '\n\n'],
  [/^ {0,3}#{1,6} /gm, '\n\n'],
  [/$(?<=^\*\*[^*\n]{1,200}\*\*:? {0,2})/gm, '\n'],
  [/(?<=^[ \t]{0,16}[-*+] )\[[ xX]\] /gm, ''],
  [
    /!?\[([^[\]\n]{0,500})\](?:\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?: "[^"\n]{0,200}")?\)|\[[a-z][\w -]{0,40}\])/g,
    '$1',
  ],
  [/\[(?:\^\w{1,20}|citation needed|edit)\]:?|【[^【】]{0,40}†[^【】]{0,80}】/g, ''],
  // Numbered references, but not an index such as "items[2] = 5".
  [
    /(?<=[.,;:!?"”)]|[A-Za-z]{2} ?(?=(?:\[[\d, –-]{1,20}\]){1,8}(?:[.,;:]|$)))(?:\[[1-9][\d, –-]{0,19}\])+/gm,
    ({ text, before }) => (BEFORE_VALUE.test(before) || (before.endsWith(' ') && text.includes(',')) ? undefined : ''),
  ],
  [/(?<!\S):[a-z][a-z_]{1,30}:(?![^\s.,!?:])/g, ' '],
  [/(?<![^\s(])==(?=\w)([^=\n]{1,200})(?<! )==/g, '$1'],
  [/<((?:https?:\/\/|[\w.+-]{1,64}@)[^<>\s]{1,2000})>/g, '$1'],
  [/ ?\|[ \t]*$/gm, ''],
  [/^[ \t]*\|[ \t]*/gm, '- '],
  [/(?<=^[ \t]{0,16}(?:[-*+•◦]|\w{1,3}[.)]))\t/gm, ' '],
  [/^(?=[^\t\n]*\S\t+\S)/gm, '- '],
  [/ ?\|(?<!\|\|)(?!\|) ?|(?<=[^\s.!?,;:])\t+(?=\S)/g, ', '],
  [/\\(?=[*_#`[\]().!$%&-])/g, ''],
  [/`+|~~/g, ''],
  // A star is kept as a bullet, and between two factors.
  [/(?<=[\w)] )\*(?= [\w(])|(?<=[\d)]|(?<![\w*'])[a-z])\*(?=[\d(]|[a-z](?![\w*']))/g, ' × '],
  [/(?<=\d ?)\*\*(?= ?\d)(?<=\d\*\*|\d \*\*(?= ))/g, '^'],
  [/(?<=^[ \t]{0,16})\*(?= )/gm, '-'],
  [/\*+|(?<![A-Za-z\d_])_+|(?<!_)_+(?![A-Za-z\d_])/g, ''],
];

/** Leaves the words of HTML and SSML. In a text that closes no tag, one within a sentence is being talked about. */
export function withoutHtml(text: Traced): Traced {
  if (/<\/(?:spell|say-as)>/i.test(text.text)) text = applyRules(text, [SPELLING]);
  if (!/<\/[a-z]|\/>|<[a-z]+ [a-z-]+=|<!/i.test(text.text)) return applyRules(text, HTML);
  // Any other element that is closed, such as a language model's <answer>.
  const closed = new Set(Array.from(text.text.matchAll(/<\/([A-Za-z][\w:-]{0,40})>/g), ([, name]) => name));
  return applyRules(text, [...TAGS, [ANY_TAG, (_, name) => (closed.has(name) ? ' ' : undefined)], ...HTML]);
}

export const withoutMarkdown = (text: Traced) => applyRules(withTabsForCsv(text), MARKDOWN);
