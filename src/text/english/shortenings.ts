import { lookUp, pattern, type Rule, table } from '../rules.js';
import { dotted } from './capitals.js';

/** These are known before a name, without their dot too. */
const TITLES = table(`
  Mr|MR=Mister, Mrs|MRS=Missus, Ms=Miz, Dr|DR=Doctor, Mt=Mount, Ft=Fort, Lt=Lieutenant, Sgt=Sergeant, Cpl=Corporal
  Cmdr=Commander, Capt=Captain, Prof=Professor, St=Saint, Supt=Superintendent, Insp=Inspector`);
/** Without the dot, these could be words or names. */
const DOTTED_TITLES = table(`
  Adm=Admiral, Col=Colonel, Gen=General, Gov=Governor, Hon=Honourable, Maj=Major, Rev=Reverend, Sen=Senator
  Rep=Representative, Pres=President, Det=Detective, Fr=Father`);

/** Also as they are at the start of a sentence. */
const eitherCase = (entries: string) =>
  new Map(
    [...table(entries)].flatMap(([key, value]) =>
      [key, key.charAt(0).toUpperCase() + key.slice(1)].map((form) => [form, value] as const),
    ),
  );

const BEFORE_NUMBER = eitherCase(`
  fig=figure, figs=figures, vol=volume, vols=volumes, ch|chap=chapter, eq=equation, pp=pages, pg=page, para=paragraph
  tel=telephone, apt=apartment, ste=suite, rm=room, ver=version, ep=episode`);
const DOTTED_BEFORE_NUMBER = eitherCase(`
  no=number, nos=numbers, p=page, sec=section, art=article, ca|c=circa, est=established, fl=floor, ref=reference, pt=part
  op=opus, min=minimum, max=maximum`);

const ANYWHERE = eitherCase(`
  e.g|eg=for example, i.e=that is, etc=et cetera, vs=versus, cf=compare, viz=namely, approx=approximately, et al=et al
  a.k.a|aka=A.K.A, dept=department, govt=government, mgmt=management, misc=miscellaneous, avg=average, qty=quantity
  amt=amount, acct=account, appt=appointment, attn=attention, bldg=building, asst=assistant, assn=association
  intl|int'l=international, natl|nat'l=national, mfg=manufacturing, incl=including, excl=excluding, yrs=years, pkg=package
  w/o=without, c/o=care of, b/c=because, y/o=year old, n/a=N.A, pls|plz=please, thx=thanks, btw=by the way, tl;dr=T.L.D.R
  ctrl=control, cmd=command, wt=weight, ht=height, chars=characters, txt=text, msg=message, pcm=per month, hq=H.Q, tbd=T.B.D, tbh=T.B.H, brb=B.R.B, omg=O.M.G, ppl=people, bday=birthday
  asap=A.S.A.P, fyi=F.Y.I, imo=I.M.O, idk=I.D.K, ok=okay, a.m=A.M, p.m=P.M`);
const NAMES = table(`
  Jr=Junior, Sr=Senior, Esq=Esquire, Inc=Incorporated, Ltd=Limited, Corp=Corporation, Bros=Brothers, Univ=University
  Blvd=Boulevard, Hwy=Highway, Ph.D|PhD=P.H.D, PhDs=P.H.Ds, BSc|B.Sc=B.S.C, MSc|M.Sc=M.S.C, N/A=N.A, OK=okay
  TL;DR=T.L.D.R, YoY=year over year, QoQ=quarter over quarter, MoM=month over month, pH=P.H, mRNA=M.R.N.A, IoT=I.O.T
  Saint Louis=Saint Lewis, C#=C sharp, F#=F sharp, .NET=dot net, SaaS=sass, WiFi=Wi-Fi, LaTeX=lay tek, PostgreSQL=postgress Q.L, xAI=X.A.I`);

export const SHORTENINGS: Rule[] = [
  [/^(\d{1,3})[.)] /g, '$1, '],
  [/(?<=\d(?:st|nd|rd|th) )[Ff]lr?\b/g, 'floor'],
  [/№/g, ' number '],
  [/\b[A-Z]{2,3}(?=&[A-Z])/g, ({ text }) => dotted(text)],
  [/#(?= ?\d)/g, ({ before }) => (/\b(?:number|apartment|apt\.?|suite|unit|room) $/i.test(before) ? '' : 'number ')],
  [/(?<=\d|\b[Pp]ress )#/g, ' pound'],
  [/\bNo(?= \d{1,3}\b)(?<=[a-z] No)/g, 'number'],
  [/(?<=\bon )Ch\.?(?= \d)/g, 'channel'],
  [
    /(?<=\d) ?p[/.]([maw])\b(?<=[$£€][\d,.]{1,12} ?p..)/g,
    (_, period) => ` per ${{ m: 'month', w: 'week' }[period] ?? 'year'}`,
  ],
  [/(?<=\d ?\/?)\bea\b/g, 'each'],
  lookUp(TITLES, { after: String.raw`\.? (?:[A-ZÀ-Þ\uE000-\uEFFF]|and Mrs|& Mrs|de |van |von )` }),
  lookUp(DOTTED_TITLES, { after: String.raw`\. [A-ZÀ-Þ]` }),
  lookUp(table('Dr=Doctor, Mr=Mister, Mrs=Missus')),
  [
    pattern`\<([A-Za-z]{1,4})(\.?) ?(?=#?\d|[IVX]{1,5}\>)(?<=[. ])`,
    ({ before }, word, dot) =>
      /[\d.] ?$/.test(before) && !/^[A-Z]/.test(word)
        ? undefined
        : (
            BEFORE_NUMBER.get(word) ?? (dot && !/^[CP]$/.test(word) ? DOTTED_BEFORE_NUMBER.get(word) : undefined)
          )?.concat(' '),
  ],
  [/(?<=[a-z]\.? )v\.?(?= (?:the )?[A-Z])/g, 'versus'],
  [/(?<=[A-Za-z&] )Co\b(?!-)/g, 'Company'],
  [/\bw\/(?!o\b) ?/g, 'with '],
  [/\b([Ee]sp|[Ee]st)\.(?= [a-z$£€])/g, (_, word) => (word.endsWith('p') ? 'especially' : 'estimated')],
  [/(?<=[a-z]{2})\((e?s)\)/g, '$1'],
  [/(?<=\b[A-Za-z]\.[A-Za-z])\.(?='s)/g, ''],
  lookUp(ANYWHERE),
  lookUp(NAMES),
];
