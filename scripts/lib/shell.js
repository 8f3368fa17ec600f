// The set-up scripts run before npm has installed anything, so they use Node's own modules alone.
import { spawnSync } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

export const announce = (step) => console.error(`\n==> ${step}`);

/** Runs a command, by default in the project's root, with its output on stderr, and throws if it fails. */
export function run(command, args, { cwd = ROOT, env } = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['inherit', process.stderr, process.stderr],
  });
  if (status !== 0) throw new Error(`"${[command, ...args].join(' ')}" failed${error ? `: ${error.message}` : '.'}`);
}

/** Runs a command for what it prints. `stdout` is empty if there is no such command. */
export function ask(command, args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: ROOT, encoding: 'utf8' });
  return { ok: status === 0, stdout: stdout ?? '', stderr: stderr ?? '' };
}

/** How many jobs of this size the cores and the memory allow at once. */
export function affordableJobs(bytesPerJob) {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(memory / bytesPerJob)));
}

/** Runs a script's body, and turns a failure into a message and an exit status. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
