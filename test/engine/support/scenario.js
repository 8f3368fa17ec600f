// Run as a process or a worker, to see how an engine behaves when what surrounds it ends.
import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import { Engine } from '../../../dist/engine/index.js';
import { hiss } from '../../support/audio.js';
import { GREETING, load, MONOLOGUE, piecesOf, utterance, wholeOf } from './models.js';

async function startWork() {
  const engine = new Engine();
  const [recognizer, synthesizer] = await Promise.all([load(engine, 'parakeet'), load(engine, 'kokoro')]);
  const audio = synthesizer.synthesize(utterance(MONOLOGUE), { urgency: 'live' });
  await audio.next();
  piecesOf(audio);
  recognizer.recognize(hiss(30, 0.1));
  load(engine, 'parakeet');
}

const scenarios = {
  async idle() {
    const synthesizer = await load(new Engine(), 'kokoro');
    if ((await wholeOf(synthesizer.synthesize(utterance(GREETING)))).length > 0) console.log('spoke');
  },

  async exit() {
    await startWork();
    process.exit(7);
  },

  async work() {
    await startWork();
    parentPort.postMessage('busy');
  },

  async terminate() {
    const worker = new Worker(new URL(import.meta.url), { argv: ['work'] });
    await once(worker, 'message');
    await worker.terminate();
    await this.idle();
  },
};

await scenarios[process.argv[2]]();
