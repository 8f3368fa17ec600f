import type { Traced } from './traced.js';

/** Two or more lines together that each have a comma. */
const BLOCK = /^[^\n,]*,.*(?:\n[^\n,]*,.*)+/gm;

/** Where the commas outside quotes are. */
const separatorsOf = (row: string, start: number) =>
  [...row.matchAll(/"[^"]*"|,/g)].filter(([text]) => text === ',').map(({ index }) => start + index);

/**
 * Turns comma-separated rows into tab-separated ones, so that "Ann,25,100" holds two numbers. The first row must have
 * a comma that can be neither prose's nor a number's, and the others as many commas as it has.
 */
export function withTabsForCsv(text: Traced): Traced {
  const separators = new Set<number>();
  for (const { 0: block, index } of text.text.matchAll(BLOCK)) {
    let columns: number | undefined;
    for (const { 0: row, index: start } of block.matchAll(/.+/g)) {
      const commas = separatorsOf(row, index + start);
      const isProse = commas.some((comma) => text.text[comma + 1] === ' ');
      if (!isProse && /[\p{L}"],\S|,[\p{L}"]/u.test(row)) columns ??= commas.length;
      if (!isProse && commas.length === columns) for (const comma of commas) separators.add(comma);
    }
  }
  return text.replace(/,/g, ({ index }) => (separators.has(index) ? '\t' : undefined));
}
