import { anyOf, lookUp, pattern, type Rule, table } from '../rules.js';
import { digits, inPairs } from './number-words.js';

const STREETS = table(`
  St=Street, Ave|Av=Avenue, Blvd=Boulevard, Rd=Road, Dr=Drive, Ln=Lane, Ct=Court, Pl=Place, Sq=Square, Ter=Terrace
  Cir=Circle, Cres=Crescent, Trl=Trail, Expy=Expressway, Fwy=Freeway, Tpke=Turnpike, Gdns=Gardens
  Hts=Heights, Hwy=Highway, Pkwy=Parkway`);
const WAYS = table('N=North, S=South, E=East, W=West, NE=Northeast, NW=Northwest, SE=Southeast, SW=Southwest');
const FINER_WAYS = table(`
  NNE=north northeast, ENE=east northeast, ESE=east southeast, SSE=south southeast, SSW=south southwest
  WSW=west southwest, WNW=west northwest, NNW=north northwest`);
const STATES = table(`
  AL=Alabama, AK=Alaska, AZ=Arizona, AR=Arkansas, CA=California, CO=Colorado, CT=Connecticut, DE=Delaware, FL=Florida
  GA=Georgia, HI=Hawaii, ID=Idaho, IL=Illinois, IN=Indiana, IA=Iowa, KS=Kansas, KY=Kentucky, LA=Louisiana, ME=Maine
  MD=Maryland, MA=Massachusetts, MI=Michigan, MN=Minnesota, MS=Mississippi, MO=Missouri, MT=Montana, NE=Nebraska
  NV=Nevada, NH=New Hampshire, NJ=New Jersey, NM=New Mexico, NY=New York, NC=North Carolina, ND=North Dakota, OH=Ohio
  OK=Oklahoma, OR=Oregon, PA=Pennsylvania, RI=Rhode Island, SC=South Carolina, SD=South Dakota, TN=Tennessee, TX=Texas
  UT=Utah, VT=Vermont, VA=Virginia, WA=Washington, WV=West Virginia, WI=Wisconsin, WY=Wyoming, ON=Ontario, QC=Quebec
  BC=British Columbia, AB=Alberta, NSW=New South Wales`);

