import { lookUp, pattern, type Rule, table } from '../rules.js';
import { dotted } from './capitals.js';

/** These are known before a name, without their dot too. */
const TITLES = table(`
  Mr|MR=Mister, Mrs|MRS=Missus, Ms=Miz, Dr|DR=Doctor, Mt=Mount, Ft=Fort, Lt=Lieutenant, Sgt=Sergeant, Cpl=Corporal
  Cmdr=Commander, Capt=Captain, Prof=Professor, St=Saint, Supt=Superintendent, Insp=Inspector, Pvt=Private
  Mx=Mix, Messrs=Messers, Mme=Madame, Drs=Doctors, Atty=Attorney, Msgr=Monsignor`);
/** Without the dot, these could be words or names. */
const DOTTED_TITLES = table(`
  Adm=Admiral, Col=Colonel, Gen=General, Gov=Governor, Hon=Honourable, Maj=Major, Rev=Reverend, Sen=Senator
  Rep=Representative, Pres=President, Det=Detective, Fr=Father, Brig=Brigadier, Amb=Ambassador, Sec=Secretary, Sens=Senators
  Reps=Representatives, Assoc=Associate, Exec=Executive, Sr=Senior, Rt=Right`);

/** Also as they are at the start of a sentence. */
const eitherCase = (entries: string) =>
  new Map(
    [...table(entries)].flatMap(([key, value]) =>
      [key, key.charAt(0).toUpperCase() + key.slice(1)].map((form) => [form, value] as const),
    ),
  );

const BEFORE_NUMBER = eitherCase(`
  fig=figure, figs=figures, vol=volume, vols=volumes, ch|chap=chapter, eq=equation, pp=pages, pg=page, para=paragraph
  tel=telephone, apt=apartment, ste=suite, rm=room, ver=version, ep=episode, rte=route, ext=extension, flt=flight, wk=week, lvl=level`);
const DOTTED_BEFORE_NUMBER = eitherCase(`
  no=number, nos=numbers, p=page, sec=section, art=article, ca|c=circa, est=established, fl=floor, ref=reference, pt=part
  term=terminal, sched=schedule, op=opus, rev=revision, sect=section, mk=mark, pop=population, elev=elevation, rt=route, min=minimum, max=maximum`);

const ANYWHERE = eitherCase(`
  e.g|eg=for example, i.e=that is, etc=et cetera, vs=versus, cf=compare, viz=namely, approx=approximately, et al=et al
  a.k.a|aka=A.K.A, dept=department, govt=government, mgmt=management, misc=miscellaneous, avg=average, qty=quantity
  amt=amount, acct=account, appt=appointment, attn=attention, bldg=building, asst=assistant, assn=association
  intl|int'l=international, natl|nat'l=national, mfg=manufacturing, incl=including, excl=excluding, yrs=years, pkg=package
  w/o=without, c/o=care of, b/c=because, y/o=year old, n/a=N.A, pls|plz=please, thx=thanks, btw=by the way, tl;dr=T.L.D.R
  ctrl=control, cmd=command, wt=weight, ht=height, chars=characters, txt=text, msg=message, pcm=per month, hq=H.Q, tbd=T.B.D, tbh=T.B.H, brb=B.R.B, omg=O.M.G, ppl=people, bday=birthday
  sry=sorry, ci=C.I, pct=percent, rgds=regards, y/y=year over year, q/q=quarter over quarter, m/m=month over month, cyl=cylinder, hwy=highway
  mgr=manager, mtg=meeting, pmt=payment, rcvd|recd|rec'd=received, reqd|req'd=required, cont'd=continued, gov't=government
  addr=address, fwd=forward, tmrw|tmr=tomorrow, wknd=weekend, abt=about, lmk=let me know, nvm=never mind
  b4=before, gr8=great, l8r=later, w/e=weekend, w/in=within, s/he=she or he, y.o=year old, mtn=mountain, ctr=center
  mfr=manufacturer, qtr=quarter, yrly=yearly, wkly=weekly, hrly=hourly, svc=service, pkgs=packages, apts=apartments
  depts=departments, msgs=messages, lg=large, sm=small, xmas=Christmas, irl=I.R.L, imho=I.M.H.O
  afaik=A.F.A.I.K, iirc=I.I.R.C, eod=E.O.D, faq=F.A.Q, diy=D.I.Y, url=U.R.L, api=A.P.I, usb=U.S.B, ceo=C.E.O
  cust=customer, srs=seniors, sz=size, pctl|pctile=percentile, btwn=between, pgs=pages, accts=accounts, appts=appointments
  mtgs=meetings, pymt=payment, pmts=payments, shpg=shipping, dlvy=delivery, whse=warehouse, ofc=office, equip't=equipment
  engr=engineer, mktg=marketing, acctg=accounting, bldgs=buildings, bdrms=bedrooms, bsmt=basement, pkng|prkg=parking, utils=utilities
  frt=freight, qtrly=quarterly, mthly=monthly, wkday=weekday, wkdays=weekdays, wknds=weekends, tmw|2moro=tomorrow, yday=yesterday
  nite=night, tonite=tonight, thnx|tnx=thanks, rly=really, prolly=probably, ppd=prepaid, blk=black, wht=white, pkwy=parkway
  asap=A.S.A.P, fyi=F.Y.I, imo=I.M.O, idk=I.D.K, ok=okay, a.m=A.M, p.m=P.M`);
