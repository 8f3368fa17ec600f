import { extentOf, gapsBetween, lengthOf, totalLength } from '../audio/spans.js';
import type { Clip } from './clip.js';
import { languageDetectorFor } from './language-detector.js';
import { isBrief, scriptOf } from './languages.js';
import { attempt, type Listener, whispersOf } from './listener.js';
import { hearWithWhisper, identifyLanguage, NOTHING, type Take } from './whisper.js';
import { fitToSpeech, notBeforeSpeech, surenessOf, textOf, withoutGuessedEnd, wordsOf } from './words.js';

/**
 * Parakeet writes something for any speech, but is seldom this sure of a language that it does not know. Where it
 * writes English, or what it was told to expect, it is more often only noise that lowers its sureness.
 */
const SURE = { usualLanguage: 0.8, otherLanguage: 0.9 };
/** What it makes of noise is less sure than this. */
const ABOVE_NOISE = 0.6;
/** Fewer may be made of a cough, and do not show their language. */
const ENOUGH_WORDS = 4;
/** Whisper is less sure than this of a word that only sounds like another language. */
const PLAIN_WORD = 0.5;
/** After a pause this long, a word's time needs the segmenter. */
const LONG_PAUSE_SECONDS = 1.5;

async function recognize({ runtime, model, job, terms }: Listener, clip: Clip, language?: string): Promise<Take> {
  const [recognizer, { detect }] = await Promise.all([runtime.recognizer(model), languageDetectorFor(model)]);
  const script = (language && scriptOf(language)) ?? '';
  const { tokens } = await recognizer.recognize(clip.samples, { ...job, script, terms });
  const words = notBeforeSpeech(withoutGuessedEnd(wordsOf(tokens), clip.seconds), clip.knownSpeech ?? []);
  const sureness = surenessOf(tokens);
  return { words, language: language ?? detect(textOf(words)), complete: true, sureness };
}

/** Asks the quickest Whisper for the language. The best one takes over unless Parakeet has written that language. */
async function askWhisper(listener: Listener, clip: Clip, first: Take): Promise<Take> {
  const { runtime, model, hint } = listener;
  const whispers = await whispersOf(runtime);
  const [quickest, best] = [whispers[0], whispers.at(-1)];
  if (!quickest || !best) return first;
  const unconfirmed = first.sureness >= ABOVE_NOISE ? first : NOTHING;
  const language = await identifyLanguage(listener, clip, quickest, {
    common: model.languages,
    written: first.language,
  });
  if (!language) return unconfirmed;

  const isShort = isBrief(totalLength(await clip.speech()));
  const couldBeRight = first.words.length > 0 && model.languages.includes(language);
  if (couldBeRight) {
    if (hint) return first;
    const { fits } = await languageDetectorFor(model);
    // A sentence that Parakeet is fairly sure of shows its language better than its sound does.
    if (!isShort && first.sureness >= SURE.usualLanguage && first.language) return first;
    if (fits(textOf(first.words), language)) return { ...first, language };
    if (!isShort && scriptOf(language) !== scriptOf(first.language ?? language))
      return recognize(listener, clip, language);
  }
  const second = await hearWithWhisper({ ...listener, expected: language }, clip, best);
  const isGuess = isShort && second.words.length > 0 && second.sureness < PLAIN_WORD;
  if (isGuess && couldBeRight && first.language === 'en') return first;
  return second.words.length > 0 ? second : unconfirmed;
}

/** The segmenter can miss one short word in noise. Words that Parakeet is fairly sure of stand if Whisper hears speech. */
async function confirm(listener: Listener, clip: Clip, first: Take): Promise<Take> {
  if (first.sureness < ABOVE_NOISE || first.words.length === 0) return NOTHING;
  const presumed = clip.withSpeech([extentOf(first.words)]);
  return (await attempt(listener, () => askWhisper(listener, presumed, { ...first, sureness: 0 }))) ?? NOTHING;
}

async function timedAfterPauses(clip: Clip, take: Take): Promise<Take> {
  const pauses = gapsBetween(take.words, clip.seconds).filter(({ end }) => end < clip.seconds);
  if (!pauses.some((pause) => lengthOf(pause) >= LONG_PAUSE_SECONDS)) return take;
  return { ...take, words: notBeforeSpeech(take.words, await clip.speech()) };
}

/** Clear speech in one of Parakeet's languages costs one pass. Only doubt brings in the segmenter and Whisper. */
export async function hearWithParakeet(listener: Listener, clip: Clip): Promise<Take> {
  const { hint, expected, quick } = listener;
  const first = await recognize(listener, clip, hint?.language);
  const isUsual = first.language === (hint?.language ?? expected ?? 'en');
  const isSure = first.sureness >= (isUsual ? SURE.usualLanguage : SURE.otherLanguage);
  const isEnough = isUsual ? first.words.length >= ENOUGH_WORDS : !isBrief(totalLength(first.words));
  if (quick === true) return first;
  if (isSure && isEnough) return timedAfterPauses(clip, first);

  const speech = await clip.speech();
  if (speech.length === 0) return confirm(listener, clip, first);
  const spoken = { ...first, words: fitToSpeech(first.words, speech) };
  // Too little speech could not overrule a hint.
  const isSettled = isSure ? isUsual : hint !== undefined && isBrief(totalLength(speech)) && spoken.words.length > 0;
  return (isSettled ? undefined : await attempt(listener, () => askWhisper(listener, clip, spoken))) ?? spoken;
}
