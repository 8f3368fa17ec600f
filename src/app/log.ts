import pino, { type Logger, type LoggerOptions } from 'pino';
import { MEGABYTE } from '../numbers.js';
import type { Settings } from '../settings/index.js';

/** Lines that wait for a stalled reader or a full disk. Later ones are dropped. */
const MAX_WAITING_BYTES = 16 * MEGABYTE;

/** Leaves out an error's other properties, where libraries put the rows and requests that they failed on. */
function describeError(error: unknown) {
  if (!(error instanceof Error)) return { message: String(error) };
  const { type, message, stack, code } = pino.stdSerializers.err(error);
  return { type, message, stack, code: code as unknown };
}

const FORMAT: LoggerOptions = {
  base: null,
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  serializers: { err: describeError },
};

/** JSON lines on stdout. A log that cannot be written neither holds up requests nor ends the service. */
export function openLog(level: Settings['logLevel']): Logger {
  const destination = pino.destination({ sync: false, maxLength: MAX_WAITING_BYTES }).on('error', () => undefined);
  // At exit, pino would try a full disk for ever. Lines wait then only if they cannot be written, or after a crash.
  process.prependListener('exit', () => {
    destination.destroy();
  });
  return pino({ ...FORMAT, level }, destination);
}

/** Says on stderr why the process ends, whatever the log's level. */
export function logFatal(err: unknown): void {
  pino(FORMAT, pino.destination({ dest: 2, sync: true })).fatal(
    { err },
    err instanceof Error ? err.message : String(err),
  );
}
