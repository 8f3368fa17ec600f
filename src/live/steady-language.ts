/** Less than this is too little to change a language by: "No" and "Okay" belong to many. */
const TELLING_SECONDS = 3;
/** In UTF-8, so that five words and a short Chinese sentence weigh about the same. */
const TELLING_BYTES = 24;

/** A session's language: that of its last long utterance. Short ones are taken to be in it too. */
export class SteadyLanguage {
  /** Unset until an utterance has shown it. */
  current: string | undefined;

  /** Takes what was heard, and gives the language to report. */
  settle({ text, language }: { text: string; language: string }, seconds: number): string {
    const isTelling = Buffer.byteLength(text) >= TELLING_BYTES && (seconds >= TELLING_SECONDS || !this.current);
    if (isTelling && language !== 'und') this.current = language;
    return this.current ?? language;
  }
}
