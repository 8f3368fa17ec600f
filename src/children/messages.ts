/** What passes between parent and child: two 32-bit little-endian lengths, a JSON header, and a body of bytes. */
export interface Message {
  header: unknown;
  body: Uint8Array;
}

const LENGTHS_BYTES = 8;

/** Everything that comes before the body. */
export function openingOf({ header, body }: Message): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const lengths = Buffer.alloc(LENGTHS_BYTES);
  lengths.writeUInt32LE(json.length, 0);
  lengths.writeUInt32LE(body.length, 4);
  return Buffer.concat([lengths, json]);
}

/** Puts messages together from the pieces that a pipe delivers. Each byte is copied once, straight to its place. */
export class MessageReader {
  readonly #maxBytes: number;
  readonly #onMessage: (message: Message) => void;
  readonly #targets = this.#parse();
  #target = this.#targets.next().value;
  #filled = 0;

  constructor(maxBytes: number, onMessage: (message: Message) => void) {
    this.#maxBytes = maxBytes;
    this.#onMessage = onMessage;
  }

  /** Throws if the bytes are no message. */
  push(piece: Buffer): void {
    for (let used = 0; ;) {
      const copied = piece.copy(this.#target, this.#filled, used);
      used += copied;
      this.#filled += copied;
      if (this.#filled < this.#target.length) return;
      this.#target = this.#targets.next().value;
      this.#filled = 0;
    }
  }

  /** Yields each buffer that is to be filled next. */
  *#parse(): Generator<Buffer, never> {
    const lengths = Buffer.alloc(LENGTHS_BYTES);
    for (;;) {
      yield lengths;
      // A frame of its own, so that the last body is not kept alive while we wait for the next.
      yield* this.#parseContent(lengths.readUInt32LE(0), lengths.readUInt32LE(4));
    }
  }

  *#parseContent(headerBytes: number, bodyBytes: number): Generator<Buffer, void> {
    if (headerBytes + bodyBytes > this.#maxBytes) throw new RangeError('The message is too large.');
    const header = Buffer.allocUnsafe(headerBytes);
    yield header;
    // Not from Node's pool, so that it is aligned for any typed array.
    const body = Buffer.allocUnsafeSlow(bodyBytes);
    yield body;
    this.#onMessage({ header: JSON.parse(header.toString()), body });
  }
}
