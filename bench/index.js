import { cpus } from 'node:os';
import { Argument, program } from 'commander';
import { Service } from '../test/support/service.js';
import { transcribe } from './calls.js';
import { printFigures } from './figures.js';
import { Recordings, SENTENCES } from './inputs.js';
import { memoryMb } from './processes.js';
import { SCENARIOS } from './scenarios.js';

const FULL = {
  paragraphCharacters: 1000,
  longCharacters: 10_000,
  mediumSeconds: 180,
  // An MP3's padding must not take it over the limit of thirty minutes.
  longSeconds: 1799,
  hangUpAfterMs: 3000,
  requests: 2000,
  ledgerRows: 1_000_000,
  kills: 50,
  sentences: 20,
  everyNthClip: 1,
  conversations: [10, 14, 18],
  matrixCharacters: 250,
  matrixSeconds: 45,
};
const QUICK = {
  paragraphCharacters: 250,
  longCharacters: 600,
  mediumSeconds: 45,
  longSeconds: 120,
  hangUpAfterMs: 500,
  requests: 24,
  ledgerRows: 100_000,
  kills: 3,
  sentences: 2,
  everyNthClip: 10,
  conversations: [4],
  matrixCharacters: 120,
  matrixSeconds: 10,
};

program
  .name('npm run bench --')
  .description('Starts the service and measures it through HTTP.')
  .addArgument(new Argument('[scenario...]', 'all if left out').choices(Object.keys(SCENARIOS)))
  .option('--quick', 'use small inputs')
  .option('--kills <count>', 'how often the crashes scenario kills the service', Number)
  .option('--conversations <counts>', 'such as 8,16', (counts) => counts.split(',').map(Number))
  .option('--languages <codes>', 'such as es,ja', (codes) => codes.split(','))
  .option('--features <names>', "the matrix's rows, such as mp3,diarize", (names) => names.split(','))
  .option('--matrix-characters <count>', "the matrix's long text", Number)
  .option('--matrix-seconds <count>', "the matrix's long recording", Number)
  .option('--interfaces <names>', "the matrix's columns, such as native,CLI", (names) => names.split(','))
  .parse();
const names = program.args.length > 0 ? program.args : Object.keys(SCENARIOS);
const { quick, ...given } = program.opts();
const sizes = { ...(quick ? QUICK : FULL), ...given };

console.log(cpus()[0].model);
const startedAt = performance.now();
const service = await Service.start({}, { nodeArguments: ['--import', import.meta.resolve('./probe.js')] });
try {
  const startMs = performance.now() - startedAt;
  const context = { service, sizes, startMs, idleMb: memoryMb(service), recordings: new Recordings(service) };
  await transcribe(service, { bytes: await service.say(SENTENCES[0]), name: 'warm-up.wav' });

  for (const name of names) {
    console.log(`\n${name}`);
    await printFigures(SCENARIOS[name](context));
  }
} finally {
  await service.stop();
}
