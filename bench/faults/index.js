// Runs the scenarios in scenarios/. Each is a generator that starts what it needs, yields figures, and throws when the
// service breaks a promise.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import { printFigures } from '../figures.js';

const FOLDER = new URL('scenarios/', import.meta.url);
const NAMES = readdirSync(FOLDER).map((file) => basename(file, '.js'));

const load = (name) => import(new URL(`${name}.js`, FOLDER));

function parseSeconds(text) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Expected a number above 0.');
}

program
  .name('npm run faults --')
  .description('Puts services of its own under strain, and checks how they bear it.')
  .addArgument(new Argument('[scenario...]', 'lists them if left out').choices(NAMES))
  .option('--seconds <count>', 'the length of a scenario that runs for a set time', parseSeconds)
  .parse();

if (program.args.length === 0) {
  for (const name of NAMES) console.log(`${name.padEnd(16)} ${(await load(name)).summary}`);
} else {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores`);
}
for (const name of program.args) {
  const { summary, default: scenario } = await load(name);
  console.log(`\n${name}: ${summary}`);
  try {
    await printFigures(scenario(program.opts()));
    console.log('  passed');
  } catch (error) {
    console.error('  FAILED:', error);
    process.exitCode = 1;
  }
}
