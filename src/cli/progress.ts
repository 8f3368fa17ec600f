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

function printLines(print: (line: string) => void): ProgressListener {
  let last = '';
  return (step, fraction) => {
    const line = `${step}: ${Math.floor(fraction * 10) * 10}%`;
    if (line !== last) print(line);
    last = line;
  };
}

/** Shows progress: a bar on a terminal, and else a line for each tenth. */
export const showProgress = (print: (line: string) => void = console.error): ProgressListener =>
  process.stderr.isTTY ? drawBars() : printLines(print);