const NAMES = table(`
  Jr=Junior, Sr=Senior, Esq=Esquire, Inc=Incorporated, Ltd=Limited, Corp=Corporation, Bros=Brothers, Univ=University
  Blvd=Boulevard, Hwy=Highway, Ph.D|PhD=P.H.D, PhDs=P.H.Ds, BSc|B.Sc=B.S.C, MSc|M.Sc=M.S.C, N/A=N.A, OK=okay
  TL;DR=T.L.D.R, YoY=year over year, QoQ=quarter over quarter, MoM=month over month, pH=P.H, mRNA=M.R.N.A, IoT=I.O.T
  Saint Louis|Saint. Louis=Saint Lewis, IPv4=I.P.V four, IPv6=I.P.V six
  C#=C sharp, F#=F sharp, .NET=dot net, SaaS=sass, WiFi=Wi-Fi, LaTeX=lay tek, PostgreSQL=postgress Q.L, xAI=X.A.I
  OAuth=oh auth, NoSQL=no sequel, MySQL=my S.Q.L, SQLite=S.Q.L ite, nginx|Nginx|NGINX=engine X, PyPI=pie P.I, PCIe=P.C.I.E
  NVMe=N.V.M.E, eSIM=E sim, iOS=I.O.S, macOS=mac O.S, arXiv=archive, FW=forward, HbA1c=H.B.A one C
  NaCl=N.A.C.L, SARS-CoV=sars co vee, DoD=D.O.D, DDoS=dee doss, VoIP=voyp, PoC=P.O.C, ToS=T.O.S, PaaS=pass, iCloud=eye cloud`);
/** Without the dot, or at the end of a sentence, these are words of their own. */
const DOTTED = eitherCase(`
  esp=especially, est=estimated, orig=originally, reg=regular, feat=featuring, min=minimum, max=maximum, temp=temperature
  bal=balance, dir=director, assoc=associate, inst=institute, hosp=hospital, prev=previous, std=standard, med=medium
  adj=adjusted, disc=discount, avail=available, sta|stn=station, elem=elementary, inv=invoice, conf=conference
  recip=recipient, mech=mechanical, elec=electric, furn=furnished, exc=except, dep=departs, arr=arrives, opp=opposite`);

/** These are written without a dot. */
const CHAT = /^(?:ok|th?n?x|pl[sz]|sry|tmr?w?|txt|ctrl|cmd|rly|prolly|(?:to)?nite|yday)$/i;

/** Whether a word is known here as the short form of one other, so that a dot after it may be its own. */
export const isShortening = (word: string): boolean =>
  /^[a-z]+$/.test(ANYWHERE.get(word) ?? DOTTED.get(word) ?? '') && !CHAT.test(word);