const STREET = anyOf([...STREETS.keys(), ...STREETS.values(), 'Way', 'Broadway', 'Plaza', 'Loop']);
const WAY = anyOf([...WAYS.keys(), ...WAYS.values()]);
const NAME = String.raw`(?:[A-Z][a-zà-ſ']{1,20}|\d{1,3}(?:st|nd|rd|th))`;
const TOWN = String.raw`[A-Z][a-z]{1,20}(?:\.? [A-Z][a-z]{1,20}){0,2}`;
/** After these, "St." and "Dr." begin a name. */
const NOT_A_NAME =
  /(?:^|[.:;"(] ?)(?:[A-Z][a-z]+) $|\b(?:At|In|To|Of|On|From|The|And|With|Dear|Ask|See|Call|[A-Z][a-z]+day) $/;

export const ADDRESSES: Rule[] = [
  [
    pattern`(?=\d)(?<=\<(?:${anyOf([...STATES.keys(), ...STATES.values()])}|DC|D\.C\.),? )\d{5}(?![\w-]|[.,]\d| [a-z]+s\>)`,
    ({ text }) => digits(text),
  ],
  lookUp(STATES, {
    before: `${TOWN}, `,
    after: String.raw`,? (?:\d{5}|(?:zero|one|two|three|four|five|six|seven|eight|nine) \w+ \w+ \w+ \w+)`,
  }),
  lookUp(new Map([...WAYS, ...FINER_WAYS]), {
    before: String.raw`\<(?:(?:I|US|Route|Highway|Hwy\.?)[ -]\d{1,3}|[Ww]inds?:?(?: from the)?|mph|miles|mi|km|moving|heading|facing|drifting|tracking) `,
  }),
  lookUp(WAYS, { before: String.raw`\d `, after: String.raw`\.? (?:${NAME} ){1,3}${STREET}\>` }),
  lookUp(WAYS, { before: String.raw`\<${STREET}\.?,? `, after: String.raw`(?!\w|\.? ?[A-Z]\.| \d{5})` }),
  [
    pattern`(?<![\w$£€]|\d[.,])\d{3,5}(?=[A-Z]? (?:${WAY}\.? )?(?:${NAME} ){1,3}${STREET}\>)`,
    ({ text, after }) => inPairs(text) + (/^ \d/.test(after) ? ',' : ' '),
  ],
  [
    pattern`\<(?=[A-Z])(?<=${NAME} )${anyOf(STREETS.keys())}\>`,
    ({ text, before, after }) => {
      if (text === 'Cir' && /(?:st|nd|rd|th) $/.test(before) && /^\.?(?: \d{4}|\))/.test(after)) return 'Circuit';
      const mayBeTitle = (text === 'St' || text === 'Dr') && /^\.? [A-Z][a-z]/.test(after);
      const hasNumber =
        /(?:\d|hundred|teen|ty|one|two|three|four|five|six|seven|eight|nine)[A-Z]? +(?:[A-Z\d]\w*\.? ){1,4}$/.test(
          before,
        );
      return mayBeTitle && !hasNumber && (text === 'Dr' || NOT_A_NAME.test(before)) ? undefined : STREETS.get(text);
    },
  ],
];

/** As newspapers shorten them. */
const PRESS_STATES = table(`
  Ala=Alabama, Ariz=Arizona, Ark=Arkansas, Calif=California, Colo=Colorado, Conn=Connecticut, Fla=Florida, Ga=Georgia
  Ill=Illinois, Ind=Indiana, Kan=Kansas, Ky=Kentucky, La=Louisiana, Md=Maryland, Mass=Massachusetts, Mich=Michigan
  Minn=Minnesota, Mo=Missouri, Mont=Montana, Neb=Nebraska, Nev=Nevada, Okla=Oklahoma, Ore=Oregon, Pa=Pennsylvania
  Tenn=Tennessee, Tex=Texas, Vt=Vermont, Va=Virginia, Wash=Washington, Wis=Wisconsin, Wyo=Wyoming, N.Y=New York
  N.J=New Jersey, N.C=North Carolina, S.C=South Carolina, N.H=New Hampshire, N.M=New Mexico`);
/** These codes are also words, degrees or other things' initials, so it takes a known city or a preposition. */
const TWO_MEANINGS = /^(?:A[BLR]|BC|C[AOT]|DE|GA|HI|I[DN]|LA|M[ADEIS]|N[DE]|O[HKNR]|PA|S[CD]|VA)$/;
const CITIES =
  'Angeles|Francisco|Diego|Jose|Sacramento|Oakland|Alto|View|Denver|Boulder|Hartford|Haven|Atlanta|Honolulu|Boise|' +
  'Indianapolis|Orleans|Boston|Cambridge|Baltimore|Portland|Detroit|Arbor|Omaha|Columbus|Cleveland|Cincinnati|Tulsa|' +
  'Toronto|Ottawa|Vancouver|Calgary|Philadelphia|Pittsburgh|Charleston|Richmond|Arlington|Birmingham|Springfield|City|Beach|Falls|Springs';
const PARTIES = table('D=Democrat, R=Republican, I=Independent');

export const STATE_NAMES: Rule[] = [
  [
    /\(([DRI])-([A-Z][A-Za-z.]{1,12}?)\.?\)/g,
    (_, party, state) => `(${PARTIES.get(party) ?? ''}, ${STATES.get(state) ?? PRESS_STATES.get(state) ?? state})`,
  ],
  lookUp(new Map([...STATES].filter(([code]) => !TWO_MEANINGS.test(code))), {
    before: `${TOWN}, `,
    after: '(?!, [A-Z]{2}\\>)',
  }),
  lookUp(STATES, {
    before: String.raw`\<(?:(?:[Ii]n|to|[Ff]rom|near|of|outside|${STREET}\.?,|\d[A-Z]?,) ${TOWN}|${CITIES}), `,
    after: '(?![a-z]|, [A-Z]{2})',
  }),
  lookUp(PRESS_STATES, { before: `${TOWN}, `, after: String.raw`\.` }),
];
