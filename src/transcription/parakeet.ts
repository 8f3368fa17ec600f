import type { Clip } from './clip.js';
import { languageDetectorFor } from './language-detector.js';
import { isBrief, scriptOf } from './languages.js';
import { attempt, type Listener, whispersOf } from './listener.js';
import { totalLength } from './spans.js';
import { hearWithWhisper, NOTHING, type Take } from './whisper.js';
import { fitToSpeech, meanOf, textOf, wordsOf } from './words.js';

interface ScoredTake extends Take {
  /** The mean probability of its tokens. */
  sureness: number;
}

/**
 * Parakeet writes something for any speech, but is seldom this sure of a language that it does not know. Where it
 * writes English, or what it was told to expect, it is more often only noise that lowers its sureness.
 */
const SURE = { usualLanguage: 0.7, otherLanguage: 0.85 };
/** Fewer may be made of a cough, and do not show their language. */
const ENOUGH_WORDS = 4;

async function recognize({ runtime, model, job, terms }: Listener, clip: Clip, language?: string): Promise<ScoredTake> {
  const [recognizer, detect] = await Promise.all([runtime.recognizer(model), languageDetectorFor(model)]);
  const script = (language && scriptOf(language)) ?? '';
  const { tokens } = await recognizer.recognize(clip.samples, { ...job, script, terms });
  const words = wordsOf(tokens);
  const sureness = meanOf(tokens.map(({ probability }) => probability));
  return { words, language: language ?? detect(textOf(words)), complete: true, sureness };
}

/** Asks the quickest Whisper for the language. The best one takes over if that is not one that Parakeet has heard. */
async function askWhisper(listener: Listener, clip: Clip, first: Take): Promise<Take> {
  const { runtime, model, hint } = listener;
  const whispers = await whispersOf(runtime);
  const [quickest, best] = [whispers[0], whispers.at(-1)];
  if (!quickest || !best) return first;

  // Parakeet cannot be told a language, so a few words that it put into the wrong one need Whisper as well.
  const isShort = isBrief(totalLength(await clip.speech()));
  const isKept = (language: string) => !isShort || hint !== undefined || language === first.language;
  const kept = first.words.length > 0 ? model.languages.filter(isKept) : [];
  const verdict = await hearWithWhisper(listener, clip, quickest, quickest === best ? kept : quickest.languages);
  const { language } = verdict;
  if (language === undefined) return first;
  if (!kept.includes(language)) {
    return quickest === best ? verdict : hearWithWhisper({ ...listener, expected: language }, clip, best);
  }
  const isRightScript = hint !== undefined || scriptOf(language) === scriptOf(first.language ?? language);
  return isRightScript ? { ...first, language: first.language ?? language } : recognize(listener, clip, language);
}

/** Clear speech in one of Parakeet's languages costs one pass. Only doubt brings in the segmenter and Whisper. */
export async function hearWithParakeet(listener: Listener, clip: Clip): Promise<Take> {
  const { hint, expected, quick } = listener;
  const first = await recognize(listener, clip, hint?.language);
  const isUsual = first.language === (hint?.language ?? expected ?? 'en');
  const isSure = first.sureness >= (isUsual ? SURE.usualLanguage : SURE.otherLanguage);
  if (quick === true || (isSure && first.words.length >= ENOUGH_WORDS)) return first;

  const speech = await clip.speech();
  if (speech.length === 0) return NOTHING;
  const spoken = { ...first, words: fitToSpeech(first.words, speech) };
  // Too little speech could not overrule a hint.
  const isSettled = isSure ? isUsual : hint !== undefined && isBrief(totalLength(speech)) && spoken.words.length > 0;
  return (isSettled ? undefined : await attempt(listener, () => askWhisper(listener, clip, spoken))) ?? spoken;
}
