// Speaks a few sentences in each of the engine's ways, for score.py. Takes the folder to write to.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../dist/engine/index.js';
import { Phonemizer, readAloud } from '../../dist/text/script.js';
import { foldersOf, load, wholeOf } from '../../test/engine/support/models.js';

const VOICES = ['af_heart', 'af_nicole', 'am_adam', 'am_michael', 'bf_isabella', 'bm_lewis'];
/** None of these is among the lines that the vocoder is calibrated on. */
const TEXTS = {
  word: ['Certainly.', 'Six?', 'Done!'],
  short: ['Press the green button to continue.', 'Is this seat free?', 'She closed the book, and turned off the lamp.'],
  long: [
    'Nobody in the village could remember a summer as long, as dry or as quiet as that one.',
    'The committee met twice in March, but its members could not agree on where the new library should stand, or on who should pay for it.',
  ],
};

const folder = process.argv[2];
const engine = new Engine();
const phonemizer = new Phonemizer();
const narrow = await load(engine, 'kokoro');
const exact = await load(engine, 'kokoro', { cacheDirectory: '', precision: 'fp32' });
const ways = { fp32: [exact, 'short'], buffered: [narrow, 'short'], streamed: [narrow, 'live'] };

const items = [];
for (const voice of VOICES) {
  const language = voice.startsWith('b') ? 'en-GB' : 'en-US';
  for (const [length, texts] of Object.entries(TEXTS)) {
    for await (const { phonemes } of readAloud(texts.join('\n\n'), { phonemizer, language, maxPhonemes: 510 })) {
      for (const [way, [synthesizer, urgency]] of Object.entries(ways)) {
        const samples = await wholeOf(synthesizer.synthesize({ phonemes, voice, speed: 1 }, { urgency }));
        writeFileSync(join(folder, `${items.length}.${way}`), samples);
      }
      items.push({ voice, length, phonemes });
    }
  }
}
writeFileSync(join(folder, 'items.json'), JSON.stringify({ model: foldersOf('kokoro').directory, items }));
await phonemizer.close();
engine.close();
