import { middlePause } from '../audio/chunks.js';
import { framePowers } from '../audio/pcm.js';
import { extentOf, gapsBetween, lengthOf, shifted, type Span, totalLength, within } from '../audio/spans.js';
import type { JobOptions } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import type { Manifest } from '../models/manifest.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Clip } from './clip.js';
import { agreesWith, mainLanguage } from './languages.js';
import { clipOf, isWhisper, type Listener, whispersOf, wishesOf } from './listener.js';
import { hearWithParakeet } from './parakeet.js';
import { inOneScript } from './scripts.js';
import { stitch } from './seams.js';
import type { Hints, Passage, Word } from './types.js';
import { hearWithWhisper, type Take } from './whisper.js';
import { confidenceOf, repeatsItself, spacedApart, textOf, wordsIn } from './words.js';

/** This much speech without a word means that the model lost its place. */
const HOLE_SECONDS = 1.5;
/** A `phrase` is enough if it stands alone, or the model has slipped already. Less than `halved` is not halved. */
const USUAL_SECONDS = { phrase: HOLE_SECONDS, halved: 4 };
const WARY_SECONDS = { phrase: 0.8, halved: 2.5 };
/** Enough to single out a phrase. Laughter and crosstalk have no words however often they are halved. */
const MOST_HALVINGS = 4;
/** The share of a clip that either half has at least. */
const SHORTEST_HALF = 0.15;
/** Words less sure than this, on the whole, are not worth recovering: they are made of laughter or babble. */
const WORTH_RECOVERING = 0.5;

export const shiftedPassages = (passages: Passage[], seconds: number): Passage[] =>
  passages.map((passage) => ({ ...passage, words: passage.words.map((word) => shifted(word, seconds)) }));

/** The model for work that the named one cannot do. */
export async function standIn({ runtime, model, hint, translate }: Omit<Listener, 'job'>): Promise<Manifest> {
  const suits = ({ languages, translates }: Manifest) =>
    translate ? translates : !hint || languages.includes(hint.language);
  if (suits(model)) return model;
  const whispers = await whispersOf(runtime);
  const best = whispers.findLast(suits) ?? (translate ? undefined : whispers.at(-1));
  if (best) return best;
  const needed = runtime.catalogue.models.find((other) => isWhisper(other) && suits(other))?.id ?? 'a Whisper model';
  throw new ServiceError('service_unavailable', `This request needs ${needed}, which is not installed.`);
}

/** The first stretch of speech for which there are no words. */
async function findHole(clip: Clip, words: Word[], phrase: number, hasSlipped: boolean): Promise<Span | undefined> {
  const gaps = gapsBetween(words, clip.seconds).filter((gap) => lengthOf(gap) >= phrase);
  if (gaps.length === 0) return undefined;
  const speech = await clip.speech();
  const isHole = (gap: Span) =>
    totalLength(within(speech, gap)) >= (hasSlipped ? phrase : HOLE_SECONDS) ||
    speech.some((span) => gap.start <= span.start && span.end <= gap.end && lengthOf(span) >= phrase);
  const gap = gaps.find(isHole);
  return gap && extentOf(within(speech, gap));
}

/** In a long pause near the middle, or else where the words broke off, or else in a pause too short for the segmenter. */
async function chooseCut(clip: Clip, hole: Span | undefined): Promise<number> {
  const speech = await clip.speech();
  const spoken = extentOf(speech);
  const centrality = (time: number) => Math.min(time - spoken.start, spoken.end - time) / lengthOf(spoken);
  const [pause] = gapsBetween(speech, clip.seconds)
    .map((gap) => ({ time: (gap.start + gap.end) / 2, seconds: lengthOf(gap) }))
    .filter(({ time }) => centrality(time) >= SHORTEST_HALF)
    .sort((a, b) => (b.seconds + 0.1) * centrality(b.time) - (a.seconds + 0.1) * centrality(a.time));
  const edge = hole && [hole.start, hole.end].find((time) => centrality(time) >= SHORTEST_HALF);
  return pause?.time ?? edge ?? spoken.start + middlePause(framePowers(clip.slice(spoken).samples));
}

/** Where a model loops, loses count, stops early or passes over speech, each half of the clip is heard by itself. */
async function recover(listener: Listener, clip: Clip, take: Take, halvings: number): Promise<Passage[]> {
  const mayBeMiscounted = take.dropsPhrases && repeatsItself(take.words);
  const least = take.dropsPhrases ? WARY_SECONDS : USUAL_SECONDS;
  if (listener.quick === true || halvings === MOST_HALVINGS || clip.seconds < least.halved) return [take];
  // A translation's words do not keep time with the speech.
  const hole = listener.translate ? undefined : await findHole(clip, take.words, least.phrase, halvings > 0);
  if (take.complete && !mayBeMiscounted && !hole) return [take];

  const cut = await chooseCut(clip, hole);
  const halves = [
    { start: 0, end: cut },
    { start: cut, end: clip.seconds },
  ];
  const informed = { ...listener, expected: listener.expected ?? take.language };
  const hearPart = async (part: Span, depth: number) =>
    shiftedPassages(await hearClip(informed, clip.slice(part), depth), part.start);
  const heard = await Promise.all(halves.map((half) => hearPart(half, halvings + 1)));
  const again = await stitch(heard, clip.seconds, (seam) => hearPart(seam, MOST_HALVINGS));
  const worthOf = (words: Word[]) => words.length * (confidenceOf(words) - WORTH_RECOVERING);
  return !take.complete || worthOf(wordsIn(again)) > worthOf(take.words) ? again : [take];
}

/** The words in a clip of up to 30 s. */
export async function hearClip(listener: Listener, clip: Clip, halvings = 0): Promise<Passage[]> {
  const model = await standIn(listener);
  const take = await (isWhisper(model) ? hearWithWhisper(listener, clip, model) : hearWithParakeet(listener, clip));
  return recover(listener, clip, take, halvings);
}

/** Passages as they are handed out. */
export const polish = ({ translate }: Listener, passages: Passage[], tag: string | undefined): Promise<Passage[]> =>
  Promise.all(
    spacedApart(passages).map((passage) => inOneScript(translate ? { ...passage, language: 'en' } : passage, tag)),
  );

/** A hint is repeated as it was given, unless the speech was plainly in another language. */
export function languageOf({ hint, translate }: Listener, passages: Passage[]): string {
  const heard = mainLanguage(passages);
  if (translate) return 'en';
  return hint && (!heard || agreesWith(hint, heard)) ? hint.tag : (heard ?? 'und');
}

export interface HearingRequest extends Hints {
  model: Manifest;
  job: JobOptions;
  /** The language of the speech before this. It weighs less than a hint, and restricts nothing. */
  expected?: string | undefined;
  /** For a result that will be replaced: one pass of one model. */
  quick?: boolean;
}

/** Turns up to 30 s of audio into text. The caller answers for admission and the bill. */
export async function hear(runtime: Runtime, samples: Float32Array, request: HearingRequest) {
  const { model, job, expected, quick = false } = request;
  const listener = { runtime, model, job, expected, quick, ...wishesOf(runtime, model, request) };
  const passages = await polish(listener, await hearClip(listener, clipOf(listener, samples)), listener.hint?.tag);
  const words = wordsIn(passages);
  return { words, text: textOf(words), language: languageOf(listener, passages), confidence: confidenceOf(words) };
}
