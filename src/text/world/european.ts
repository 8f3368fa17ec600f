import * as german from 'n2words/de-DE';
import * as spanish from 'n2words/es-ES';
import * as french from 'n2words/fr-FR';
import * as italian from 'n2words/it-IT';
import * as portuguese from 'n2words/pt-PT';
import { SMALL_NUMERAL, valueOf } from '../roman-numerals.js';
import { pattern, type Place, type Rule, table, wordSet } from '../rules.js';
import type { Customs } from './types.js';

const WHOLE = String.raw`(?<![\d.,])`;
const ORDINAL = String.raw`${WHOLE}([1-9]\d{0,2})`;
const feminine = (words: string) => words.replace(/o\b/g, 'a');

/** A number that ends in one agrees with the noun after it, whose gender is guessed from its ending. */
function agreeing(nouns: string, say: (number: string, noun: string) => string | undefined): Rule {
  return [pattern`${WHOLE}(\d{1,9})(?= (${nouns})\>)`, (_, number, noun) => say(number, noun)];
}

/** Things that are numbered, where a ruler would take an ordinal. */
const LABELS = wordSet(`
  Fase Phase Parte Partie Teil Band Tomo Tome Kapitel Clase Classe Klasse Tipo Type Typ Nivel Nível Niveau Livello Stufe
  Anexo Annexe Allegato Anhang Anlage Artikel Siglo`);

/** A Roman numeral after a name, as in "Felipe VI". A lone letter before another name is an initial or an article. */
function afterName(say: (number: string, isWoman: boolean, place: Place) => string): Rule {
  return [
    pattern`\<(?=[IVX])(?<=\<([A-ZÀ-Þ][a-zà-ÿ]{2,20}) )(?!X\>|.\.? [A-ZÀ-Þ])${SMALL_NUMERAL}\>(?![-'])`,
    (place, name) =>
      LABELS.has(name) ? valueOf(place.text) : say(valueOf(place.text), /(?:a|bel|beth|ine)$/.test(name), place),
  ];
}

/** Spanish and Portuguese have ordinals there only up to ten. */
const iberianNumeral = (toOrdinal: (number: string) => string) =>
  afterName((number, isWoman) => (Number(number) > 10 ? number : (isWoman ? feminine : String)(toOrdinal(number))));

/** In French and German, espeak-ng would add the word "Roman". */
const OTHER_NUMERALS: Rule = [pattern`\<(?=[IVX]{2})${SMALL_NUMERAL}\>`, ({ text }) => valueOf(text)];

export const SPANISH: Customs = {
  titles: table(
    'Sr=señor, Sra=señora, Srta=señorita, Dr=doctor, Dra=doctora, Dña=doña, Prof=profesor, Lic=licenciado, Ing=ingeniero, Av|Avda=avenida, Sta=santa',
  ),
  abbreviations: table(
    'Ud=usted, Uds=ustedes, etc=etcétera, pág=página, núm|nº|n.º=número, aprox=aproximadamente, tel=teléfono, p. ej=por ejemplo, EE. UU|EE.UU=Estados Unidos',
  ),
  clock: ['$1', '$1 y $2'],
  cents: 'con',
  of: 'de',
  minus: 'menos',
  to: 'a',
  first: [
    iberianNumeral(spanish.toOrdinal),
    [pattern`(?=[IVX])(?<=\<siglos? )${SMALL_NUMERAL}\>`, ({ text }) => valueOf(text)],
  ],
  last: [
    [
      pattern`${ORDINAL}\.?(º|ª|er\>)`,
      (_, number, ending) =>
        ending === 'ª'
          ? feminine(spanish.toOrdinal(number))
          : spanish.toOrdinal(number).replace(/o$/, ending === 'er' ? '' : 'o'),
    ],
    agreeing(
      '(?!(?:de|del|a|al|y|o|en|con|por|para|es|que|la|el|los|las|se|menos|más)\\>)[a-zñáéíóú]{3,}',
      (number, noun) => {
        const isFeminine =
          /(?:as?|ión|iones|dad|dades|vez|veces|noches?)$/.test(noun) &&
          !/^(?:días?|mapas?|\w+[ae]mas?|idiomas?|mill)/.test(noun);
        if (!/(?<!1)1$|[2-9]\d\d$/.test(number)) return undefined;
        const words = spanish.toCardinal(number);
        return isFeminine
          ? words.replace(/uno$/, 'una').replace(/ientos\b(?!.* mill)/g, 'ientas')
          : words.replace(/iuno$/, 'iún').replace(/uno$/, 'un');
      },
    ),
  ],
};

export const FRENCH: Customs = {
  titles: table(
    'M=monsieur, MM=messieurs, Mme=madame, Mlle=mademoiselle, Dr=docteur, Pr=professeur, St=saint, Ste=sainte',
  ),
  abbreviations: table(
    "etc=et cetera, av=avenue, bd=boulevard, env=environ, tél=téléphone, p. ex=par exemple, c.-à-d=c'est-à-dire",
  ),
  clock: ['$1 heures', '$1 heures $2'],
  cents: '',
  of: 'de',
  minus: 'moins',
  to: 'à',
  first: [
    [/\b[Nn][°º] ?(?=\d)/g, 'numéro '],
    [pattern`\<(?!Ver|Ire)(${SMALL_NUMERAL})(?=(?:er|ère|e|ème)\>)`, ({ text }) => valueOf(text)],
    afterName((number) => (number === '1' ? 'premier' : number)),
    OTHER_NUMERALS,
    [pattern`${WHOLE}(\d\d?) ?h ?([0-5]\d)\>`, '$1:$2'],
  ],
  last: [
    [
      pattern`${ORDINAL}(er|re|ère|e|ème|eme)s?\>`,
      (_, number, ending) => (number === '1' && ending.endsWith('re') ? 'première' : french.toOrdinal(number)),
    ],
    [pattern`${WHOLE}1(?= (?:janv|févr|mars|avril|mai\>|juin|juil|août|sept|octo|nove|déce))`, 'premier'],
    agreeing('(?:heure|minute|seconde|semaine|personne|année|page|livre|tonne)s?|fois', (number) =>
      /(?<![179])1$/.test(number) ? `${french.toCardinal(number)}e` : undefined,
    ),
    [/\bde (?=euros)/g, "d'"],
  ],
};

