import { spawn } from 'node:child_process';
import { announce, ROOT } from './shell.js';

const COUNTS = {
  doctest: ['passed', 'failed', 'skipped'].map((word) => new RegExp(`test cases:.*?(\\d+) ${word}`)),
  tap: ['pass', 'fail', 'skip'].map((word) => new RegExp(`^# ${word} (\\d+)`, 'm')),
};

/** A program in the background yields the cores to the others, and shows its output in one piece when it ends. */
async function runShowingOutput({ name, command, isInBackground }) {
  const [program, ...args] = isInBackground ? ['nice', '-n', '19', ...command] : command;
  const child = spawn(program, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  const take = (text) => {
    output += text;
    if (!isInBackground) process.stdout.write(text);
  };
  if (!isInBackground) announce(name);
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', take);
  child.on('error', (error) => take(`${error.message}\n`));
  const status = await new Promise((resolve) => child.on('close', resolve));

  if (isInBackground && output) process.stdout.write(`\n${output}`);
  return { ok: status === 0, output };
}

/** Runs checks and test programs, and adds up their results. */
export class Tally {
  passed = 0;
  failed = 0;
  skipped = 0;
  #failures = [];

  /**
   * A linter counts as one test. A test program, which `reports` as doctest or TAP does, adds its own counts, but has
   * failed whatever it printed if it crashes or runs no test.
   */
  async run(job) {
    const startedAtMs = performance.now();
    const { ok, output } = await runShowingOutput(job);
    const reported = COUNTS[job.reports]?.map((pattern) => Number(pattern.exec(output)?.[1] ?? 0));
    const [passed, failed, skipped] = reported ?? [Number(ok), 0, 0];
    const isFailure = !ok || passed === 0 || failed > 0;
    const seconds = Math.round((performance.now() - startedAtMs) / 1000);
    announce(`${job.name}: ${isFailure ? 'FAILED' : 'passed'} in ${seconds} s`);
    this.passed += passed;
    this.failed += Math.max(failed, Number(isFailure));
    this.skipped += skipped;
    if (isFailure) this.#failures.push(...(output.match(/^not ok .*/gm) ?? [`not ok - ${job.name}`]));
  }

  toString() {
    const counts = `${this.passed} passed, ${this.failed} failed${this.skipped ? `, ${this.skipped} skipped` : ''}`;
    return [...this.#failures.map((line) => `Failed: ${line.replace(/^not ok \d* ?- /, '')}`), counts].join('\n');
  }
}
