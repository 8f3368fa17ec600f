import { access, constants, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { systemCode, systemReason } from '../errors.js';

/** The path that stands for stdin or stdout. */
export const STANDARD_STREAM = '-';

const failure = (action: string) => (cause: unknown) => {
  throw new Error(`Could not ${action}: ${systemReason(cause)}.`, { cause });
};

export function readInput(path: string): Promise<Buffer> {
  if (path === STANDARD_STREAM) return buffer(process.stdin).catch(failure('read stdin'));
  return readFile(path).catch(failure(`read ${path}`));
}

/** Leaves stdout open for more. A failure is also emitted as an event, which would end the process if nothing took it. */
const print = (content: Buffer | string) =>
  new Promise<void>((resolve, reject) => {
    process.stdout.once('error', reject).write(content, (error) => {
      if (error) reject(error);
      else {
        process.stdout.off('error', reject);
        resolve();
      }
    });
  });

export function writeOutput(path: string, content: Buffer | string): Promise<void> {
  if (path === STANDARD_STREAM) return print(content).catch(failure('write to stdout'));
  return writeFile(path, content).catch(failure(`write ${path}`));
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch(failure(`make the folder ${path}`));
}

/** `console.log` tells its caller of no failure. A reader that has had enough, such as `head`, is none. */
export function failOnLostOutput(): void {
  let loss: unknown;
  process.stdout.on('error', (error) => {
    if (systemCode(error) !== 'EPIPE') loss = error;
  });
  process.on('exit', (status) => {
    if (!loss || status !== 0) return;
    console.error(`syrinx: Could not write to stdout: ${systemReason(loss)}.`);
    process.exitCode = 1;
  });
}

/** Fails before the work is done, if its result would have nowhere to go. */
export async function requireWritable(path: string): Promise<void> {
  if (path === STANDARD_STREAM) return;
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new Error(`Could not write ${path}: it is a folder. Name a file in it.`);
  await access(existing ? path : dirname(path), constants.W_OK).catch(failure(`write ${path}`));
}
