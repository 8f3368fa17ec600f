import { BOOKS } from './english/references.js';
import { isShortening } from './english/shortenings.js';
import { wordSet } from './rules.js';
import { customsOf, hasOrdinalDots } from './world/customs.js';

/** Something always follows these. */
const LEADING = wordSet(`
  mr mrs ms mx messrs mme mlle dr prof rev hon capt lt sgt cpl col maj adm cmdr gov sen pres supt insp det fr mt e.g i.e
  cf viz vs v approx incl excl exc esp attn a.k.a pvt drs atty msgr brig amb sens`);
/** These are abbreviations only before a number. */
const NUMBERED = wordSet(`
  no nos fig figs vol vols ch chap sec art eq p pp pg para ca c est tel ext apt ste rm fl ver ref ep pt op max min avg
  sched disc rs exp eqs rte rt flt sect mk pop elev jan feb mar apr jun jul aug sep sept oct nov dec`);
const WEEKDAYS = wordSet('mon tue tues wed thu thur thurs fri sat sun');
/** These end a sentence if a capital follows. */
const BEFORE_SMALL = wordSet(`
  etc i oz lb lbs tsp tbsp qt pt gal fl sq cu mi yd yds hr hrs min mins sec secs yr yrs mo mos wk wks pkg doz avg max est
  misc govt mgmt qty amt appt ed eds ibid orig reg temp bal prev std adj avail dep arr med opp tbs deg mth mths pkt lg sm
  exp edn cent sc jan feb apr aug sep sept oct nov dec tue tues thu thurs fri`);
/** These may end a sentence, as may initials. */
const TRAILING = wordSet(`
  st ave blvd rd ln ct pl hwy pkwy apt ste bldg jr sr esq inc ltd co corp bros dept univ assn assoc asst intl natl gen
  rep ft al ph.d mgr dir inst hosp exec ter cir mtn ctr ariz calif colo conn fla ky md mich minn nev okla tenn vt va wis wyo`);
/** Words that begin sentences and are seldom names. */
const OPENERS = wordSet(`
  a after all also although an and are as at be because before both bring but by call can could did do does don each
  even every everyone finally for from he her here his how however i if in is it its just later let many meanwhile most
  my next no nobody not now on once one our please see she since so some still thank thanks that the their then there
  these they this those to today was we were what when where which while who why with would yes yet you your`);

const INITIALS = /^(?:\p{L}\.)*\p{L}$/u;
/** German has capitals after an ordinal too, so there it takes an article, a preposition or a month to tell one. */
const BEFORE_ORDINAL = /(?:^|[ (])(?:[aiv]o?m|zu[mr]|beim|de[mnrs]|die|das|(?:[ms]ein|ihr|unser|jed)e[mnrs]?) \d+$/i;
const GERMAN_MONTH = /^(?:Jan|Feb|März|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez|Jahrh)/;

/** Whether the text begins with a capitalised word that is most likely the first of a sentence. */
export function opensSentence(text: string): boolean {
  const word = /^["'(*_]*(\p{Lu}\p{L}*)(?![\p{L}.])/u.exec(text)?.[1];
  return word !== undefined && OPENERS.has(word.toLowerCase());
}

function isEnglishDot(word: string, before: string, next: string): boolean {
  const key = word.toLowerCase();
  const isStreet = key === 'dr' && /\d (?:\p{Lu}\p{L}*\.? )+Dr$/u.test(before);
  if (isStreet || word === 'V') return !opensSentence(next);
  if (word === 'ms' && /\d ?ms$/.test(before)) return false;
  if (LEADING.has(key) || (NUMBERED.has(key) && /^[#$£€(S]?\d|^[IVX]{2}/.test(next))) return true;
  if (
    WEEKDAYS.has(key) &&
    word !== key &&
    !/\bthe Sun$/i.test(before) &&
    /^(?:[\da-z—&(@]|[JFMASOND][a-z]{2,8}\.? \d)/.test(next)
  )
    return true;
  if (key === 'term') return /(?:^|[,(] ?|at )term$/i.test(before) && /^\d/.test(next);
  if (word === 'pp' && /^\p{Ll}/u.test(next)) return true;
  if (word === 'op' && next.startsWith('cit')) return true;
  if (key === 'no' && /^(?:of |is [#\d])/.test(next)) return true;
  if (/^(?:feat|ft)$/.test(word) && /[(\p{Lu}"]\S* ?f\w+$/u.test(before) && !opensSentence(next)) return true;
  // A book of the Bible before its chapter and verse, or a state after its town.
  if (/^\d+:\d+\b(?! ?[ap]\.?m)/i.test(next) && BOOKS.has(word)) return true;
  if (/, (?:Ala|Ark|Ga|Ill|Ind|Kan|La|Mass|Mo|Mont|Neb|Ore|Pa|Tex|Wash)$/.test(before)) return !/^\p{Lu}/u.test(next);
  if (/^(?:tab|cap)s?$/.test(key)) return /\d \w+$/.test(before) && /^\p{Ll}/u.test(next);
  if (key === 'in') return /\d ?in$/.test(before) && /^\p{Ll}/u.test(next);
  if (BEFORE_SMALL.has(key)) return !/^["'(]*\p{Lu}(?!\.)/u.test(next);
  if (isShortening(word) && !TRAILING.has(key))
    return word === key ? !/^["'(]*\p{Lu}/u.test(next) : !opensSentence(next);
  return (TRAILING.has(key) || INITIALS.test(key)) && !opensSentence(next);
}

function isOtherDot(word: string, before: string, next: string, language: string): boolean {
  // The shortened words of so many languages cannot all be listed, but a sentence begins with a capital.
  if (/^\p{Ll}/u.test(next) && (/\p{Lu}/u.test(before) || word.length <= 4)) return true;
  if (/^\p{L}{1,2}$/u.test(word) && /^\p{L}{1,2}\./u.test(next)) return true;
  if (word === '') {
    return hasOrdinalDots(language) && /\d$/.test(before) && (BEFORE_ORDINAL.test(before) || GERMAN_MONTH.test(next));
  }
  const { titles, abbreviations } = customsOf(language);
  if (titles.has(word) || /^(?:\p{Lu}|Dr|Prof)$/u.test(word)) return true;
  return (
    abbreviations.has(word) && (!/^\p{Lu}/u.test(next) || (language.startsWith('de') && !/^(?:usw|etc)$/.test(word)))
  );
}

/** Whether a dot between `before` and `next` only marks a shortened word or an ordinal, and the sentence goes on. */
export function isInnerDot(before: string, next: string, language: string): boolean {
  if (next === '') return false;
  if (/^[,;:!?]/.test(next)) return true;
  const word = /(?<![\p{L}\p{M}'.°/])\p{L}[\p{L}\p{M}.]*$/u.exec(before)?.[0] ?? '';
  if (!/^en\b/.test(language)) return isOtherDot(word, before, next, language);
  // A letter that ends a figure, as in "$5M" or "4B", is no initial.
  return word !== '' && !/\d(?:\p{L}| [glms])$/u.test(before) && isEnglishDot(word, before, next);
}
