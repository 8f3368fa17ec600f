import { existsSync, readFileSync } from 'node:fs';

const CORPUS = new URL('../../../shared/corpus/', import.meta.url);

export const hasCorpus = existsSync(CORPUS);

/** The recordings that a folder's manifest lists. */
export function corpusFiles(folder) {
  const read = (name) => readFileSync(new URL(`${folder}/${name}`, CORPUS));
  const [, ...rows] = read('manifest.tsv').toString().trim().split('\n');
  return rows.map((row) => {
    const [name, seconds, language, speaker, text] = row.split('\t');
    const reference = text?.endsWith('.txt') ? read(text).toString() : text;
    return { name, seconds: Number(seconds), language, speaker, reference, bytes: read(name) };
  });
}
