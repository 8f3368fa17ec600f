const wordSet = (words: string) => new Set(words.split(' '));

/** Something always follows these. */
const LEADING = wordSet(
  'mr mrs ms mx messrs mme mlle dr prof rev hon capt lt sgt cpl col maj adm cmdr gov sen mt e.g i.e cf viz vs approx',
);
/** These are abbreviations only before a number. */
const NUMBERED = wordSet(
  'no nos fig figs vol vols ch sec art eq p pp ca est tel ext jan feb mar apr jun jul aug sep sept oct nov dec',
);
/** These may end a sentence, as may initials. */
const TRAILING = wordSet('st ave blvd rd jr sr inc ltd co corp bros dept univ gen rep ft oz lb lbs al ph.d');
/** Words that begin sentences and are seldom names. */
const OPENERS = wordSet(
  'a after all also although an and are as at before but can could did do does for he her here his how however i ' +
    'if in is it its let many most my next no not now on once one our please she since so some that the their then ' +
    'there these they this those to was we were what when where which while who why would yes yet you your',
);

const INITIALS = /^(?:\p{L}\.)*\p{L}$/u;

/** Whether the text begins with a capitalised word that is most likely the first of a sentence. */
export function opensSentence(text: string): boolean {
  const word = /^["'(]*(\p{Lu}\p{L}*)(?![\p{L}.])/u.exec(text)?.[1];
  return word !== undefined && OPENERS.has(word.toLowerCase());
}

/** Whether a dot after `word` only marks it as shortened, and the sentence goes on with `next`. */
export function isAbbreviationDot(word: string, next: string): boolean {
  const key = word.toLowerCase();
  if (next === '') return false;
  if (/^[,;:!?]/.test(next) || LEADING.has(key)) return true;
  if (NUMBERED.has(key) && /^\d/.test(next)) return true;
  if (key === 'etc' || key === 'i') return !/^["'(]*\p{Lu}(?!\.)/u.test(next);
  return (TRAILING.has(key) || INITIALS.test(key)) && !opensSentence(next);
}