export const ITALIAN: Customs = {
  titles: table(
    'Sig|sig=signor, Sig.ra|sig.ra=signora, Dott|dott|Dr=dottor, Dott.ssa|dott.ssa=dottoressa, Prof|prof=professor, Avv|avv=avvocato, Ing|ing=ingegner',
  ),
  abbreviations: table('ecc=eccetera, pag=pagina, tel=telefono, ad es=ad esempio'),
  clock: ['$1', '$1 e $2'],
  cents: 'e',
  of: 'di',
  minus: 'meno',
  to: 'a',
  first: [
    afterName((number, isWoman) => (isWoman ? feminine : String)(italian.toOrdinal(number))),
    [
      pattern`${ORDINAL}(º|ª|°(?= [a-z]{3}))`,
      (_, number, ending) => (ending === 'ª' ? feminine : String)(italian.toOrdinal(number)),
    ],
  ],
  last: [
    [
      pattern`${WHOLE}1(?= (?:genn|febb|marzo|aprile|maggio|giugno|luglio|agosto|sett?embre|ottobre|novembre|dicembre))`,
      'primo',
    ],
    agreeing('[a-zàèéìòù]{3,}(?<!per|con|del)', (number, noun) =>
      number === '1' ? (/(?:a|zione)$/.test(noun) ? 'una' : 'un') : undefined,
    ),
  ],
};

export const PORTUGUESE: Customs = {
  titles: table(
    'Sr=senhor, Sra=senhora, Dr=doutor, Dra=doutora, Prof=professor, Profa=professora, Av=avenida, Sta=santa',
  ),
  abbreviations: table(
    'etc=etcétera, pág=página, nº|n.º=número, aprox=aproximadamente, tel=telefone, p. ex=por exemplo',
  ),
  clock: ['$1 horas', '$1 e $2'],
  cents: 'e',
  of: 'de',
  minus: 'menos',
  to: 'a',
  first: [[pattern`${WHOLE}(\d\d?)h([0-5]\d)(?:min)?\>`, '$1:$2'], iberianNumeral(portuguese.toOrdinal)],
  last: [
    [
      pattern`${ORDINAL}\.?([ºª])`,
      (_, number, ending) => (ending === 'ª' ? feminine : String)(portuguese.toOrdinal(number)),
    ],
    agreeing(
      '(?!(?:dia|para|mapa|\\w+[ae]ma)s?\\>)[a-zçãáéêíóõú]{2,}(?:as?|ção|ções|dades?)|vez|vezes|noites?',
      (number) =>
        /^(?:[2-9]?[12]|[2-9]00)$/.test(number)
          ? portuguese
              .toCardinal(number)
              .replace(/um$/, 'uma')
              .replace(/dois$/, 'duas')
              .replace(/entos$/, 'entas')
          : undefined,
    ),
  ],
};

export const GERMAN: Customs = {
  titles: table('Dr=Doktor, Prof=Professor, Hr=Herr, Fr=Frau, St=Sankt'),
  abbreviations: table(`
    z.B|z. B=zum Beispiel, d.h|d. h=das heißt, u.a|u. a=unter anderem, usw=und so weiter, bzw=beziehungsweise, ca=circa
    etc=et cetera, ggf=gegebenenfalls, evtl=eventuell, inkl=inklusive, vgl=vergleiche, Nr=Nummer, Str=Straße, Tel=Telefon
    Mio=Millionen, Mrd=Milliarden, Abs=Absatz`),
  clock: ['$1 Uhr', '$1 Uhr $2'],
  cents: '',
  to: 'bis',
  first: [
    [/(?<=\d)[.:](\d\d) Uhr\b/g, ':$1'],
    afterName((number, isWoman, { after }) =>
      after.startsWith('.') ? `${isWoman ? 'die' : 'der'} ${german.toOrdinal(number)}` : number,
    ),
    OTHER_NUMERALS,
  ],
  last: [
    [
      pattern`${ORDINAL}\.(?= \S)`,
      ({ before }, number) =>
        german.toOrdinal(number) +
        (/\b(?:der|die|das) $/i.test(before) ? '' : /(?:m|n|des|zur|bis|ab|er) $/i.test(before) ? 'n' : 'r'),
    ],
    [
      pattern`${WHOLE}(1[1-9])(\d\d)(?![\d.,]\d|\d| [A-ZÄÖÜ])`,
      (_, century, year) => `${german.toCardinal(century)}hundert${year === '00' ? '' : ` ${german.toCardinal(year)}`}`,
    ],
    agreeing('[A-ZÄÖÜ][a-zäöüß]+', (number, noun) =>
      number === '1' ? (/(?:e|ion|ung|eit)$/.test(noun) ? 'eine' : 'ein') : undefined,
    ),
  ],
};
