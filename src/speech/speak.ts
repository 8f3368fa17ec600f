import { urgencyOf } from '../admission/capacity.js';
import type { Ticket } from '../admission/ticket.js';
import { quote, ServiceError } from '../errors.js';
import { measurements } from '../measurements.js';
import { parseLanguageTag, requestedLanguage } from '../models/language-tag.js';
import type { Runtime } from '../runtime/runtime.js';
import { type Pronunciation, Script } from '../text/script.js';
import type { ChosenVoice } from '../voices/types.js';
import { narrate, type Narration, PHONEMES_PER_SECOND, TAIL_SECONDS } from './narration.js';
import { Playback } from './playback.js';
import type { SpokenWord } from './spoken-word.js';

export type { Pronunciation, SpokenWord };

export interface SpeechRequest {
  text: string;
  voice: string;
  model?: string;
  language?: string;
  speed?: number;
  /** Whether someone listens while the audio is made. */
  live?: boolean;
  pronunciations?: Pronunciation[];
  /** More text of the same turn follows, so the audio ends with its last sentence's own pause. */
  continues?: boolean;
  /** The listener, if they are still hearing an earlier part of the turn. */
  playback?: Playback;
}

/** Mono audio at SYNTHESIS_RATE, as it is made. */
export interface Speech extends AsyncIterable<Float32Array> {
  text: string;
  model: string;
  voice: string;
  /** Grows as audio is yielded: a sentence's words are here no later than its first audio. */
  words: SpokenWord[];
  /** The words that have come since the last call. */
  newWords(): SpokenWord[];
}

const MIN_SPEED = 0.5;
const MAX_SPEED = 2;
/** A stream competes only for what its listener will hear next, about two sentences, however long its text is. */
const LIVE_WINDOW_PHONEMES = 200;

function checkText(text: string, maxCharacters: number): void {
  if (text.trim() === '') throw new ServiceError('validation_error', 'The text is blank.');
  // A code point takes one or two UTF-16 units, so most texts need no counting.
  if (text.length > maxCharacters && (text.length > 2 * maxCharacters || Array.from(text).length > maxCharacters)) {
    throw new ServiceError('validation_error', `The text is longer than ${maxCharacters} characters.`);
  }
}

function checkSpeed(speed: number): void {
  if (speed >= MIN_SPEED && speed <= MAX_SPEED) return;
  throw new ServiceError('validation_error', `speed must be from ${MIN_SPEED} to ${MAX_SPEED}, but is ${speed}.`);
}

/** The voice's own, unless the caller names another. A region that is left out is the voice's, if it has one to give. */
function languageOf({ model, language: own }: ChosenVoice, given: string | undefined): string {
  const asked = parseLanguageTag(given);
  if (!asked) return own;
  const isOwn = asked.language === new Intl.Locale(own).language;
  if (model.family === 'piper') {
    if (isOwn) return own;
    throw new ServiceError('validation_error', `This voice speaks only ${own}, and not ${quote(asked.baseName)}.`);
  }
  requestedLanguage(model, given);
  return isOwn && !asked.region ? own : `${asked.language}-${asked.region ?? asked.maximize().region ?? ''}`;
}

/** Hands out the audio, and gives up on a reader who has had time to play it all and still asks for no more. */
async function* deliver(
  first: IteratorResult<Float32Array>,
  rest: AsyncIterator<Float32Array>,
  { ticket, playback }: Narration,
  stallSeconds: number,
): AsyncGenerator<Float32Array> {
  let stall: NodeJS.Timeout | undefined;
  const watch = () => {
    const patienceSeconds = stallSeconds - playback.drySeconds;
    if (patienceSeconds > 0) stall = setTimeout(watch, patienceSeconds * 1000).unref();
    else ticket.close();
  };
  try {
    for (let chunk = first; !chunk.done; chunk = await rest.next()) {
      playback.add(chunk.value);
      watch();
      yield chunk.value;
      clearTimeout(stall);
    }
  } finally {
    clearTimeout(stall);
  }
}

/**
 * Turns text into audio. It resolves once the first audio exists and funds are reserved, so that an adapter can still
 * answer any earlier failure in its envelope. The work stops when the ticket closes. Whoever sends the audio settles
 * the ticket's bill, since only they know how much of it arrived.
 */
export async function speak(runtime: Runtime, ticket: Ticket, request: SpeechRequest): Promise<Speech> {
  const startedAtMs = performance.now();
  const { text, speed = 1, continues = false, playback = new Playback() } = request;
  const { organisationId } = ticket.caller;
  const voice = await runtime.voices.choose({ voice: request.voice, model: request.model, organisationId });
  const { model } = voice;
  await ticket.bill.open(model);
  checkText(text, runtime.settings.maxTextCharacters);
  checkSpeed(speed);
  const language = languageOf(voice, request.language);
  const synthesizer = await voice.synthesizer();
  const script = new Script(text, {
    language,
    family: model.family,
    espeakVoice: voice.readsLetters ? null : voice.espeakVoice,
    symbols: synthesizer.symbols,
    maxPhonemes: synthesizer.maxPhonemes,
    pronunciations: request.pronunciations,
    phonemizer: runtime.phonemizer,
    signal: ticket.signal,
  });

  const phonemes = script.estimatedPhonemes / speed;
  const seconds = phonemes / PHONEMES_PER_SECOND;
  const workSeconds = synthesizer.estimateSeconds(request.live ? Math.min(phonemes, LIVE_WINDOW_PHONEMES) : phonemes);
  const urgency = request.live ? 'live' : urgencyOf(workSeconds, seconds);
  ticket.holdWork(urgency, workSeconds);

  const words: SpokenWord[] = [];
  const lines = script.lines();
  const narration = { lines, synthesizer, voice: voice.sound, speed, urgency, ticket, playback, continues, words };
  const audio = narrate(narration);
  const [first] = await Promise.all([audio.next(), ticket.bill.reserve(seconds + script.silentSeconds + TAIL_SECONDS)]);
  if (request.live && !playback.hasStarted) {
    measurements.emit('firstAudio', model.id, (performance.now() - startedAtMs) / 1000);
  }
  const chunks = deliver(first, audio, narration, runtime.settings.stallSeconds);
  let wordsTaken = 0;
  const newWords = () => words.slice(wordsTaken, (wordsTaken = words.length));
  return { text, model: model.id, voice: voice.id, words, newWords, [Symbol.asyncIterator]: () => chunks };
}
