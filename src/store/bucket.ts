import { subtle } from 'node:crypto';
import { PassThrough, type Readable } from 'node:stream';
import { AwsV4Signer } from 'aws4fetch';
import type { Agent } from 'undici';
import type { Settings } from '../settings/index.js';
import { StorageError, UnreachableError } from './errors.js';
import type { ByteRange, Volume } from './volume.js';

type Access = NonNullable<Settings['cluster']>['bucket'];

/** For a reply to begin, and for each of its pauses. */
const SILENCE_MS = 10_000;

const unreachable = (cause: unknown) => new UnreachableError('The object store cannot be reached.', { cause });

/** An S3-compatible store. Each installation has a folder of its own, so that several can share a bucket. */
export class Bucket implements Volume {
  private readonly signingKeys = new Map<string, ArrayBuffer>();
  private dispatcher: Agent | undefined;

  constructor(
    private readonly access: Access,
    private readonly installation: string,
  ) {}

  async write(name: string, bytes: Buffer): Promise<void> {
    // The store checks the hash, and `subtle` works it out off the event loop.
    const hash = Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
    const headers = { 'x-amz-content-sha256': hash, 'content-type': 'application/octet-stream' };
    await (await this.send('PUT', name, headers, bytes)).dump();
  }

  /** Like a file's stream, and unlike undici's, this one may be dropped unread: only a reader hears of its failure. */
  async read(name: string, range?: ByteRange): Promise<Readable> {
    const reply = await this.send('GET', name, range && { range: `bytes=${range.start}-${range.end}` });
    const bytes = new PassThrough().on('error', () => undefined).on('close', () => reply.destroy());
    return reply.on('error', (cause) => bytes.destroy(unreachable(cause))).pipe(bytes);
  }

  async remove(name: string): Promise<void> {
    await (await this.send('DELETE', name)).dump();
  }

  freeBytes(): Promise<number> {
    return Promise.resolve(Infinity);
  }

  private async send(method: string, name: string, headers?: Record<string, string>, body?: Buffer) {
    // One machine never needs it, and starts sooner without.
    const { Agent, request } = await import('undici');
    const dispatcher = (this.dispatcher ??= new Agent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS }));
    const { url: base, ...credentials } = this.access;
    const url = `${base}/${this.installation}/${name}`;
    const signer = new AwsV4Signer({ ...credentials, service: 's3', cache: this.signingKeys, method, url, headers });
    const signed = Object.fromEntries((await signer.sign()).headers);
    const options = { method, headers: signed, body, dispatcher };
    const { statusCode, body: reply } = await request(url, options).catch((cause: unknown) => {
      throw unreachable(cause);
    });
    if (statusCode < 300) return reply;

    const [, code = ''] = /<Code>(\w+)<\/Code>/.exec(await reply.text().catch(() => '')) ?? [];
    if (code === 'NoSuchKey') {
      // Some stores answer so where S3 reports a deletion.
      if (method === 'DELETE') return reply;
      throw Object.assign(new Error(`The object store has no ${name}.`), { code: 'ENOENT' });
    }
    const cause = new Error(`${method} was answered with ${statusCode} ${code}`.trim());
    if (statusCode >= 500 || statusCode === 429) throw unreachable(cause);
    throw new StorageError('The object store refused the service.', { cause });
  }
}
