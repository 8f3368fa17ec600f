import { type Place, type Rule, table, wordSet } from '../rules.js';

// After these rules, a word that is still in capitals is spelled.

const SHORT_WORDS = wordSet(`
  an as at be by do go he hi if in is me my no of oh on or so to up we act add age ago aid aim air all and any app are
  arm art ask bad bag ban bar bed bet big bit box boy bug bus but buy bye can cap car cat cry cup cut dad day did die dog
  dry due eat egg end eye fan far fat fax fee few fit fix fly for fun gap gas get god got gun guy had has hat her hey him
  his hit hot how ice ill its job joy key kid law lay leg let lie log lot low mad man map max may men met min mix mom net
  new nor not now odd off oil old one our out own pay pen per pet pop pro put ran raw red run sad saw say sea see set sex
  she sir sit six sky son sum sun tab tag tap tax tea ten the tie tip too top toy try two use van war was way web wet why
  win won wow yes yet you zip zoo ram rom pin sim lan gif bay bee bin cow dot ear fog fox gem gym ham hey hip hop hub hug huh ink jam
  jar jet lab lid lip mud mug nap nut oak opt owe pad pan pie pig pot rat row rug shy ski spa spy toe ton ugh via yay dos`);

/** These could be said as words, but are not. */
const INITIALS = wordSet(`
  ai api ceo cfo cia cio coo cto cpu diy dna doj epa eta eu faq fyi gpu hiv id ios ip ipo iq irs iou la mit os roi suv
  uae ufo ui uk un url usa usb ux aclu adhd afaik asap eeoc espn hdmi iaea ieee imho nyse oecd ucla ucsd uefi usda usps
  usaf uuid ncaa naacp rsvp aarp iana ietf osce unhcr wnba aest aedt cest emea asmr aspca aicpa astm ussr usmc uscis
  copd pcos ssri iirc icymi otoh ucsb uspto ipcc undp imdb adsl nypd lapd ymca ywca atsc`);

/** These are words only among other words in capitals. */
const EITHER = wordSet('us it who am ad led sat');

const SAID = table(`
  JSON=jason, YAML=yammle, JPEG|JPG=jay peg, MPEG=em peg, UNESCO=you nesko, NASDAQ=naz dack, ASCII=askee, GUI=gooey
  IEEE=I triple E, NAACP=N double A.C.P, NCAA=N.C double A, AAA=triple A, COVID=co vid, HIPAA=hippa, EBITDA=ee bit dah
  FIFA=feefa, UEFA=you eighfa, FEMA=feema, OPEC=oh peck, OSHA=osha, NAFTA=nafta, CAPTCHA=capcha, WYSIWYG=wizzy wig
  SCSI=scuzzy, OLED=oh led, CRISPR=crisper, LIDAR=lie dar, FOMO=foe moe, README=read me, TODO=to do, FTSE=footsie
  NOAA=noah, APAC=A pack, HVAC=H vack, VRAM=V ram, DRAM=D ram, SRAM=S ram, WLAN=W lan, VLAN=V lan, QLED=Q led, CMOS=C moss
  LSAT=L sat, MCAT=M cat, GMAT=G mat, PSAT=P.S.A.T, TOEFL=toe full, IELTS=eye elts, NSAID=N sed, IBAN=eye ban, ASIC=A sick
  IMAP=eye map, IMAX=eye max, GAAP=gap, FICO=fyco, USAID=U.S.A.I.D, OWASP=oh wasp, CUDA=kooda, EULA=yoola, BIOS=bye oss
  FAFSA=faf sa, AWOL=A wall, POTUS=poe tus, SCOTUS=sco tus, CSPAN=C span`);

const ONSET =
  '(?:s?[ptck][rl]?|[bfg][rl]?|[dtp]?h|[cs]h|[dw]r|[st]h?r|s[mnlwq]|[td]w|[rw]h|kn|gn|ps|sch|chr|phr|sph|[dhjlmnqrsvwxz])?';
const CODA =
  '(?:[lr]?[bcdfgkmnptvz]|[mn][bcdgkpt]|[lnr]?(?:ch|sh|th)|[cfpsx]t|s[kpm]|ck|tch|ght?|ngth|[lr]l|ss|ff|zz|tt|gn|mn|mpt|nct|rld|rst|[df]th|ph|w[dklnt]?|h[lmnr]|[lnr]?tz|[dlnr]?dt|[rl]?(?:gh|sch|ph)|mph|(?:[pwx]|gh)th|thm|bt|nn|dd|gg|rr|[hlrx])?s?';
