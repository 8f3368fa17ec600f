import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import type { Ticket } from '../admission/ticket.js';
import { quote, ServiceError } from '../errors.js';
import { MEGABYTE } from '../numbers.js';
import type { Settings } from '../settings/index.js';
import { MalformedBodyError, readBody } from './body.js';
import type { Context } from './context.js';

export class Upload {
  constructor(
    readonly name: string,
    readonly bytes: Buffer,
  ) {}
}

/** Room for a form's text fields and part headers. */
const FORM_OVERHEAD_BYTES = MEGABYTE;
const FILE_FIELD = 'file';
/** The longest list that a field may be, and the other fields. */
const MAX_PARTS = 1100;
const MAX_FIELD_BYTES = 2 ** 16;

const malformed = (reason: string) =>
  MalformedBodyError.of('multipart_invalid', `The body is not a valid multipart form: ${reason}.`);

function createParser(ctx: Context): busboy.Busboy {
  try {
    // The parser reports a limit when it is reached, not passed.
    const limits = { parts: MAX_PARTS + 1, fieldSize: MAX_FIELD_BYTES + 1 };
    return busboy({ headers: ctx.req.headers, defParamCharset: 'utf8', limits });
  } catch (error) {
    throw malformed((error as Error).message);
  }
}

/**
 * Reads a multipart form into its text fields and, under `file`, one Upload. `name` gives a field's last value,
 * and `name[]` all of them, whether they were sent as `name`, `name[]` or `name[0]`. The upload stays in memory, which
 * the ticket holds. Any other kind of body gives no fields.
 */
export async function readForm(
  ctx: Context,
  ticket: Ticket,
  { maxUploadBytes, stallSeconds }: Settings,
): Promise<Record<string, string | string[] | Upload>> {
  if (!ctx.is('multipart/form-data')) return {};
  const tooLarge = () =>
    new ServiceError('validation_error', `The file is larger than ${maxUploadBytes / MEGABYTE} MB.`, { status: 413 });
  const maxBytes = maxUploadBytes + FORM_OVERHEAD_BYTES;
  const declaredBytes = ctx.request.length as number | undefined;
  if (declaredBytes !== undefined && declaredBytes <= maxBytes) ticket.holdMemory(declaredBytes);

  const fields = new Map<string, string | string[] | Upload>();
  const parser = createParser(ctx);
  let hasFile = false;
  let refusal: Error | undefined;

  parser.on('partsLimit', () => (refusal ??= malformed(`it has over ${MAX_PARTS} parts`)));
  // A part may have no name, whatever the parser's types say.
  parser.on('field', (name: string | undefined, value, { valueTruncated }) => {
    if (name === undefined) return;
    if (valueTruncated) refusal ??= malformed(`the field ${quote(name)} is longer than ${MAX_FIELD_BYTES} bytes`);
    const listName = `${name.replace(/\[\d*\]$/, '')}[]`;
    const earlier = fields.get(listName);
    fields.set(name, value).set(listName, [...(Array.isArray(earlier) ? earlier : []), value]);
  });
  parser.on('file', (name, stream, { filename = '' }: { filename?: string }) => {
    // The parser reports the same error itself.
    stream.on('error', () => undefined);
    if (name === FILE_FIELD && hasFile) refusal ??= new ServiceError('validation_error', 'Send one file at a time.');
    if (name !== FILE_FIELD || hasFile) {
      stream.resume();
      return;
    }
    hasFile = true;
    // Filling one buffer as blocks arrive avoids a long copy at the end. Pages never written cost no memory.
    const bytes = Buffer.allocUnsafeSlow(Math.min(declaredBytes ?? Infinity, maxUploadBytes));
    let size = 0;
    stream.on('data', (block: Buffer) => {
      if (size + block.length > bytes.length) refusal ??= tooLarge();
      size += block.copy(bytes, size);
    });
    stream.on('end', () => fields.set(name, new Upload(filename, bytes.subarray(0, size))));
  });

  async function* blocks() {
    for await (const block of readBody(ctx, { maxBytes, tooLarge, stallSeconds })) {
      ticket.signal.throwIfAborted();
      if (refusal) throw refusal;
      if (declaredBytes === undefined) ticket.holdMemory(block.length);
      yield block;
    }
  }
  try {
    await pipeline(blocks, parser);
  } catch (error) {
    throw error instanceof ServiceError ? error : malformed((error as Error).message);
  }
  if (refusal) throw refusal;
  return Object.fromEntries(fields);
}
