/** A text's words, without case or punctuation. */
export const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}']+/gu) ?? [];

/** How many words must be changed, added or removed. */
export function wordErrors(reference, heard) {
  let row = Array.from({ length: heard.length + 1 }, (_, index) => index);
  for (const word of reference) {
    const above = row;
    row = [above[0] + 1];
    heard.forEach((other, i) => row.push(Math.min(row[i] + 1, above[i + 1] + 1, above[i] + (word === other ? 0 : 1))));
  }
  return row.at(-1);
}
