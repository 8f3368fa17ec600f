import { type Place, table } from '../rules.js';

// Words that are spelled alike and said differently. The IPA serves both accents: see sounds.ts.

/** The sound as a noun or adjective, then as a verb. A star marks the one to take when the words around tell nothing. */
const BY_ROLE = table(`
  record=*ˈɹɛkɚd ɹᵻˈkɔːɹd, present=*ˈpɹɛzənt pɹɪˈzɛnt, object=*ˈɒbdʒɛkt əbˈdʒɛkt, subject=*ˈsʌbdʒɛkt səbˈdʒɛkt
  project=*ˈpɹɒdʒɛkt pɹəˈdʒɛkt, produce=ˈpɹoʊduːs *pɹəˈduːs, permit=*ˈpɜːmɪt pɚˈmɪt, conduct=ˈkɒndʌkt *kənˈdʌkt
  conflict=*ˈkɒnflɪkt kənˈflɪkt, contest=*ˈkɒntɛst kənˈtɛst, contract=*ˈkɒntɹækt kənˈtɹækt, convert=ˈkɒnvɜːt *kənˈvɜːt
  convict=*ˈkɒnvɪkt kənˈvɪkt, desert=*ˈdɛzɚt dᵻˈzɜːt, increase=*ˈɪŋkɹiːs ɪŋˈkɹiːs, decrease=*ˈdiːkɹiːs dᵻˈkɹiːs
  insult=*ˈɪnsʌlt ɪnˈsʌlt, protest=*ˈpɹoʊtɛst pɹəˈtɛst, rebel=*ˈɹɛbəl ɹᵻˈbɛl, refuse=ˈɹɛfjuːs *ɹᵻˈfjuːz
  suspect=*ˈsʌspɛkt səˈspɛkt, progress=*ˈpɹɒɡɹɛs pɹəˈɡɹɛs, console=*ˈkɒnsoʊl kənˈsoʊl, extract=ˈɛkstɹækt *ɛkˈstɹækt
  import=*ˈɪmpɔːɹt ɪmˈpɔːɹt, reject=ˈɹiːdʒɛkt *ɹᵻˈdʒɛkt, survey=*ˈsɜːveɪ sɚˈveɪ, perfect=*ˈpɜːfɪkt pɚˈfɛkt
  attribute=*ˈætɹɪˌbjuːt əˈtɹɪbjuːt, construct=ˈkɒnstɹʌkt *kənˈstɹʌkt, defect=*ˈdiːfɛkt dᵻˈfɛkt
  refund=*ˈɹiːfʌnd ɹᵻˈfʌnd, insert=ˈɪnsɜːt *ɪnˈsɜːt, compound=*ˈkɒmpaʊnd kəmˈpaʊnd, digest=*ˈdaɪdʒɛst daɪˈdʒɛst
  estimate=*ˈɛstᵻmət ˈɛstᵻˌmeɪt, graduate=*ˈɡɹædʒuːət ˈɡɹædʒuːˌeɪt, separate=*ˈsɛpɹət ˈsɛpəˌɹeɪt
  moderate=*ˈmɒdəɹət ˈmɒdəˌɹeɪt, duplicate=*ˈduːplᵻkət ˈduːplᵻˌkeɪt, associate=*əˈsoʊsiət əˈsoʊsiˌeɪt
  advocate=*ˈædvəkət ˈædvəˌkeɪt, alternate=*ˈɔːltɚnət ˈɔːltɚˌneɪt, delegate=*ˈdɛlɪɡət ˈdɛlɪˌɡeɪt
  approximate=*əˈpɹɒksɪmət əˈpɹɒksɪˌmeɪt, elaborate=*ᵻˈlæbəɹət ᵻˈlæbəˌɹeɪt, deliberate=*dᵻˈlɪbəɹət dᵻˈlɪbəˌɹeɪt
  coordinate=koʊˈɔːɹdɪnət *koʊˈɔːɹdɪˌneɪt, aggregate=*ˈæɡɹɪɡət ˈæɡɹɪˌɡeɪt, affiliate=*əˈfɪliət əˈfɪliˌeɪt
  articulate=ɑːɹˈtɪkjʊlət *ɑːɹˈtɪkjʊˌleɪt, misuse=*mɪsˈjuːs mɪsˈjuːz, reuse=ɹiːˈjuːs *ɹiːˈjuːz, export=*ˈɛkspɔːɹt ɛkˈspɔːɹt
  combat=*ˈkɒmbæt kəmˈbæt, recall=ˈɹiːkɔːl *ɹᵻˈkɔːl, transport=*ˈtɹænspɔːɹt tɹænˈspɔːɹt, incline=*ˈɪŋklaɪn ɪŋˈklaɪn
  use=ˈjuːs *ˈjuːz, abuse=*əˈbjuːs əˈbjuːz, excuse=*ɛkˈskjuːs ɛkˈskjuːz, house=*ˈhaʊs ˈhaʊz, close=ˈkloʊs *ˈkloʊz
  live=ˈlaɪv *ˈlɪv, wind=*ˈwɪnd ˈwaɪnd, tear=ˈtɪɹ *ˈtɛɹ, resume=ˈɹɛzəˌmeɪ *ɹᵻˈzuːm, bow=*ˈboʊ ˈbaʊ`);

