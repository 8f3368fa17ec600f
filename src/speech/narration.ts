import type { Ticket } from '../admission/ticket.js';
import { SYNTHESIS_RATE, type Synthesizer, type Urgency, type Utterance } from '../engine/types.js';
import type { Line } from '../text/script.js';
import type { Playback } from './playback.js';
import type { SpokenWord } from './spoken-word.js';

export interface Narration {
  lines: AsyncIterator<Line, unknown>;
  synthesizer: Synthesizer;
  voice: Utterance['voice'];
  speed: number;
  urgency: Urgency;
  ticket: Ticket;
  playback: Playback;
  continues: boolean;
  /** Is added to, no later than the first audio of each line. */
  words: SpokenWord[];
}

/**
 * A sentence's pause. After a much shorter one the speech sounds cut off, and a recogniser may invent a next word.
 * It is also all that a text with nothing to say gives.
 */
export const TAIL_SECONDS = 0.4;
export const PHONEMES_PER_SECOND = 16;

/** Sets the engine to work on the next line, which is due after `precedingSeconds` of audio not yet made. */
async function startLine(narration: Narration, precedingSeconds: number) {
  const { lines, synthesizer, voice, speed, urgency, ticket, playback } = narration;
  const line = await lines.next();
  if (line.done) return undefined;
  const { phonemes, words, pauseSeconds } = line.value;
  // A break lasts as long as it was asked to, at any speed.
  if (phonemes === '') return { words, pauseSeconds, estimatedSeconds: 0 };
  const bufferedSeconds = playback.bufferedSeconds + precedingSeconds;
  return {
    audio: synthesizer.synthesize(
      { phonemes, voice, speed },
      { signal: ticket.signal, owner: ticket.caller.keyId, urgency, bufferedSeconds },
    ),
    words,
    estimatedSeconds: phonemes.length / PHONEMES_PER_SECOND / speed,
    pauseSeconds: pauseSeconds / speed,
  };
}

function addWords(spoken: SpokenWord[], written: Line['words'], timing: Float32Array, lineStart: number): void {
  const timeAt = (place: number) => {
    const [early = 0, late = early] = timing.subarray(Math.floor(place));
    return Math.round(1000 * (lineStart + early + (late - early) * (place % 1))) / 1000;
  };
  for (const { first, last, ...word } of written) {
    const latest = spoken.at(-1);
    if (latest && word.offset <= latest.offset) latest.end = Math.max(latest.end, timeAt(last));
    else spoken.push({ ...word, start: timeAt(first), end: timeAt(last) });
  }
}

/** The audio of the lines, with their pauses. It works one line ahead, so that the engine never waits and memory stays level. */
export async function* narrate(narration: Narration): AsyncGenerator<Float32Array> {
  let samples = 0;
  let current = await startLine(narration, 0);
  if (!current) yield new Float32Array(TAIL_SECONDS * SYNTHESIS_RATE);
  while (current) {
    const upcoming = startLine(narration, current.estimatedSeconds + current.pauseSeconds);
    // Its failure is raised below, unless the reader has left by then.
    upcoming.catch(() => undefined);
    const { audio, words, pauseSeconds } = current;
    const lineStart = samples;
    for await (const chunk of audio ?? []) {
      if (audio && samples === lineStart)
        addWords(narration.words, words, await audio.timing, samples / SYNTHESIS_RATE);
      samples += chunk.length;
      yield chunk;
    }
    current = await upcoming;
    let seconds = audio && current && !current.audio ? 0 : pauseSeconds;
    if (!current && !narration.continues) seconds = audio ? TAIL_SECONDS : Math.max(seconds, TAIL_SECONDS);
    const silence = new Float32Array(Math.round(seconds * SYNTHESIS_RATE));
    samples += silence.length;
    if (silence.length > 0) yield silence;
  }
}