const SYLLABLES = new RegExp(`^${ONSET}[aeiouy](?:.*[aeiouy])?${CODA}$`);

/** Whether an English word could begin and end so. */
export const isPronounceable = (word: string) => SYLLABLES.test(word) && !/[^aeiouy]{6}|(.)\1\1/.test(word);

/** Letters in the form that has them spelled, whatever word they make. */
export const dotted = (letters: string) => Array.from(letters.toUpperCase()).join('.');

const isPlainWord = (word: string) =>
  !INITIALS.has(word) && (SHORT_WORDS.has(word) || (word.length > 3 && isPronounceable(word)));

/** Whether the words next to this one are ordinary words in capitals. */
function isShouted({ before, after }: Place): boolean {
  // One of a list of initials.
  if (/[A-Z], $/.test(before) && /^(?:,|\.?$| and )/.test(after)) return false;
  const neighbours = [
    /(?:\b([A-Z']+),? )?\b([A-Z']+),? $/.exec(before),
    /^,? ([A-Z']+)\b(?:,? ([A-Z']+)\b)?/.exec(after),
  ];
  const words = neighbours.flatMap((match) => match?.slice(1) ?? []).filter(Boolean);
  const plain = words.filter(
    (word) => word === 'I' || EITHER.has(word.toLowerCase()) || isPlainWord(word.toLowerCase().replace(/'.*/, '')),
  ).length;
  return plain >= (/[a-z]{2}/.test(before + after) ? 2 : 1);
}

function sayCapitals(place: Place, capitals: string, ending: string): string | undefined {
  const word = capitals.toLowerCase();
  const said = SAID.get(capitals);
  if (said !== undefined) return said + ending.toLowerCase();
  const isContraction =
    /^'(?!S$)[A-Z]/.test(ending) || (ending === "'S" && (word === 'it' || word === 'who' || isPlainWord(word)));
  // The examination, and not the word.
  if (word === 'act' && /[a-z] $/.test(place.before) && !/^ [A-Z]{2}/.test(place.after)) return capitals + ending;
  const isCountry = word === 'us' && /(?:^|\bTHE )$/.test(place.before);
  const isWord =
    isContraction ||
    isPlainWord(word) ||
    (word.length > 6 && /[aeiou]/.test(word)) ||
    (!INITIALS.has(word) && !isCountry && isPronounceable(word) && isShouted(place));
  return isWord ? word + ending.toLowerCase() : capitals + ending.toLowerCase();
}

const BEFORE_LETTER =
  /\b(?:plan|vitamin|type|series|class|grade|option|group|part|section|appendix|exhibit|model|team|column|hepatitis|gate|building|block|point|figure|table|row|size|terminal|side|serie)s? $/i;

/** This comes first, since other rules write the letter A. */
export const ARTICLE_A: Rule = [
  /(?<![^ ("'—])A(?= +["'($£€~+−#\w\uE000-\uEFFF])/g,
  ({ before, after }) => {
    if (
      BEFORE_LETTER.test(before) ||
      /^ (?:is|was|and|or|to|vs|through|has|in|of|for|[B-HJ-Z](?![\w.-]))\b/.test(after)
    )
      return undefined;
    const opens = /(?:^|[:—.] ?|["'(]|^\d+[.)] )$/.test(before);
    return opens || (/\b[A-Z][A-Za-z']*,? $/.test(before) && /^ [A-Z\d$]/.test(after)) ? 'a' : undefined;
  },
];

export const CAPITALS: Rule[] = [
  [/(?<=[a-z]{2})(?=[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})/g, ' '],
  [/(?<![A-Za-zÀ-ſ'.]|[A-Za-z]')([A-ZÀ-Þ]{2,})('[A-Za-z]{1,2}|s)?(?![A-Za-zÀ-ſ])/g, sayCapitals],
  [/(?<=\bI)'(?:M|LL|VE|D)\b/g, ({ text }) => text.toLowerCase()],
  [
    /(?<![A-Za-zÀ-ſ'])[A-Za-z](?:\.[A-Za-z](?=s?(?![A-Za-zÀ-ſ])))+/g,
    ({ text }) => text.replaceAll('.', '').toUpperCase(),
  ],
  [/(?<=(?<![A-Za-zÀ-ſ])[A-Z]{1,12})-(?=[A-Za-z])|(?<=[A-Za-z])-(?=[A-Z]{1,12}(?![a-zà-ſ]))/g, ' '],
];
