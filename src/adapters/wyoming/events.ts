// Wyoming's framing: a line of JSON, then more JSON and a binary payload of the lengths that it gives.
import { z } from 'zod';
import { ServiceError } from '../../errors.js';
import type { Pace } from '../../server/pace.js';
import { parseJson } from '../../server/parse-json.js';
import { MAX_MESSAGE_BYTES } from '../../server/websocket.js';

export interface WyomingEvent {
  type: string;
  data?: object;
  payload?: Buffer;
}

const NEWLINE = 0x0a;
/** More are joined, since a piece of one byte takes hundreds. */
const MAX_PIECES = 4096;
const VERSION = '1.9.0';

const length = z.int().min(0).max(MAX_MESSAGE_BYTES).nullish();
const dataSchema = z.looseObject({});
const headerSchema = z.object({
  type: z.string(),
  data: dataSchema.nullish(),
  data_length: length,
  payload_length: length,
});

const broken = () =>
  new ServiceError('validation_error', `Expected a Wyoming event, with no part over ${MAX_MESSAGE_BYTES} bytes.`);

function parse<T>(schema: z.ZodType<T>, json: Buffer): T {
  try {
    return schema.parse(parseJson(json.toString()));
  } catch (error) {
    if (error instanceof RangeError)
      throw new ServiceError('validation_error', `An event is refused: ${error.message}`);
    throw broken();
  }
}

/** Takes lines and counted bytes from a stream, however it is cut. */
class ByteReader {
  private rest: Buffer = Buffer.alloc(0);

  constructor(
    private readonly blocks: AsyncIterator<Buffer>,
    private readonly pace?: Pace,
  ) {}

  line(): Promise<Buffer | undefined> {
    return this.take((block) => (block.includes(NEWLINE) ? block.indexOf(NEWLINE) + 1 : undefined));
  }

  bytes(count: number): Promise<Buffer | undefined> {
    return this.take((block, taken) => (taken + block.length >= count ? count - taken : undefined));
  }

  /** `findEnd` gives the end within a block, if it lies there. Gives nothing if the stream ends first. */
  private async take(findEnd: (block: Buffer, taken: number) => number | undefined): Promise<Buffer | undefined> {
    let pieces: Buffer[] = [];
    for (let taken = 0; taken <= MAX_MESSAGE_BYTES;) {
      const { rest } = this;
      const end = findEnd(rest, taken);
      pieces.push(rest.subarray(0, end));
      if (end !== undefined) {
        this.rest = rest.subarray(end);
        return Buffer.concat(pieces);
      }
      taken += rest.length;
      if (pieces.length > MAX_PIECES) pieces = [Buffer.concat(pieces)];
      const next = await this.blocks.next();
      if (next.done) return undefined;
      this.rest = next.value;
      this.pace?.count(this.rest.length);
    }
    throw broken();
  }
}

/** Throws on broken framing, after which the start of the next event cannot be found. */
export async function* readEvents(blocks: AsyncIterable<Buffer>, pace?: Pace): AsyncGenerator<Required<WyomingEvent>> {
  const reader = new ByteReader(blocks[Symbol.asyncIterator](), pace);
  for (let line = await reader.line(); line; line = await reader.line()) {
    const { type, data, data_length, payload_length } = parse(headerSchema, line);
    const more = await reader.bytes(data_length ?? 0);
    const payload = more && (await reader.bytes(payload_length ?? 0));
    if (!more || !payload) return;
    pace?.stop();
    yield { type, data: { ...data, ...(more.length > 0 && parse(dataSchema, more)) }, payload };
  }
}

/** The data follows the line, since Python's reader refuses a line over 64 kB. */
export function encodeEvent({ type, data, payload }: WyomingEvent): Buffer {
  const json = Buffer.from(data ? JSON.stringify(data) : '');
  const header = { type, version: VERSION, data_length: data && json.length, payload_length: payload?.length };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), json, payload ?? Buffer.alloc(0)]);
}

export const errorEvent = ({ message, code }: ServiceError): WyomingEvent => ({
  type: 'error',
  data: { text: message, code },
});
