export interface SpokenWord {
  text: string;
  /** Punctuation that follows it after markup, and so is not part of `text`. */
  mark?: string;
  /** Where it begins in the text as it was sent, in code points. */
  offset: number;
  /** Seconds from the start of the audio. */
  start: number;
  end: number;
}
