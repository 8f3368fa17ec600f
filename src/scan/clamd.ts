import { connect, type NetConnectOpts } from 'node:net';
import { Readable } from 'node:stream';
import { Header } from 'tar';
import { parseClamdAddress } from '../addresses.js';
import { ScanError } from './errors.js';

const PIECE_BYTES = 2 ** 18;
const ZEROS = Buffer.alloc(PIECE_BYTES);
const MAX_REPLY_LENGTH = 4096;
const TAR_BLOCK_BYTES = 512;

/** Backwards, or virus scanners would quarantine this file. */
const EICAR = Buffer.from('*H+H$!ELIF-TSET-SURIVITNA-DRADNATS-RACIE$}7)CC7)^P(45XZP\\4[PA@%P!O5X').reverse();

/** A client of ClamAV's daemon. Whatever is not a verdict on every byte is a ScanError. */
export class Clamd {
  readonly #endpoint: NetConnectOpts;

  constructor(
    readonly address: string,
    private readonly timeoutSeconds: number,
  ) {
    this.#endpoint = parseClamdAddress(address);
  }

  /** The name of the signature that matches, if one does. */
  async scan(bytes: Uint8Array, signal?: AbortSignal): Promise<string | undefined> {
    const signature = await this.#verdictOn(piecesOf(bytes), signal);
    if (signature !== undefined) return signature;
    // clamd also says OK to a file that it skipped for its size. It would skip a canary of that size too.
    if (await this.#verdictOn(canary(bytes.length), signal)) return undefined;
    throw this.#error(
      `missed the EICAR test file in a tar archive of ${String(bytes.length)} bytes. ` +
        'Its MaxFileSize or MaxScanSize is too low, ScanArchive is off, or it has no signature for EICAR',
    );
  }

  /** Checks that it can scan, and gives its version. */
  async check(): Promise<string> {
    await this.scan(ZEROS.subarray(0, 4 * TAR_BLOCK_BYTES));
    return this.#ask([Buffer.from('zVERSION\0')]);
  }

  async #verdictOn(pieces: Iterable<Uint8Array>, signal?: AbortSignal): Promise<string | undefined> {
    const reply = await this.#ask(instream(pieces), signal);
    if (reply === 'stream: OK') return undefined;
    const signature = /^stream: (.+) FOUND$/.exec(reply)?.[1];
    // With AlertExceedsMax, a limit is reported as if it were a signature.
    if (signature === undefined || signature.startsWith('Heuristics.Limits.Exceeded')) {
      throw this.#error(`did not finish the scan: ${reply}`);
    }
    return signature;
  }

  async #ask(request: Iterable<Uint8Array>, signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted();
    const socket = connect(this.#endpoint);
    const stop = () => socket.destroy(new Error(`no answer in ${String(this.timeoutSeconds)} s`));
    const timer = setTimeout(stop, this.timeoutSeconds * 1000);
    signal?.addEventListener('abort', stop);
    Readable.from(request).pipe(socket, { end: false });
    try {
      let reply = '';
      for await (const text of socket.setEncoding('latin1') as AsyncIterable<string>) {
        reply += text;
        if (reply.includes('\0')) return reply.slice(0, reply.indexOf('\0'));
        if (reply.length > MAX_REPLY_LENGTH) break;
      }
      throw new Error('no whole answer');
    } catch (cause) {
      signal?.throwIfAborted();
      const { code, message } = cause as NodeJS.ErrnoException;
      const hungUp = code === 'EPIPE' || code === 'ECONNRESET';
      throw this.#error(hungUp ? 'hung up, as it does past its StreamMaxLength' : `failed: ${message || String(code)}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
  }

  #error(event: string): ScanError {
    return new ScanError(`clamd at ${this.address} ${event}.`);
  }
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) yield bytes.subarray(start, start + PIECE_BYTES);
}

/** An archive of at least `size` bytes. ClamAV's own signatures know EICAR only as a file by itself. */
function* canary(size: number): Generator<Uint8Array> {
  const opening = Buffer.alloc(4 * TAR_BLOCK_BYTES);
  new Header({ path: 'syrinx-canary', type: 'File', mode: 0o400, size: EICAR.length }).encode(opening);
  EICAR.copy(opening, TAR_BLOCK_BYTES);
  yield opening;
  for (let left = size - opening.length; left > 0; left -= PIECE_BYTES) yield ZEROS.subarray(0, left);
}

/** The command, each piece after its length, and a length of zero. */
function* instream(pieces: Iterable<Uint8Array>): Generator<Uint8Array> {
  yield Buffer.from('zINSTREAM\0');
  for (const piece of pieces) {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(piece.length);
    yield length;
    yield piece;
  }
  yield Buffer.alloc(4);
}