export const SHORTENINGS: Rule[] = [
  [/^(\d{1,3})[.)] /g, '$1, '],
  [/(?<=\d(?:st|nd|rd|th) )[Ff]lr?\b/g, 'floor'],
  [/№/g, ' number '],
  [/\b[A-Z]{2,3}(?=&[A-Z])/g, ({ text }) => dotted(text)],
  [/#(?= ?\d)/g, ({ before }) => (/\b(?:number|apartment|apt\.?|suite|unit|room) $/i.test(before) ? '' : ' number ')],
  [/(?<=\d|\b[Pp]ress )#/g, ' pound'],
  [/\bNo(?= \d{1,3}\b)(?<=[a-z] No)/g, 'number'],
  [/(?<=\bon )Ch\.?(?= \d)/g, 'channel'],
  [
    /(?<=[\d%kK]) ?p[/.]([maw])\b(?<=(?:[$£€][\d,.]{1,12}[kK]?|%) ?p..)/g,
    (_, period) => ` per ${{ m: 'month', w: 'week' }[period] ?? 'year'}`,
  ],
  [/\bea\b(?<=\d ?[a-z]{0,3} ?\/?ea)/g, 'each'],
  lookUp(TITLES, { after: String.raw`\.? (?:[A-ZÀ-Þ\uE000-\uEFFF]|and Mrs|& Mrs|de |van |von )` }),
  lookUp(DOTTED_TITLES, { after: String.raw`\. [A-ZÀ-Þ]` }),
  lookUp(table('Dr=Doctor, Mr=Mister, Mrs=Missus')),
  [
    pattern`\<([A-Za-z]{1,4})(\.?) ?(?=[#(S]?\d|[IVX]{1,5}\>)(?<=[. ])`,
    ({ before }, word, dot) =>
      /[\d.] ?$/.test(before) && !/^[A-Z]/.test(word)
        ? undefined
        : (
            BEFORE_NUMBER.get(word) ?? (dot && !/^[CP]$/.test(word) ? DOTTED_BEFORE_NUMBER.get(word) : undefined)
          )?.concat(' '),
  ],
  [/(?<=[a-z]\.? )v\.?(?= (?:the )?[A-Z])/g, 'versus'],
  [/(?<=[A-Za-z&]\.? )Co\b(?!-)/g, 'Company'],
  [/\bw\/(?!(?:o|e|in)\b) ?/g, 'with '],
  [/(?<=[a-z]{2})\((e?s)\)/g, '$1'],
  [/(?<=\b[A-Za-z]\.[A-Za-z])\.(?='s)/g, ''],
  [/\b([Ii]n|[Ee]x)cl\b(?=\.?(?:[,;)]|$))/g, '$1cluded'],
  [/\bb\/[wt](?= \S+ (?:and|&) )/g, 'between'],
  [/(?<=\b(?:the|[Tt]urn|your) )(?:rt|lt|lft)\b(?!\.? ?\d)/g, ({ text }) => (text === 'rt' ? 'right' : 'left')],
  [/(?<=\d )pp\b(?=\.(?! ?$)|,? (?:long|total))/g, 'pages'],
  [
    /\b((?:[Pp]re-?)?K)-(?=\d\d?\b)/g,
    ({ before }, grade) => (/\b[Gg]rades? $/.test(before) ? `${grade} to ` : undefined),
  ],
  [/(?<=\d )adv\b/g, 'in advance'],
  [/(?<=^|[a-z,] )ur(?= [a-z])/g, 'your'],
  lookUp(ANYWHERE),
  lookUp(NAMES),
];

/** Those that need their dot or their neighbours to be known. */
export const RARER_SHORTENINGS: Rule[] = [
  [/\b([A-Za-z]{3,5})\.(?= [\w$£€])(?<![\d¼-¾] ?min\.)/g, (_, word) => DOTTED.get(word)],
  [/(?<=\b(?:of|with|no|prior|work) )exp\b\.?/g, 'experience'],
  [/(?<=[\d%BM] )est\.(?! ?\w)/g, 'estimated'],
  [/(?<=\d(?:st|nd|rd|th)? ?)%ile/g, ' percentile'],
  [/\b[Nn]o\.(?= (?:of\b|is [#\d]))/g, 'number'],
  [/(?<=[A-Za-z"] \(?)ft\.(?= [A-Z])/g, 'featuring'],
  [/^(?:RE|Re)(?=:)|(?<= )re(?=:)/g, 'regarding'],
  [/(?<=\d) ?yo\b/g, ({ after }) => (/^ [a-z]/.test(after) ? ' year old' : ' years old')],
  [/(?<=[a-z,] )bc(?= [A-Za-z])/g, 'because'],
  [/ ?\((?:TM|tm)\)|(?<=[a-z])\(R\)/g, ''],
  [/(?<=\d)-y-o\b/g, ' year old'],
  [/\b(?:No(?=: ?\w{0,4}\d)|Ph(?=[.:] ?[\d(+]))/g, ({ text }) => (text === 'No' ? 'number' : 'phone')],
];
