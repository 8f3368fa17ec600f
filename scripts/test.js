// Sets up, runs every check and test even after one fails, and ends with the count.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setUp } from './lib/setup.js';
import { affordableJobs, ROOT } from './lib/shell.js';
import { filesUnder } from './lib/stamps.js';
import { Tally } from './lib/tally.js';

/** These depend on how fast the engine or a child program keeps up, so no other test runs beside them. */
const PACED_FILES = [
  'test/children/pool',
  'test/dashboard/journey',
  'test/engine/jobs',
  ...['clients', 'lifecycle', 'operating', 'overload', 'sockets', 'wyoming'].map((name) => `test/http/${name}`),
].map((name) => `${name}.test.js`);
/** One file leaves cores idle while it starts a service or waits, and a second fills the gaps. */
const MOST_FILES_AT_ONCE = 2;
const BYTES_PER_FILE = 3.5e9;

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

const linters = () => [
  { name: 'ESLint', command: [tool('eslint'), '--max-warnings=0', '.'] },
  { name: "The dashboard's types", command: [tool('tsc'), '-p', 'src/dashboard'] },
  { name: 'Prettier', command: [tool('prettier'), '--check', '.'] },
  { name: 'Pyflakes', command: ['pyflakes3', 'bench', 'test'] },
  {
    name: 'clang-format',
    command: [
      'clang-format',
      '--dry-run',
      '-Werror',
      ...filesUnder('native').filter((file) => /\.(cpp|h|cu|cuh)$/.test(file)),
    ],
  },
];

const nativeSuites = () =>
  readdirSync(join(ROOT, 'build/Release'))
    .filter((name) => name.endsWith('-test'))
    .map((name) => ({ name, command: [join(ROOT, 'build/Release', name)], reports: 'doctest' }));

function avaSuites() {
  const ava = (name, files, atOnce) => ({
    name,
    command: [tool('ava'), '--tap', `--concurrency=${atOnce}`, ...files],
    reports: 'tap',
  });
  const files = filesUnder('test').filter((file) => file.endsWith('.test.js'));
  const paced = files.filter((file) => PACED_FILES.includes(file));
  const others = files.filter((file) => !paced.includes(file));
  const atOnce = Math.min(MOST_FILES_AT_ONCE, affordableJobs(BYTES_PER_FILE));
  return [ava('ava, the paced files', paced, 1), ava(`ava, the other files, ${atOnce} at a time`, others, atOnce)];
}

const tally = new Tally();

async function runInTurn(jobs, { isInBackground }) {
  for (const job of jobs) await tally.run({ ...job, isInBackground });
}

try {
  setUp({ developer: true, models: true });
  // Set-up has compiled the source with strict tsc.
  tally.passed += 1;

  await runInTurn(nativeSuites(), { isInBackground: false });
  await Promise.all([
    runInTurn(avaSuites(), { isInBackground: false }),
    runInTurn(linters(), { isInBackground: true }),
  ]);
} catch (error) {
  console.error(`\n${error.message}`);
  tally.failed += 1;
}

console.log(`\n${tally}`);
process.exitCode = tally.failed > 0 ? 1 : 0;
