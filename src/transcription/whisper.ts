import type { Manifest } from '../models/manifest.js';
import type { Clip } from './clip.js';
import { oddsOf } from './languages.js';
import type { Listener } from './listener.js';
import { extentOf, shifted, totalLength } from './spans.js';
import type { Passage } from './types.js';
import { fitToSpeech, wordsOf } from './words.js';

/** One try at a clip. */
export interface Take extends Passage {
  /** False when the model was stopped before the end. */
  complete: boolean;
}

export const NOTHING: Take = { words: [], language: undefined, complete: true };

/** Kept on either side of the speech, whose soft edges the segmenter may miss. */
const MARGIN_SECONDS = 0.5;

/** For one of the `skippedLanguages`, it gives the language and no words. */
export async function hearWithWhisper(
  listener: Listener,
  clip: Clip,
  model: Manifest,
  skippedLanguages: string[] = [],
): Promise<Take> {
  const { runtime, job, hint, expected, prompt, terms, translate = false } = listener;
  // Whisper makes up words for silence and music, so it hears neither.
  const speech = await clip.speech();
  if (speech.length === 0) return NOTHING;
  const spoken = extentOf(speech);
  const start = Math.max(spoken.start - MARGIN_SECONDS, 0);
  const { samples } = clip.slice({ start, end: Math.min(spoken.end + MARGIN_SECONDS, clip.seconds) });

  const recognizer = await runtime.recognizer(model);
  const { tokens, language, complete } = await recognizer.recognize(samples, {
    ...job,
    languageOdds: oddsOf({ hinted: hint?.language, expected, speechSeconds: totalLength(speech) }),
    skippedLanguages,
    translate,
    prompt: terms.length > 0 ? `${prompt} ${terms.join(', ')}.`.trim() : prompt,
  });
  const words = wordsOf(tokens).map((word) => shifted(word, start));
  return { words: fitToSpeech(words, speech), language: language || undefined, complete };
}
