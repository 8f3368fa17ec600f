// A user's program. The tests type-check it, and scripts/check/packages.js also runs it in an installed package.
import assert from 'node:assert/strict';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { openSyrinx, ServiceError, type Syrinx, toVtt, type Transcript } from 'syrinx';

export async function mistakes(syrinx: Syrinx): Promise<void> {
  // @ts-expect-error There is no such format.
  await syrinx.speak('Hello.', { format: 'midi' });
  // @ts-expect-error A path is not a file's bytes.
  await syrinx.transcribe('hello.wav');
  // @ts-expect-error A chunk is a Buffer.
  for await (const chunk of await syrinx.speakStream('Hello.')) chunk.toUpperCase();
}

const syrinx = openSyrinx({ onProgress: (step, fraction) => console.error(step, fraction) });
try {
  const { audio, words } = await syrinx.speak('Hello there.', { voice: 'af_heart', format: 'mp3' });
  const transcript: Transcript = await syrinx.transcribe(audio, { vocabulary: ['Syrinx'] });
  assert.match(toVtt(transcript), /hello/i);
  assert.equal(words.length, 2);
  assert((await syrinx.voices()).some(({ id }) => id === 'af_heart'));
  await pipeline(await syrinx.speakStream('Hello.'), createWriteStream('hello.wav'));
  await assert.rejects(syrinx.speak(''), (error) => error instanceof ServiceError && error.code === 'validation_error');
} finally {
  await syrinx.close();
}
