import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import test from 'ava';
import { openSyrinx, ServiceError, toSrt } from 'syrinx';
import { temporaryFolder } from '../support/service.js';
import { wordsOf } from '../support/words.js';

const SENTENCE = 'The train leaves at noon.';
const LONG_TEXT = 'This goes on for a long while. '.repeat(300);

const settings = { SYRINX_DATA_DIR: join(temporaryFolder(), 'data') };
const syrinx = openSyrinx({ settings });
test.after.always(() => syrinx.close());

test.serial('what is spoken, whole or as a stream, is transcribed', async (t) => {
  const { audio, seconds, words } = await syrinx.speak(SENTENCE);
  t.is(audio.toString('latin1', 0, 4), 'RIFF');
  t.true(words.at(-1).end <= seconds);
  const stream = await syrinx.speakStream(SENTENCE, { voice: 'bf_emma', format: 'mp3' });

  for (const transcript of await Promise.all([audio, await buffer(stream)].map((file) => syrinx.transcribe(file)))) {
    t.deepEqual(wordsOf(transcript.text), wordsOf(SENTENCE));
    t.regex(toSrt(transcript), /^1\n00:00:00,\d+ --> .*\nThe train/);
  }
  t.deepEqual(
    stream.words.map(({ text }) => text),
    words.map(({ text }) => text),
  );
});

test.serial('the voices of every model are listed', async (t) => {
  const ids = (await syrinx.voices()).map(({ id }) => id);
  for (const id of ['af_heart', 'alloy', 'en_US-ljspeech-medium']) t.true(ids.includes(id), id);
});

test.serial('a mistake rejects with a code and a message that names it', async (t) => {
  for (const [call, message, code = 'validation_error'] of [
    [() => syrinx.speak(42), /must be a string/],
    [() => syrinx.speak('Hi', { voice_id: 'bf_emma' }), /"voice_id"/],
    [() => syrinx.speak('Hi', { format: 'xyz' }), /wav, mp3/],
    [() => syrinx.speakStream('Hi', { voice: 'nobody' }), /"nobody"/],
    [() => syrinx.transcribe('talk.wav'), /readFile/],
    [() => syrinx.transcribe(Buffer.from('This is no audio.')), /WAV/i],
    [() => syrinx.speak('Hi', { pronunciations: { Hi: 'ho' } }), /^options\.pronunciations: .*array/],
    [() => syrinx.speakStream('Hi', 'bf_emma'), /^options: .*object/],
    [() => syrinx.transcribe(Buffer.alloc(1), { vocabulary: 'Syrinx' }), /^options\.vocabulary: .*array/],
    [() => syrinx.load('other'), /"other"/],
    [() => syrinx.load(), /^model: .*string/],
  ]) {
    await t.throwsAsync(call, { instanceOf: ServiceError, code, message });
  }
  t.throws(() => openSyrinx({ threads: 0 }), { message: /SYRINX_THREADS/ });
  t.throws(() => openSyrinx({ settings: { SYRINX_THREAD: 1 } }), { message: /no setting SYRINX_THREAD\b/ });
  t.throws(() => openSyrinx({ settings: { SYRINX_SETTINGS_FILE: 'absent.env' } }), { message: /use .*absent\.env/ });
});

test.serial('a signal stops a call or a stream with its reason', async (t) => {
  const [caller, reason] = [new AbortController(), new Error('Enough.')];
  const { signal } = caller;
  const stream = await syrinx.speakStream(LONG_TEXT, { signal });
  const whole = syrinx.speak(LONG_TEXT, { signal });
  caller.abort(reason);
  await t.throwsAsync(whole, { is: reason });
  await t.throwsAsync(buffer(stream), { is: reason });
  await t.throwsAsync(syrinx.speak('Hi', { signal }), { is: reason });
});

test.serial('a program ends by itself, with a stream destroyed and nothing closed', async (t) => {
  const program = `import { openSyrinx } from 'syrinx';
    (await openSyrinx().speakStream(${JSON.stringify(LONG_TEXT)})).destroy();`;
  await t.notThrowsAsync(promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program]));
});

test.serial('closing fails the open calls and the later ones', async (t) => {
  const closed = { code: 'service_unavailable', message: /closed/ };
  const stream = await syrinx.speakStream(LONG_TEXT);
  const failures = [
    t.throwsAsync(syrinx.speak(LONG_TEXT), closed),
    t.throwsAsync(once(stream.resume(), 'end'), closed),
  ];
  await Promise.all([syrinx.close(), ...failures]);
  await t.throwsAsync(syrinx.voices(), closed);
});

test('looking for a cloned voice makes no database', async (t) => {
  const SYRINX_DATA_DIR = join(temporaryFolder(), 'data');
  const other = openSyrinx({ settings: { SYRINX_DATA_DIR } });
  t.teardown(() => other.close());
  await t.throwsAsync(other.speak(SENTENCE, { voice: `voice_${'0'.repeat(32)}` }), { message: /voice/ });
  t.false(existsSync(SYRINX_DATA_DIR));
});