const BE = String.raw`(?:am|is|are|was|were|be|been|being|isn't|aren't|wasn't|weren't|\w+'re|i'm|(?:it|that|he|she)'s)`;
const ADVERBS = String.raw`(?:(?:not|never|also|always|often|just|already|still|then|now|ever|even|all|both|only|first|(?!(?:dai|week|month|year|quarter|ear|love|friend|fami|dead|cost|ho|ug|ju)ly)\w+ly) ){0,2}`;
const before = (words: string) => new RegExp(String.raw`(?<![\w'])(?:${words}) ${ADVERBS}@`);
const near = (words: string) => new RegExp(String.raw`\b(?:${words})\b`);

/** Senses that the word's role does not tell. `@` stands for the word, and the first pattern that fits decides. */
const BY_SENSE: Record<string, [RegExp, string][]> = {
  read: [
    [
      before(
        String.raw`to|can|could|will|would|shall|should|may|might|must|do|does|did|please|let's|cannot|(?!ha|was|were|is|are)\w+n't|\w+'ll|a|good|great|quick`,
      ),
      'ˈɹiːd',
    ],
    [
      /\b(?:did|do|does|can|could|will|would|should|let|help|make)(?:n't)? \w+ (?:ever )?@|@[ -](?:only|me\b|more\b)/,
      'ˈɹiːd',
    ],
    [
      before(
        String.raw`ha(?:ve|s|d|ving)(?:n't)?(?: (?:you|i|we|they|he|she|anyone))?|\w+'ve|${BE}|he|she|it|well|widely|as|once|(?:some|every|no)(?:one|body)|(?:sign|note|letter|message|headline|statement)`,
      ),
      'ˈɹɛd',
    ],
    [
      near(String.raw`yesterday|ago|earlier|last (?:night|week|month|year|summer|time)|when i was|this morning`),
      'ˈɹɛd',
    ],
    [/(?:\w\w[^e]ed|\bsat|\btook|\bwent)\b.* and @|@ by\b/, 'ˈɹɛd'],
    [
      near('every|each|usually|often|always|sometimes|daily|(?:if|when|before|until|as|how|while) (?:i|we|they)'),
      'ˈɹiːd',
    ],
    // One reads a particular thing once, and a single reader would have "reads".
    [
      /\b(?:(?:i|we)(?: just| already| recently| finally| first| actually)?|(?:the|my|his|her|our) (?!people|children|\w*men)\w+[^s\W]) @ (?:that|somewhere|about|your|the|an?(?! lot)|it|this|his|her|through|aloud|us|me|them)\b/,
      'ˈɹɛd',
    ],
    [/@/, 'ˈɹiːd'],
  ],
  lead: [
    [/\b(?:of|with|from|for|no) @(?:$| (?:and|or|in|was|is)\b)/, 'ˈlɛd'],
    [
      /@ (?:pipes?|paint|poisoning|acid|levels?|exposure|pencils?|weights?|shot|bullets?|content|contamination|balloon|free|based)\b|\b(?:made of|made from|traces of|levels of|heavy as|contains?|molten|toxic|pencil) @/,
      'ˈlɛd',
    ],
    [
      /\b(?:mercury|copper|zinc|tin|arsenic|cadmium),? (?:and |or )?@|@,? (?:and |or |into )?(?:mercury|copper|zinc|tin|arsenic|cadmium|gold)\b|@ (?:in|into|from) (?:the |their )?(?:\w+ )?(?:water|blood|paint|soil)/,
      'ˈlɛd',
    ],
  ],
  live: [
    [
      /\b(?:go|goes|going|went|gone|broadcast|shown|televised|held|streamed|streaming|aired|performed|performing|recorded|played|playing|watch(?:ed)?(?: it| them)?|them|him) @|(?<!\b(?:to|i|we|you|they|who) )@ (?:music|streams?|shows?|concerts?|events?|coverage|chat|demo|data|updates?|broadcast|performances?|audience|tv|video|wire|from|feed|sessions?)\b/,
      'ˈlaɪv',
    ],
    [/\b(?:people|children|men|women|who|that) @/, 'ˈlɪv'],
  ],
  lives: [
    [/\b(?:he|she|it|who|that|still|now|one|(?:some|every|no)(?:one|body)) @/, 'ˈlɪvz'],
    [/\b(?:my|his|her|our|your|their) (?!(?:own|daily|whole|entire|\w+(?:al|ate|ay|ing))\b)\w+ @/, 'ˈlɪvz'],
    [/\b(?:the|our|their|your|\w+'s|of|many|nine|daily|save[sd]?|saving|human|and|own|whose) @/, 'ˈlaɪvz'],
    [/@ (?:in|at|on|near|with|alone|here|there|next|by|abroad|downtown|nearby|an?|across|under|outside)\b/, 'ˈlɪvz'],
    [/@/, 'ˈlaɪvz'],
  ],
  close: [
    [/\b(?:to an?|at(?: the)?|market) @(?! \w+(?<!of|on|at|in)\b)|\b(?:the|an?) @ of\b/, 'ˈkloʊz'],
    [
      /(?<!\b(?:to|will|is now) )@ (?:to|by|enough|together|behind|friends?|calls?|attention|look|ties|range|contact|second|race)\b|\b(?:stay|come|came|get|got|getting|keep|pretty|quite) @/,
      'ˈkloʊs',
    ],
  ],
  tear: [
    [/\b(?:wip(?:e|es|ed|ing)|brush(?:ed)?|blink(?:ed)?|shed|single|happy)(?: away| back)?(?: an?)? @/, 'ˈtɪɹ'],
    [
      /\b(?:wear and|an?|muscle|ligament|small) @(?! (?:roll|ran|fell|drop|gas|came|slid|of|from|in (?:his|her|my) eye))(?<!shed a @)/,
      'ˈtɛɹ',
    ],
    [/@ (?:gas|ducts?|drops?|rolled|ran|fell)/, 'ˈtɪɹ'],
  ],
  tears: [
    [/@ (?:up|down|apart|through|off|open|it|the|a)\b/, 'ˈtɛɹz'],
    [/@/, 'ˈtɪɹz'],
  ],
  wind: [[/(?<!\bthe )@ (?:up|down|back)\b/, 'ˈwaɪnd']],
  winds: [[/\b(?:road|path|river|trail|track) @|(?<!\bthe )@ (?:up|down|its)\b(?! to)/, 'ˈwaɪndz']],
  wound: [
    [/(?<!\b(?:the|a) )@ (?:up|down|around|round|through|back|its|tight|the|an?\b|his|her\b)|\btightly @/, 'ˈwaʊnd'],
  ],
  bass: [
    [
      /\b(?:play(?:s|ed|ing)?(?: the)?|double|upright|electric|drum and) @|@ (?:guitar|player|line|drum|clef|solo)/,
      'ˈbeɪs',
    ],
    [near(String.raw`fish\w*|caught|catch|lake|river|sea|striped|largemouth|smallmouth|grilled|trout`), 'ˈbæs'],
  ],
  bow: [
    [
      /\b(?:take|takes|took|taking|deep|final) (?:a )?@|@ (?:of the|down|out)\b|\b(?:ship|boat|stern|starboard)/,
      'ˈbaʊ',
    ],
  ],
  row: [
    [
      /\b(?:ha(?:d|ve|ving)|after|caused|sparked|started) an? (?:\w+ )?@(?: (?:about|with|over)\b|$)|\b(?:blazing|furious|bitter|diplomatic|political) @/,
      'ˈɹaʊ',
    ],
  ],
  dove: [
    [/@ (?:in|into|off|under|down|for|head\w*)\b|\b(?:he|she|i|we|they) @/, 'ˈdoʊv'],
    [/@/, 'ˈdʌv'],
  ],
  minute: [
    [
      /(?<!\b(?:a|one|last|per|the|every|each|\w+ty|five|ten) )@ (?:details?|amounts?|quantit|particles?|traces?|differences?|changes?)|\ba @ (?:amount|quantity|fraction|trace)/,
      'maɪˈnuːt',
    ],
  ],
  content: [
    [
      new RegExp(String.raw`\b(?:${BE}|feels?|felt|seem(?:s|ed)?|quite|perfectly|and) ${ADVERBS}@(?: (?:with|to)\b|$)`),
      'kənˈtɛnt',
    ],
    [/@/, 'ˈkɒntɛnt'],
  ],
  used: [
    [/(?<!\b(?:is|are|be|been|being|\w+ly|often|also|can|tools?|methods?) )@ to\b/, 'ˈjuːst'],
    [/@/, 'ˈjuːzd'],
  ],
  use: [
    [
      /\b(?:ease of|terms of|in|of|for|no|make|makes|made|personal|commercial|single|land|drug|energy|water) @|@ (?:of|cases?)\b/,
      'ˈjuːs',
    ],
  ],
};

const DETERMINER = String.raw`an?|the|my|your|his|its|our|their|every|each|no|another|any|some|whose|\w+s'|(?!let|it|that|he|she)\w+'s`;
const PREPOSITION = 'of|in|on|at|for|with|from|by|about|into|under|without|per|off';
const ADJECTIVE = String.raw`new|old|big|small|good|great|fresh|high|strong|first|last|next|one|two|three|many|few|several|percent|\w+(?:al|ic|ous|ful|ive|ant)`;

const VERB_BEFORE = before(
  String.raw`to|can|could|will|would|shall|should|may|might|must|do|does|did|cannot|please|let's|(?!is|are|was|were)\w+n't|\w+'ll|\w+'d|i|we|they|(?<!(?:${PREPOSITION}|give|get) )you|who|(?:let|help|helps|make) (?:me|us|them|him)`,
);
const SINGULAR_SUBJECT = before('he|she|it|who|which|that|this|(?:some|every|no)(?:one|body)');
const OBJECT_AFTER =
  /@ (?:an?|the|my|your|his|her|its|our|their|me|him|us|them|it|these|those|this|all|any|every|each|some|\w+sel(?:f|ves))\b/;
const NOUN_BEFORE = new RegExp(
  String.raw`(?<![\w'])(?:${DETERMINER}|${PREPOSITION}|${ADJECTIVE}|very|too|so|how|as) @`,
);
const LINKED = before(BE);
const NOUN_PHRASE = new RegExp(String.raw`(?<![\w'])(?:${DETERMINER}) \w*[^s\W] @|\b(?:her|this|that) @`);
const PLURAL_SUBJECT = /\b(?:\w{2,}[^su'\W]s|people|police) @/;

function isVerb(context: string, hasEnding: boolean): boolean | undefined {
  if (/\b(?:according|due|prior|subject|back|related|access|addition|welcome) to @(?! (?:the|an?)\b)/.test(context))
    return false;
  if ((hasEnding ? SINGULAR_SUBJECT : VERB_BEFORE).test(context)) return true;
  if (NOUN_BEFORE.test(context) || LINKED.test(context) || /@ (?:of|is|was|has)\b/.test(context)) return false;
  if (OBJECT_AFTER.test(context)) return true;
  if (hasEnding) return undefined;
  if (NOUN_PHRASE.test(context)) return false;
  return PLURAL_SUBJECT.test(context) && /@ (?:to|that|against|by|with)\b/.test(context) ? true : undefined;
}

/** The sound of such a word where it stands, and whether an s is still to be added. Nothing for any other word. */
export function heteronymAt({ text, before, after }: Place): { ipa: string; ending: string } | undefined {
  const word = text.toLowerCase();
  const stem = BY_ROLE.has(word) ? word : word.replace(/s$/, '');
  const senses = Object.hasOwn(BY_SENSE, word) ? BY_SENSE[word] : undefined;
  const sounds = word === 'houses' ? undefined : BY_ROLE.get(stem)?.split(' ');
  if (!senses && !sounds) return undefined;

  const context = `${before}@${after}`.toLowerCase();
  const sense = senses?.find(([clue]) => clue.test(context));
  if (sense) return { ipa: sense[1], ending: '' };
  if (!sounds) return undefined;
  const ending = word.slice(stem.length);
  const usual = sounds.findIndex((sound) => sound.startsWith('*'));
  // With an s, "close" and "refuse" are never adjectives or rubbish.
  const role = ending && /^(?:close|refuse|produce|separate)$/.test(stem) ? true : isVerb(context, ending !== '');
  return { ipa: (sounds[role === undefined ? usual : Number(role)] ?? '').replace('*', ''), ending };
}
