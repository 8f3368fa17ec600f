import { extentOf, shifted, totalLength } from '../audio/spans.js';
import type { Guidance } from '../engine/types.js';
import type { Manifest } from '../models/manifest.js';
import type { Clip } from './clip.js';
import { oddsOf, type Suspects } from './languages.js';
import type { Listener } from './listener.js';
import type { Passage } from './types.js';
import { fitToSpeech, surenessOf, wordsOf } from './words.js';

/** One try at a clip. */
export interface Take extends Passage {
  /** False when the model was stopped before the end. */
  complete: boolean;
  /** Whether the model may leave out a whole phrase, such as a faint or a repeated one. */
  dropsPhrases?: boolean;
  /** The mean probability of its tokens. */
  sureness: number;
}

export const NOTHING: Take = { words: [], language: undefined, complete: true, sureness: 0 };

/** Kept on either side of the speech, whose soft edges the segmenter may miss. */
const MARGIN_SECONDS = 0.5;

/** Text that is less sure than this is a guess at what a sound might be, such as "Music". */
const LEAST_SURENESS = 0.25;
/** So is this, where the model itself doubts that there is speech. */
const SPEECHLESS = { silence: 0.6, sureness: 0.5 };

/** Enough speech to tell its language by. */
const IDENTIFYING_SECONDS = 10;

/** Whisper makes up words for silence and music, so it hears only from the first speech to the last. */
async function listen(listener: Listener, clip: Clip, model: Manifest, guidance: Guidance, suspects?: Suspects) {
  const { runtime, job, hint, expected } = listener;
  const speech = await clip.speech();
  if (speech.length === 0) return undefined;
  const spoken = extentOf(speech);
  const start = Math.max(spoken.start - MARGIN_SECONDS, 0);
  const end = Math.min(
    spoken.end + MARGIN_SECONDS,
    clip.seconds,
    guidance.languageOnly ? start + IDENTIFYING_SECONDS : Infinity,
  );
  const languageOdds = oddsOf({ hinted: hint?.language, expected, speechSeconds: totalLength(speech), ...suspects });
  const recognizer = await runtime.recognizer(model);
  const hearing = await recognizer.recognize(clip.slice({ start, end }).samples, { ...job, ...guidance, languageOdds });
  const isSpeechless = hearing.silence > SPEECHLESS.silence && surenessOf(hearing.tokens) < SPEECHLESS.sureness;
  return hearing.language === '' || isSpeechless ? undefined : { ...hearing, start };
}

/** Costs a fraction of a transcript. Gives nothing if it hears no speech. */
export async function identifyLanguage(
  listener: Listener,
  clip: Clip,
  model: Manifest,
  suspects: Suspects,
): Promise<string | undefined> {
  return (await listen(listener, clip, model, { languageOnly: true }, suspects))?.language;
}

export async function hearWithWhisper(listener: Listener, clip: Clip, model: Manifest): Promise<Take> {
  const { prompt, terms, translate = false } = listener;
  const hearing = await listen(listener, clip, model, {
    translate,
    prompt: terms.length > 0 ? `${prompt} ${terms.join(', ')}.`.trim() : prompt,
  });
  if (!hearing || surenessOf(hearing.tokens) < LEAST_SURENESS) return NOTHING;
  const { tokens, language, complete, start } = hearing;
  const words = wordsOf(tokens).map((word) => shifted(word, start));
  const spoken = fitToSpeech(words, await clip.speech());
  return { words: spoken, language, complete, dropsPhrases: true, sureness: surenessOf(tokens) };
}
