import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 250;

/** The database, disk or object store cannot serve a valid call. Callers may see the message, but not the cause. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
}

/** The server is away, perhaps only for a restart. A write that fails in this way may still have taken effect. */
export class UnreachableError extends StorageError {}

/** For a database that answers, but cannot do what is asked. */
export const unableError = (cause: Error, isDiskFull: boolean) =>
  new StorageError(isDiskFull ? "The database's disk is full." : 'The database is too busy, or is failing.', { cause });

/** For the operator, who may know what lies behind a failure. */
export function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  if (!(error instanceof StorageError)) return message;
  // A host with several addresses fails with an AggregateError, which has a code and no message.
  const { message: detail, code } = cause as NodeJS.ErrnoException;
  return `${message.replace(/\.$/, '')}: ${detail || String(code)}`;
}

/** Tries `work`, which must be safe to repeat, until its server is back or `patienceMs` have passed. */
export async function despiteOutage<T>(work: () => Promise<T>, patienceMs: number, signal?: AbortSignal): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UnreachableError) || signal?.aborted || performance.now() > deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}
