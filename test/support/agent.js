// A LiveKit agent with no room: a microphone, a loudspeaker and a language model that a test can script.
import { setTimeout as sleep } from 'node:timers/promises';
import { voice } from '@livekit/agents';
import { AudioFrame } from '@livekit/rtc-node';
import { piecesOf } from './sockets.js';

const RATE = 24_000;
const FRAME_MS = 20;
const FRAME_BYTES = (2 * RATE * FRAME_MS) / 1000;

export function framesOf(pcm, rate = RATE) {
  const frameOf = (bytes) => new AudioFrame(new Int16Array(Uint8Array.from(bytes).buffer), rate, 1, bytes.length / 2);
  return Array.from(piecesOf(pcm, FRAME_BYTES), frameOf);
}

export const pcmOf = (frames) =>
  Buffer.concat(frames.map(({ data }) => Buffer.from(data.buffer, data.byteOffset, data.byteLength)));

/** Gives audio in real time, and silence when there is none. */
class Microphone extends voice.AudioInput {
  #frames = [];

  constructor() {
    super();
    const pull = async (controller) => {
      await sleep(FRAME_MS);
      controller.enqueue(this.#frames.shift() ?? framesOf(Buffer.alloc(FRAME_BYTES))[0]);
    };
    this.multiStream.addInputStream(new ReadableStream({ pull }));
  }

  say(pcm) {
    this.#frames.push(...framesOf(pcm));
  }
}

/** Plays each reply at once. `replies` holds their frames, and whether they were cut off. */
class Loudspeaker extends voice.AudioOutput {
  replies = [];
  #playing;

  async captureFrame(frame) {
    await super.captureFrame(frame);
    if (!this.#playing) {
      this.replies.push((this.#playing = { frames: [] }));
      this.onPlaybackStarted(Date.now());
    }
    this.#playing.frames.push(frame);
  }

  flush() {
    super.flush();
    // An interruption flushes too, just before it clears.
    setTimeout(() => this.#finish(false), 200);
  }

  clearBuffer() {
    this.#finish(true);
  }

  #finish(interrupted) {
    if (!this.#playing) return;
    const playbackPosition = pcmOf(this.#playing.frames).length / 2 / RATE;
    this.#playing.interrupted = interrupted;
    this.#playing = undefined;
    this.onPlaybackFinished({ playbackPosition, interrupted });
  }
}

/** `answer` takes what the user said, and gives the reply as a stream of text. Nothing here calls LiveKit's cloud. */
export async function startAgent({ stt, tts, answer }) {
  class Agent extends voice.Agent {
    llmNode = async (chat) => answer(chat.items.findLast(({ role }) => role === 'user').textContent);
  }
  const session = new voice.AgentSession({
    stt,
    tts,
    llm: new voice.testing.FakeLLM(),
    vad: null,
    aecWarmupDuration: 0,
    turnHandling: {
      turnDetection: 'stt',
      interruption: { mode: 'vad', resumeFalseInterruption: false },
      preemptiveGeneration: { enabled: false },
    },
  });
  const microphone = (session.input.audio = new Microphone());
  const loudspeaker = (session.output.audio = new Loudspeaker(RATE));
  await session.start({ agent: new Agent({ instructions: '' }), record: false });
  return { session, microphone, loudspeaker };
}
