// The body of the thread that reads Mandarin and Japanese. Each dictionary is loaded when it is first needed.

import type { Reading } from './reading.js';

export interface CharacterJob {
  language: 'zh' | 'ja';
  phrases: string[];
}

export default async function read({ language, phrases }: CharacterJob): Promise<Reading[][]> {
  const { readPhrase } = await (language === 'zh' ? import('./mandarin.js') : import('./japanese.js'));
  return phrases.map(readPhrase);
}
