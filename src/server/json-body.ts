import { ServiceError } from '../errors.js';
import type { Settings } from '../settings/index.js';
import { decodeText } from '../text-encoding.js';
import { MalformedBodyError, readBody } from './body.js';
import type { Context } from './context.js';
import { parseJson } from './parse-json.js';

/** A character outside the basic plane, written as two \u escapes. */
const MAX_BYTES_PER_CHARACTER = 12;
const OTHER_FIELDS_BYTES = 2 ** 17;

/** Reads the body as JSON whatever its Content-Type says, since `curl -d` and many scripts label it wrongly. */
export async function readJson(ctx: Context, { maxTextCharacters, stallSeconds }: Settings): Promise<unknown> {
  const maxBytes = maxTextCharacters * MAX_BYTES_PER_CHARACTER + OTHER_FIELDS_BYTES;
  const tooLarge = () =>
    new ServiceError('validation_error', `The body is too large: text may hold ${maxTextCharacters} characters.`);
  // One buffer, since a list of blocks of a byte each would take hundreds of times their size.
  const bytes = Buffer.allocUnsafe(Math.min(ctx.request.length || Infinity, maxBytes));
  let size = 0;
  for await (const block of readBody(ctx, { maxBytes, tooLarge, stallSeconds })) size += block.copy(bytes, size);
  try {
    return parseJson(decodeText(bytes.subarray(0, size), ctx.request.charset));
  } catch (error) {
    throw MalformedBodyError.of('json_invalid', `The body is not valid JSON: ${(error as Error).message}`);
  }
}
