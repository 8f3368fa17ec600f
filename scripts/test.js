// Sets up, runs every check and test even after one fails, and ends with the count.
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setUp } from './lib/setup.js';
import { announce, ROOT } from './lib/shell.js';
import { filesUnder } from './lib/stamps.js';

const total = { passed: 0, failed: 0, skipped: 0 };

function runShowingOutput(command, args) {
  const child = spawn(command, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    process.stdout.write(text);
  });
  child.on('error', (error) => console.error(error.message));
  return new Promise((resolve) => child.on('close', (status) => resolve({ ok: status === 0, output })));
}

/** A linter or formatter counts as one test. */
async function check(name, command, args) {
  announce(name);
  const { ok } = await runShowingOutput(command, args);
  total[ok ? 'passed' : 'failed'] += 1;
}

/** Adds the counts that a test program prints. One that crashes, or runs no test, has failed whatever it printed. */
async function suite(name, command, args, patterns) {
  announce(name);
  const { ok, output } = await runShowingOutput(command, args);
  const [passed, failed, skipped] = patterns.map((pattern) => Number(pattern.exec(output)?.[1] ?? 0));
  total.passed += passed;
  total.failed += ok && passed > 0 ? failed : Math.max(failed, 1);
  total.skipped += skipped;
}

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

try {
  setUp({ developer: true, models: true });
  // Set-up has compiled the source with strict tsc.
  total.passed += 1;

  await check("The dashboard's types", tool('tsc'), ['-p', 'src/dashboard']);
  await check('ESLint', tool('eslint'), ['--max-warnings=0', '.']);
  await check('Prettier', tool('prettier'), ['--check', '.']);
  await check('Pyflakes', 'pyflakes3', ['bench', 'test']);
  const nativeSources = filesUnder('native').filter((file) => /\.(cpp|h)$/.test(file));
  await check('clang-format', 'clang-format', ['--dry-run', '-Werror', ...nativeSources]);

  const doctestCounts = ['passed', 'failed', 'skipped'].map((word) => new RegExp(`test cases:.*?(\\d+) ${word}`));
  for (const name of readdirSync(join(ROOT, 'build/Release')).filter((file) => file.endsWith('-test'))) {
    await suite(name, join(ROOT, 'build/Release', name), [], doctestCounts);
  }

  const tapCounts = ['pass', 'fail', 'skip'].map((word) => new RegExp(`^# ${word} (\\d+)`, 'm'));
  await suite('ava', tool('ava'), ['--tap'], tapCounts);
} catch (error) {
  console.error(`\n${error.message}`);
  total.failed += 1;
}

console.log(`\n${total.passed} passed, ${total.failed} failed${total.skipped ? `, ${total.skipped} skipped` : ''}`);
process.exitCode = total.failed > 0 ? 1 : 0;
