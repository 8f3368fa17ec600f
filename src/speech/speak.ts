import { urgencyOf } from '../admission/capacity.js';
import type { Ticket } from '../admission/ticket.js';
import { SYNTHESIS_RATE, type Synthesizer, type Urgency, type Utterance } from '../engine/types.js';
import { ServiceError } from '../errors.js';
import { type Line, readAloud } from '../text/script.js';
import { requestedLanguage } from './language-tag.js';
import { Playback } from './playback.js';
import type { Runtime } from './runtime.js';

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
}

/** How to say a word or phrase: as other words, or in IPA. */
export interface Pronunciation {
  text: string;
  say?: string;
  ipa?: string;
}

export interface SpokenWord {
  text: string;
  /** Where it begins in the text as it was sent, in code points. */
  offset: number;
  /** Seconds from the start of the audio. */
  start: number;
  end: number;
}

/** Mono audio at SYNTHESIS_RATE, as it is made. */
export interface Speech extends AsyncIterable<Float32Array> {
  text: string;
  model: string;
  voice: string;
  /** Grows as audio is yielded: a sentence's words are here no later than its first audio. */
  words: SpokenWord[];
}

interface Reading {
  continues: boolean;
  script: AsyncIterator<Line, unknown>;
  synthesizer: Synthesizer;
  voice: Utterance['voice'];
  speed: number;
  urgency: Urgency;
  ticket: Ticket;
  playback: Playback;
}

const MIN_SPEED = 0.5;
const MAX_SPEED = 2;
/**
 * A sentence's pause. After a much shorter one the speech sounds cut off, and a recogniser may invent a next word.
 * It is also all that a text with nothing to say gives.
 */
const TAIL_SECONDS = 0.4;
const PHONEMES_PER_SECOND = 16;
/** A stream competes only for what its listener will hear next, about two sentences, however long its text is. */
const LIVE_WINDOW_PHONEMES = 200;

const silence = (seconds: number) => new Float32Array(Math.round(seconds * SYNTHESIS_RATE));

/** A letter is about one phoneme, and a digit is a word. */
const estimatePhonemes = (text: string) => text.length + 6 * (text.match(/\d/g)?.length ?? 0);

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

/** Sets the engine to work on the next sentence, which is due after `precedingSeconds` of audio not yet made. */
async function startSentence(reading: Reading, precedingSeconds: number) {
  const { script, synthesizer, voice, speed, urgency, ticket, playback } = reading;
  const line = await script.next();
  if (line.done) return undefined;
  const { phonemes, pauseSeconds } = line.value;
  const bufferedSeconds = playback.bufferedSeconds + precedingSeconds;
  return {
    audio: synthesizer.synthesize(
      { phonemes, voice, speed },
      { signal: ticket.signal, owner: ticket.caller.keyId, urgency, bufferedSeconds },
    ),
    estimatedSeconds: phonemes.length / PHONEMES_PER_SECOND / speed,
    pauseSeconds: pauseSeconds / speed,
  };
}

/** Works one sentence ahead of the reader, so that the engine never waits and memory stays level. */
async function* readSentences(reading: Reading): AsyncGenerator<Float32Array> {
  let current = await startSentence(reading, 0);
  while (current) {
    const upcoming = startSentence(reading, current.estimatedSeconds + current.pauseSeconds);
    // Its failure is raised below, unless the reader has left by then.
    upcoming.catch(() => undefined);
    yield* current.audio;
    const next = await upcoming;
    if (next ?? reading.continues) yield silence(current.pauseSeconds);
    if (!next && reading.continues) return;
    current = next;
  }
  yield silence(TAIL_SECONDS);
}

/** Hands out the audio, and gives up on a reader who has had time to play it all and still asks for no more. */
async function* deliver(
  first: IteratorResult<Float32Array>,
  rest: AsyncIterator<Float32Array>,
  { ticket, playback }: Reading,
  stallSeconds: number,
): AsyncGenerator<Float32Array> {
  let stall: NodeJS.Timeout | undefined;
  const giveUp = () => {
    ticket.close();
  };
  try {
    for (let chunk = first; !chunk.done; chunk = await rest.next()) {
      playback.add(chunk.value);
      stall = setTimeout(giveUp, (playback.bufferedSeconds + stallSeconds) * 1000).unref();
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
  const { text, speed = 1, continues = false } = request;
  const { organisationId } = ticket.caller;
  const voice = await runtime.voices.choose({ voice: request.voice, model: request.model, organisationId });
  const { model } = voice;
  ticket.bill.open(model);
  checkText(text, runtime.settings.maxTextCharacters);
  checkSpeed(speed);
  const requested = requestedLanguage(model, request.language);
  const language = requested === 'en-US' || requested === 'en-GB' ? requested : (voice.language as 'en-US');
  const synthesizer = await voice.synthesizer();

  const phonemes = estimatePhonemes(text) / speed;
  const workSeconds = synthesizer.estimateSeconds(request.live ? Math.min(phonemes, LIVE_WINDOW_PHONEMES) : phonemes);
  const urgency = request.live ? 'live' : urgencyOf(workSeconds, phonemes / PHONEMES_PER_SECOND);
  ticket.holdWork(urgency, workSeconds);

  const { phonemizer, settings } = runtime;
  const script = readAloud(text, { phonemizer, language, maxPhonemes: synthesizer.maxPhonemes, signal: ticket.signal });
  const reading = {
    script,
    synthesizer,
    voice: voice.sound,
    speed,
    urgency,
    ticket,
    continues,
    playback: new Playback(),
  };
  const audio = readSentences(reading);
  const [first] = await Promise.all([audio.next(), ticket.bill.reserve(phonemes / PHONEMES_PER_SECOND + TAIL_SECONDS)]);
  const chunks = deliver(first, audio, reading, settings.stallSeconds);
  return { text, model: model.id, voice: voice.id, words: [], [Symbol.asyncIterator]: () => chunks };
}
