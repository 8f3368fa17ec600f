import { table } from '../rules.js';
import { toKokoroSymbols } from './kokoro.js';
import { fitTo } from './nearest.js';

/** What reading needs to know of a voice. */
export interface Speaker {
  /** A BCP 47 tag. */
  language: string;
  /** Of its model. Kokoro's by default. */
  family?: string;
  /** The espeak-ng voice that it was trained with, if the language does not settle that. Null if it reads letters. */
  espeakVoice?: string | null | undefined;
  /** What a Piper voice knows, which differs from voice to voice. */
  symbols?: ReadonlySet<string>;
}

/** How sounds and punctuation are written for one voice. */
export interface Accent {
  espeakVoice: string | null;
  /** Set where a dictionary reads the characters, and espeak-ng only the Latin words among them. */
  characters?: 'zh' | 'ja';
  symbolsOf(ipa: string): string;
  markOf(mark: string): string;
}

/** Received Pronunciation has the long vowel in "bath" and "answer", as Kokoro's British voices do. */
const KOKORO_VOICES = table('en|zh|ja=en-us, en-GB|en-IE|en-AU|en-NZ|en-IN|en-ZA=en-gb-x-rp, es|es-ES=es, pt=pt-br');
/** Piper learned only the marks that end a clause. */
const PIPER_MARKS = new Map(Object.entries({ '—': ',', '…': ',', '(': ',', ')': ',', '“': '', '”': '' }));

function kokoroAccent(tag: string): Accent {
  const { language, region } = new Intl.Locale(tag);
  const regional = language === 'es' && region ? 'es-419' : undefined;
  const espeakVoice =
    KOKORO_VOICES.get(`${language}-${region ?? ''}`) ?? regional ?? KOKORO_VOICES.get(language) ?? language;
  return {
    espeakVoice,
    ...((language === 'zh' || language === 'ja') && { characters: language }),
    symbolsOf: (ipa) => toKokoroSymbols(ipa, espeakVoice),
    markOf: (mark) => mark,
  };
}

function piperAccent(espeakVoice: string | null, symbols: ReadonlySet<string>): Accent {
  return {
    // Since 1.51, "cmn" reads the pinyin of its own dictionary as English.
    espeakVoice: espeakVoice === 'cmn' ? 'cmn-latn-pinyin' : espeakVoice,
    // Piper's own marks for the start, the end and the gaps are the engine's to add.
    symbolsOf: (ipa) => fitTo(symbols, ipa.replace(/[\^_$]/g, '').normalize('NFD')),
    markOf: (mark) => fitTo(symbols, PIPER_MARKS.get(mark) ?? mark),
  };
}

export function accentOf({ language, family, espeakVoice = language, symbols = new Set() }: Speaker): Accent {
  return family === 'piper' ? piperAccent(espeakVoice, symbols) : kokoroAccent(language);
}
