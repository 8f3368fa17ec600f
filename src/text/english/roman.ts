import { NUMERAL, SMALL_NUMERAL, valueOf } from '../roman-numerals.js';
import { anyCase, pattern, type Rule } from '../rules.js';
import { cardinal, ordinal } from './number-words.js';

const COUNTED =
  'chapter|part|volume|book|act|scene|section|article|title|phase|stage|type|class|level|grade|tier|war|bowl|episode|' +
  'appendix|division|category|schedule|mark|figure|table|apollo|vatican|fantasy|rocky|year|canto|psalm|annex|round|unit|module|factor|gta|saturn|artemis';
const RULERS =
  'Henry|Edward|George|William|Charles|James|Richard|Elizabeth|Mary|Louis|Philip|Napoleon|Peter|Catherine|Nicholas|' +
  'Alexander|Frederick|Wilhelm|Ivan|Paul|John|Pius|Leo|Benedict|Gregory|Clement|Innocent|Ramesses|Ramses|Felipe|Francis|' +
  'Karl|Ferdinand|Leopold|Otto|Constantine|Darius|Cyrus|Mehmed|Suleiman|Thutmose|Cleopatra|Isabella|Alfonso|Carlos|Urban|Julius|Gustav|Harald|Abdullah';

/** A lone "I" is the pronoun where a verb may follow. */
const isPronoun = (numeral: string, after: string) =>
  numeral === 'I' && /^(?:'| (?!(?:of|and|was|in|is|to|or|[a-z]+s)\b)[a-z])/.test(after);

export const ROMAN_NUMERALS: Rule[] = [
  // The number of a heading.
  [/^(?:I|IV|VI)(?=\.$)/g, ({ text }) => valueOf(text)],
  [/\bWW(II?|[12])\b/g, (_, number) => `World War ${/II|2/.test(number) ? 'two' : 'one'}`],
  [
    anyCase`\<(?=[IVXLCDM]{1,15}\>)(?<=\<(${COUNTED}) )${NUMERAL}\>`,
    ({ text, before, after }, label) => {
      const isCapitalised = /^[A-Z][a-z]/.test(label);
      if (!/^[A-Z]+$/.test(text) || /^(?:[LCDM]|[CDM][CDI]|MIX|DIV|XL)$/.test(text)) return undefined;
      if (text === 'I' && (!isCapitalised || (isPronoun(text, after) && before.length === label.length + 1)))
        return undefined;
      return cardinal(valueOf(text));
    },
  ],
  [
    pattern`\<(?=[IVX]{1,6}\>)(?<=\<(?:${RULERS}) )${SMALL_NUMERAL}\>(?!\. [A-Z])`,
    ({ text, before, after }) =>
      isPronoun(text, after.replace(/^'s/, '')) &&
      !/(?:King|Queen|Pope|Emperor|Tsar) \w+ $/.test(before) &&
      !/^ [a-z]+ed\b/.test(after)
        ? undefined
        : `the ${ordinal(valueOf(text))}`,
  ],
  [/(?<=\b[A-Z][a-z]{1,20} (?:[A-Z]\. )?[A-Z][a-z]{1,20},? )III\b/g, 'the third'],
  [
    pattern`\<(?!(?:IV|VI|XX|XI)\>)(?=[IVX]{2})${SMALL_NUMERAL}\>|\<(?=M[CM][IVXLC]{2})${NUMERAL}\>`,
    ({ text }) => valueOf(text),
  ],
  [/(?<=[a-z] [A-Z][a-z]{2,20} )(?:IV|VI)\b/g, ({ text }) => valueOf(text)],
  [/^(i{2,3}|iv|vi{1,3}|ix|i(?=\)))[.)](?= |$)/g, (_, numeral) => `${valueOf(numeral.toUpperCase())},`],
  [/(?<![^ ])\((i{1,3}|iv|vi{0,3}|ix)\)/g, (_, numeral) => `(${valueOf(numeral.toUpperCase())})`],
];
