// The body of the thread that converts Chinese. Its dictionaries take a good part of a second to load.

import { Converter } from 'opencc-js/t2cn';

export interface ScriptJob {
  words: string[];
  traditional: boolean;
}

type Convert = (text: string) => string;

const simplify = Converter({ from: 'tw', to: 'cn' }) as Convert;
const simplifyPlainly = Converter({ from: 't', to: 'cn' }) as Convert;
let traditionalizer: Promise<Convert> | undefined;

/** Some characters belong to both scripts, so text that is converted needlessly is misspelt: 干擾 as 幹擾. */
const isTraditional = (text: string) => simplifyPlainly(text) !== text;

/** Words are converted together, since one may decide another's spelling, as 两 does for 只. */
function convertAll(words: string[], convert: Convert): string[] {
  // These dictionaries give a character for a character.
  const characters = Array.from(convert(words.join('')));
  return words.map((word) => characters.splice(0, Array.from(word).length).join(''));
}

export default async function convert({ words, traditional }: ScriptJob): Promise<string[]> {
  if (!traditional) return isTraditional(words.join('')) ? convertAll(words, simplify) : words;
  traditionalizer ??= import('opencc-js/cn2t').then(
    (library) => library.Converter({ from: 'cn', to: 'tw' }) as Convert,
  );
  const converted = convertAll(words, await traditionalizer);
  return words.map((word, index) => (isTraditional(word) ? word : (converted[index] ?? word)));
}
