import test from 'ava';
import { LoadedVoices } from '../../dist/piper/loaded.js';
import { readVoiceFile } from '../../dist/piper/voice-file.js';
import { engineFor, wholeOf } from '../engine/support/models.js';
import { installedPath, LJSPEECH } from '../support/piper.js';

const UTTERANCE = { phonemes: 'jˈɛs.', voice: '0', speed: 1 };

/** A real engine whose loads are counted, with room for this many voices. Each `version` is a voice of its own. */
async function setUp(t, room) {
  const engine = engineFor(t);
  const counts = { loads: 0, held: 0 };
  const counting = {
    async loadSynthesizer(...request) {
      const loaded = await engine.loadSynthesizer(...request);
      counts.loads++;
      counts.held++;
      const unload = () => {
        counts.held--;
        loaded.unload();
      };
      return { ...loaded, unload };
    },
  };
  const file = await readVoiceFile(installedPath(`${LJSPEECH}.onnx`), '');
  const voices = new LoadedVoices(counting, { piperMemoryBytes: Math.floor(room * file.bytes) });
  return { counts, open: (version) => voices.synthesizer({ ...file, version }) };
}

test.serial('callers share a load, and the voice that was idle longest makes room', async (t) => {
  const { counts, open } = await setUp(t, 2);
  await Promise.all(['a', 'a', 'b'].map(open));
  for (const version of ['a', 'c', 'a']) await open(version);
  t.deepEqual(counts, { loads: 3, held: 2 });
});

test.serial('more voices at once than there is room for all speak, sentence after sentence', async (t) => {
  const { counts, open } = await setUp(t, 0.5);
  const speak = async (version) => {
    const synthesizer = await open(version);
    const first = await wholeOf(synthesizer.synthesize(UTTERANCE));
    t.true(synthesizer.estimateSeconds(10) > 0);
    return [first, await wholeOf(synthesizer.synthesize(UTTERANCE))];
  };
  const [first, ...rest] = (await Promise.all(['a', 'b', 'c'].map(speak))).flat();
  for (const audio of rest) t.deepEqual(audio, first);
  t.is(counts.held, 1);
});
