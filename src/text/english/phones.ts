import { anyCase, pattern, type Rule } from '../rules.js';
import { cardinal, digits, isBeforePlural } from './number-words.js';

function inGroups(number: string): string {
  const groups = number.match(/\d+/g) ?? [];
  const sayGroup = (group: string, index: number) =>
    /^[89]00$/.test(group) && index <= 1 && groups.length > 2 ? cardinal(group) : digits(group);
  return (number.startsWith('+') ? 'plus ' : '') + groups.map(sayGroup).join(', ');
}

const EDGE = String.raw`(?<![\w$£€+-]|\d[.,])`;
const END = String.raw`(?![\w%]|[-.,]\d)`;
const CALL =
  /\b(?:call|phone|tel|telephone|dial|fax|text|mobile|cell|number|reach|contact|ring|hotline)\b[^\d]{0,20}$/i;
const CODE =
  'pin|code|passcode|otp|zip|ext|extension|ending(?: in| with)?|id|isbn|sku|serial|tracking|confirmation|reference|ref|' +
  'account|acct|invoice|ticket|order(?= number| no| id| \\d{5})|box|case(?= number)|policy|card|routing|member(?:ship)?(?= number| id)|booking|(?:part|item|model)(?= number)|PO(?=,? ?number)|postcode|plate|badge|NPI|CVV|EIN|UPC|PMID';

/** Numbers that name something, and so are read digit by digit. */
export const PHONES: Rule[] = [
  [/(?<=\d,? ?)\b(?:ext\.?|x(?<=\d{4} x)) ?(?=\d{1,5}\b)/gi, 'extension '],
  [
    pattern`${EDGE}\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d{1,5}){2,6}${END}`,
    ({ text }) => (text.replace(/\D/g, '').length >= 8 ? inGroups(text) : undefined),
  ],
  [pattern`${EDGE}(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}${END}`, ({ text }) => inGroups(text)],
  [
    pattern`${EDGE}(?:\(0\d{1,4}\)|0\d{1,4})(?:[ -]\d{2,6}){2,4}${END}|${EDGE}0\d{4} \d{6}${END}`,
    ({ text }) => inGroups(text),
  ],
  [
    pattern`${EDGE}1-8\d\d(?=-[A-Z])`,
    ({ text }) => `one, ${text === '1-800' ? cardinal('800') : digits(text.slice(2))},`,
  ],
  [
    pattern`${EDGE}\d{3}-\d{4}${END}`,
    ({ text, before }) => (CALL.test(before) || /^555|-0|[1-9]$/.test(text) ? inGroups(text) : undefined),
  ],
  [/(?<=\b(?:[Cc]all|at|on|[Dd]ial) )x(?=\d{3,5}\b)/g, 'extension '],
  [/\b911(?= (?:calls?|operator|dispatch|system|emergency))/g, '9 1 1'],
  [pattern`${EDGE}\d{4}(?: \d{4}){3}${END}|${EDGE}\d{5}-\d{4}${END}`, ({ text }) => inGroups(text)],
  // A team's record or formation.
  [pattern`${EDGE}[1-9]\d?(?:-[1-9]?\d){2,3}${END}`, ({ text }) => text.replaceAll('-', ', ')],
  [pattern`${EDGE}\d{1,10}(?:-\d{1,10}){2,8}${END}`, ({ text }) => inGroups(text)],
  [
    pattern`${EDGE}(?:911|999|112|988|[1-8]11|\d{5,11})${END}`,
    ({ text, before }) =>
      /\b(?:call|dial|ring|text|phone|tel|fax|mobile)(?:ed|ing|s)?(?: \w+ (?:at|on|to))?[.:]? $/i.test(before)
        ? digits(text)
        : undefined,
  ],
  [
    anyCase`(?=\d)(?<=\<(?:${CODE})\.?(?: (?:number|no\.?|code|id))?(?: is|:)? (?:number )?)\d{3,20}${END}`,
    ({ text, before, after }) =>
      /(?:status|error|http|response) code\W+$/i.test(before) ||
      (/^(?:19|20)\d\d$/.test(text) && /(?:account|policy|code) $/i.test(before)) ||
      (text.length < 5 && text.endsWith('0') && isBeforePlural(after))
        ? undefined
        : digits(text),
  ],
];
