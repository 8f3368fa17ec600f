import test from 'ava';
import { silentFile } from '../support/audio.js';
import { decoderWith } from '../support/decoding.js';

test('a clip does not wait for small files of long audio', async (t) => {
  const [long, clip] = await Promise.all([silentFile(3600, 'flac'), silentFile(1, 'flac')]);
  t.true(long.length < 2 ** 20);
  const decoder = decoderWith(t, { maxChildren: 2 });
  const finished = [];
  const decode = async (bytes) => finished.push((await decoder.decode(bytes, { maxSeconds: 3600 })).seconds);
  await Promise.all([long, long, clip].map(decode));
  t.deepEqual(finished.map(Math.round), [1, 3600, 3600]);
});
