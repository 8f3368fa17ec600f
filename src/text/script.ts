import { cleanText } from './clean.js';
import { piecesOf } from './pieces.js';
import { pronounce, type PronounceOptions } from './pronounce.js';
import { sentencesOf } from './sentences.js';

export { UnspeakableTextError } from './clean.js';
export { Phonemizer, type Language } from './phonemizer.js';

export interface ReadOptions extends PronounceOptions {
  maxPhonemes: number;
}

export interface Line {
  phonemes: string;
  /** The silence to put after it when more follows, at normal speed. */
  pauseSeconds: number;
}

const PAUSE_SECONDS = { word: 0.06, clause: 0.18, sentence: 0.35, paragraph: 0.6 };

/** What a voice is to say for a text, a sentence at a time. Each is worked out only when it is asked for. */
export async function* readAloud(text: string, options: ReadOptions): AsyncGenerator<Line> {
  for (const sentence of sentencesOf(cleanText(text))) {
    const whole = await pronounce(sentence.text, options);
    if (whole === '') continue;
    for (const { phonemes, end } of piecesOf(whole, options.maxPhonemes)) {
      yield { phonemes, pauseSeconds: PAUSE_SECONDS[end === 'sentence' && sentence.endsParagraph ? 'paragraph' : end] };
    }
  }
}
