// The body of the thread that reads Mandarin and Japanese. Each dictionary is loaded when it is first needed.

export interface CharacterJob {
  language: 'zh' | 'ja';
  phrases: string[];
}

/** A word, by its place in the phrase. It has no phonemes if the dictionary has no reading for it. */
export interface Reading {
  start: number;
  end: number;
  phonemes: string | undefined;
}

export default async function read({ language, phrases }: CharacterJob): Promise<Reading[][]> {
  const { readPhrase } = await (language === 'zh' ? import('./mandarin.js') : import('./japanese.js'));
  return phrases.map(readPhrase);
}
