import { ChildPool } from '../children/pool.js';
import { binaryPath } from '../engine/binaries.js';

export type Language = 'en-US' | 'en-GB';

/** Received Pronunciation has the long vowel in "bath" and "answer", as Kokoro's British voices do. */
const ESPEAK_VOICES: Record<Language, string> = { 'en-US': 'en-us', 'en-GB': 'en-gb-x-rp' };
const NO_BODY = new Uint8Array();

/** Turns text into IPA with espeak-ng, which runs in child processes: it is GPL, and not thread-safe. */
export class Phonemizer {
  readonly #pool: ChildPool;

  constructor({ maxChildren = 2 }: { maxChildren?: number } = {}) {
    this.#pool = new ChildPool(
      { path: binaryPath('syrinx-phonemize'), memoryBytes: 256 * 2 ** 20, processorSeconds: 5, clockSeconds: 30 },
      maxChildren,
    );
  }

  /** Starts a child now, so that the first request need not wait for one. */
  async warm(): Promise<void> {
    await this.transcribe(['Ready'], 'en-US');
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  /** The IPA of each phrase, without punctuation. The letters of one phoneme are joined by `^`. */
  async transcribe(phrases: string[], language: Language, signal?: AbortSignal): Promise<string[]> {
    const header = { voice: ESPEAK_VOICES[language], phrases };
    const reply = await this.#pool.run({ header, body: NO_BODY }, { signal });
    return (reply.header as { phrases: string[] }).phrases;
  }
}
