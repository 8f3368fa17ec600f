import { DictionaryThread } from '../children/dictionary-thread.js';
import { ChildPool } from '../children/pool.js';
import { binaryPath } from '../engine/binaries.js';
import { MEGABYTE } from '../numbers.js';
import type { Reading } from './characters/reading.js';
import type { CharacterJob } from './characters/thread.js';

const NO_BODY = new Uint8Array();

/** Finds the sounds of words, away from the event loop. */
export class Phonemizer {
  /** espeak-ng runs in child processes: it is GPL, and not thread-safe. */
  readonly #children: ChildPool;
  readonly #dictionaries = new DictionaryThread<CharacterJob, Reading[][]>(
    new URL('characters/thread.js', import.meta.url),
  );

  constructor({ maxChildren = 2 }: { maxChildren?: number } = {}) {
    this.#children = new ChildPool(
      { path: binaryPath('syrinx-phonemize'), memoryBytes: 256 * MEGABYTE, processorSeconds: 5, clockSeconds: 30 },
      maxChildren,
    );
  }

  /** Starts a child now, so that the first request need not wait for one. */
  async warm(): Promise<void> {
    await this.transcribe(['Ready'], 'en-us');
  }

  async close(): Promise<void> {
    await Promise.all([this.#children.close(), this.#dictionaries.close()]);
  }

  /** The IPA of each phrase in an espeak-ng voice, without punctuation. The letters of one phoneme are joined by `^`. */
  async transcribe(phrases: string[], voice: string, signal?: AbortSignal): Promise<string[]> {
    const reply = await this.#children.run({ header: { voice, phrases }, body: NO_BODY }, { signal });
    // It marks a word that it reads in another language: "(en)wiːkɛnd(fr)".
    return (reply.header as { phrases: string[] }).phrases.map((ipa) => ipa.replace(/\([^()]*\)/g, '').trim());
  }

  /** The words of each phrase of Mandarin or Japanese, in Kokoro's symbols. */
  readCharacters(job: CharacterJob): Promise<Reading[][]> {
    return this.#dictionaries.run(job);
  }
}
