import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { readSettings } from '../../dist/settings/index.js';
import { syrinx, temporaryFolder } from '../support/service.js';
import { wordsOf } from '../support/words.js';

const SENTENCE = 'The library opens early on Monday.';

/** Settings under which this model is the only one that can be had. */
function onlyModel(id) {
  const folder = temporaryFolder();
  symlinkSync(join(readSettings().modelsDirectory, id), join(folder, id));
  return { SYRINX_MODELS_DIR: folder };
}

test.serial('say and transcribe work without a server, each with its own model alone', async (t) => {
  const path = join(temporaryFolder(), 'out.MP3');
  const speaking = onlyModel('kokoro-82m-v1');
  t.like(await syrinx(['say', SENTENCE, '-o', path, '--voice', 'bf_emma'], { settings: speaking }), {
    status: 0,
    stdout: '',
  });
  t.regex(readFileSync(path).toString('hex', 0, 3), /^(494433|fff)/);
  t.regex((await syrinx(['models', 'list'], { settings: speaking })).stdout, /parakeet.* not installed/);

  const { stdout } = await syrinx(['transcribe', path], { settings: onlyModel('parakeet-0.6b-v3') });
  t.deepEqual(wordsOf(stdout), wordsOf(SENTENCE));
});

test.serial('say and transcribe work in a pipe', async (t) => {
  const { bytes } = await syrinx(['say', '-o', '-', '-f', 'flac', '-s', '1.2'], { input: `\ufeff${SENTENCE}\r\n` });
  const transcript = JSON.parse((await syrinx(['transcribe', '-', '--format', 'json'], { input: bytes })).stdout);
  t.deepEqual(wordsOf(transcript.text), wordsOf(SENTENCE));
  t.is(transcript.language, 'en');
});

test.serial('a mistake gets one line that names it', async (t) => {
  const cases = [
    [['say', 'Hi', '-o', 'out.xyz'], /wav, mp3/],
    [['say', 'Hi', '--voice', 'nobody'], /"nobody"/],
    [['say', 'Hi', '--speed', 'fast'], /--speed/],
    [
      ['say', 'Hi', '-o', join(temporaryFolder(), 'absent/out.wav')],
      /write .*absent.out.wav: no such file or directory.$/m,
    ],
    [['say', 'Hi', '-o', temporaryFolder()], /^syrinx: Could not write .*: it is a folder/],
    [['say'], /stdin is not UTF-8/, {}, Buffer.from('Un café noir.', 'latin1')],
    [['transcribe', 'absent.wav'], /^syrinx: Could not read absent.wav: no such file or directory.$/m],
    [['transcribe', temporaryFolder()], /^syrinx: Could not read .*: it is a folder/],
    [['keys', 'create', '--name', 'a', '--limits', '{"concurrency": 0}'], /--limits concurrency: /],
    [['keys', 'create', '--name', 'a', '--allowlist', '::1,10.0.0.256'], /--allowlist "10.0.0.256": /],
    [['maintenance', '--message', 'Back at noon'], /maintenance on/],
    [['models', 'pull', 'other'], /kokoro-82m-v1, parakeet/],
    [['keys', 'create'], /--name/],
    // Without a terminal, the service's line is JSON.
    [
      ['serve'],
      /"msg":"SYRINX_PORT must be a whole number from 0 to 65535, but is \\"http\\"/,
      { SYRINX_PORT: 'http' },
    ],
  ];
  for (const [args, message, settings, input] of cases) {
    const { status, stderr } = await syrinx(args, { settings, input });
    t.is(status, 1);
    t.regex(stderr, message);
    t.is(stderr.trim().split('\n').length, 1, stderr);
  }
});

test.serial('keys create prints the key alone, also when several race to make the database', async (t) => {
  const settings = { SYRINX_DATA_DIR: join(temporaryFolder(), 'data') };
  const runs = await Promise.all(
    ['a', 'b', 'c', 'd'].map((name) => syrinx(['keys', 'create', '--name', name], { settings })),
  );
  for (const { stdout, stderr } of runs) t.regex(stdout, /^syx_live_[0-9a-f]{48}\n$/, stderr);
  t.is(new Set(runs.map(({ stdout }) => stdout)).size, 4);
});

test.serial('a command whose output is lost fails, and says so once', async (t) => {
  const wrapper = ['sh', '-c', 'exec "$@" >/dev/full', 'sh'];
  for (const args of [
    ['keys', 'create', '--name', 'a'],
    ['usage', '--json'],
    ['usage', '--csv'],
  ]) {
    t.like(await syrinx(args, { wrapper }), {
      status: 1,
      stderr: 'syrinx: Could not write to stdout: no space left on device.\n',
    });
  }
});

test.serial('doctor fails for a certificate that the service could not start with', async (t) => {
  const absent = join(temporaryFolder(), 'absent.pem');
  const settings = { SYRINX_TLS_CERT_FILE: absent, SYRINX_TLS_KEY_FILE: absent };
  t.regex((await syrinx(['doctor'], { settings })).stdout, /^FAILED +TLS .*SYRINX_TLS_CERT_FILE.*no such file/m);
});

test.serial('models verify passes the installed files, and names missing ones', async (t) => {
  const settings = onlyModel('kokoro-82m-v1');
  const { status, stdout, stderr } = await syrinx(['models', 'verify'], { settings });
  t.is(status, 1);
  t.regex(stdout, /kokoro-82m-v1: ok\n.*model.safetensors is missing/s);
  t.regex(stderr, /pull --repair parakeet-0.6b-v3/);
});

test.serial('voices lists every voice', async (t) => {
  t.is((await syrinx(['voices'])).stdout.match(/^[ab][fm]_\w+ +en-(US|GB)/gm).length, 28);
});

test.serial('voices makes no installation, which would bar a restore', async (t) => {
  const folder = temporaryFolder();
  t.like(await syrinx(['voices'], { settings: { SYRINX_DATA_DIR: folder } }), { status: 0 });
  t.deepEqual(readdirSync(folder), []);
});
