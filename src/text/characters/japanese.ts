import { TokenizerBuilder } from 'lindera-wasm-nodejs-ipadic';
import { toCardinal } from 'n2words/ja-JP';
import { table } from '../rules.js';
import { kanaOfCount, kanaOfNumber, NUMBER } from './counting.js';
import { soundOfKana } from './kana.js';
import type { Reading } from './reading.js';

interface Token {
  surface: string;
  partOfSpeech: string;
  partOfSpeechSubcategory1?: string;
  partOfSpeechSubcategory2?: string;
  pronunciation?: string;
}

interface Word {
  start: number;
  end: number;
  kana: string;
  /** Set while the word is a bare number. */
  numerals?: string | undefined;
}

/** Everyday words that IPADIC lacks, or reads in a rarer way. */
const CORRECTIONS = table('日本=ニホン, 日本人=ニホンジン, 鬱=ウツ, 々=ー, 〆=シメ');

const builder = new TokenizerBuilder();
builder.setDictionary('embedded://ipadic');
const tokenizer = builder.build();

function numeralsOf({ surface, partOfSpeechSubcategory1: kind }: Token): string | undefined {
  if (/^\d+$/.test(surface)) return toCardinal(surface);
  return kind === '数' && NUMBER.test(surface) ? surface : undefined;
}

/** An ending is one word with its stem, and a doubled or long sound cannot stand at the edge of a word. */
function continues(last: Word, token: Token, kana: string): boolean {
  const isEnding = token.partOfSpeech === '助動詞' && !/^(?:です|でし|だ)/.test(token.surface);
  const isSuffix = ['接尾', '接続助詞'].includes(token.partOfSpeechSubcategory1 ?? '');
  return isEnding || isSuffix || /[ッっ]$/.test(last.kana) || /^[ッっーンん]/.test(kana);
}

export function readPhrase(phrase: string): Reading[] {
  const words: Word[] = [];
  let end = 0;
  for (const token of tokenizer.tokenize(phrase) as Token[]) {
    const { surface } = token;
    const start = phrase.indexOf(surface, end);
    const last = start === end ? words.at(-1) : undefined;
    end = start + surface.length;
    if (surface.trim() === '') continue;
    const numerals = numeralsOf(token);
    let kana = CORRECTIONS.get(surface) ?? token.pronunciation ?? surface;
    if (surface === 'う' && token.partOfSpeech === '助動詞') kana = 'ー';
    const isCounter = token.partOfSpeechSubcategory2 === '助数詞';
    const count = last?.numerals && kanaOfCount(last.numerals, surface, isCounter ? kana : undefined);

    if (last?.numerals && numerals) {
      last.numerals += numerals;
      Object.assign(last, { end, kana: kanaOfNumber(last.numerals) });
    } else if (last && count) {
      const isFirstOfMonth = phrase[last.start - 1] === '月' && last.numerals === '一' && surface === '日';
      Object.assign(last, { end, kana: isFirstOfMonth ? 'ツイタチ' : count, numerals: undefined });
    } else if (numerals) {
      words.push({ start, end, kana: kanaOfNumber(numerals), numerals });
    } else if (last && continues(last, token, kana) && soundOfKana(last.kana + kana)) {
      Object.assign(last, { end, kana: last.kana + kana, numerals: undefined });
    } else {
      words.push({ start, end, kana });
    }
  }
  return words.map(({ start, end, kana }) => ({ start, end, phonemes: soundOfKana(kana) }));
}
