/** A word, by its place in the phrase. It has no phonemes if the dictionary has no reading for it. */
export interface Reading {
  start: number;
  end: number;
  phonemes: string | undefined;
}
