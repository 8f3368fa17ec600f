const MAX_DEPTH = 32;
const MAX_VALUES = 20_000;

/** JSON.parse takes a third of a second and 100 MB for a message of nothing but brackets, so they are counted first. */
function checkStructure(text: string): void {
  let depth = 0;
  let values = 0;
  let isInString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{' || character === ',') {
      if (character !== ',' && ++depth > MAX_DEPTH) throw new RangeError(`it is nested over ${MAX_DEPTH} deep.`);
      if (++values > MAX_VALUES) throw new RangeError(`it holds over ${MAX_VALUES} values.`);
    }
  }
}

/** Parses JSON from a client. Throws a RangeError for more structure than any request has. */
export function parseJson(text: string): unknown {
  checkStructure(text);
  return JSON.parse(text);
}
