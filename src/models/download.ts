import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { EnvHttpProxyAgent, interceptors, request } from 'undici';
import { sizeOf } from './files.js';

interface Download {
  url: string;
  path: string;
  size: number;
  signal?: AbortSignal;
  /** Called with the bytes that the file holds so far. */
  onBytes: (bytes: number) => void;
}

/** The server sent some other file, so nothing that came from it is worth resuming. */
class WrongSizeError extends Error {}

/** A request may be waiting for the model, and a firewall may swallow ours. */
const SILENCE_MS = 60_000;

const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS }).compose(
  interceptors.redirect({ maxRedirections: 5 }),
);

async function fetchFrom(offset: number, { url, path, size, signal, onBytes }: Download): Promise<void> {
  const headers = offset > 0 ? { range: `bytes=${offset}-` } : {};
  const { statusCode, body } = await request(url, { dispatcher, headers, signal });
  if (statusCode !== 200 && statusCode !== 206) {
    await body.dump();
    throw new Error(`the server answered ${statusCode} for ${url}`);
  }
  // A server that ignores the range sends the whole file again.
  let bytes = statusCode === 206 ? offset : 0;
  const file = createWriteStream(path, { flags: bytes > 0 ? 'a' : 'w', highWaterMark: 2 ** 22 });
  async function* count(blocks: AsyncIterable<Buffer>) {
    for await (const block of blocks) {
      bytes += block.length;
      if (bytes > size) throw new WrongSizeError(`${url} is longer than its ${size} bytes`);
      onBytes(bytes);
      yield block;
    }
    if (bytes < size) throw new WrongSizeError(`${url} ended after ${bytes} of its ${size} bytes`);
  }
  await pipeline(body, count, file);
}

/** Completes the file at `path`. A broken connection is taken up again for as long as each try gets further. */
export async function download(job: Download): Promise<void> {
  if ((await sizeOf(job.path)) > job.size) await rm(job.path);
  for (let offset = await sizeOf(job.path); offset < job.size;) {
    try {
      await fetchFrom(offset, job);
      return;
    } catch (error) {
      if (error instanceof WrongSizeError) await rm(job.path, { force: true });
      const reached = await sizeOf(job.path);
      if (job.signal?.aborted || reached <= offset) throw error;
      offset = reached;
    }
  }
}
