import { SingleBar } from 'cli-progress';
import type { ProgressListener } from '../progress.js';

function drawBars(): ProgressListener {
  const bar = new SingleBar({ format: '{step} [{bar}] {percentage}%', barsize: 30, linewrap: true });
  let current: string | undefined;
  return (step, fraction) => {
    if (step !== current) {
      bar.stop();
      bar.start(1, 0, { step });
      current = step;
    }
    bar.update(fraction);
    if (fraction >= 1) bar.stop();
  };
}

function printLines(): ProgressListener {
  let last = '';
  return (step, fraction) => {
    const line = `${step}: ${Math.floor(fraction * 10) * 10}%`;
    if (line !== last) console.error(line);
    last = line;
  };
}

/** Shows progress on stderr: a bar on a terminal, else a line for each tenth. */
export const showProgress = (): ProgressListener => (process.stderr.isTTY ? drawBars() : printLines());
