import { resolve } from 'node:path';
import test from 'ava';
import { readSettings } from '../../dist/settings.js';

test("the defaults are local and are the interface's limits, and an empty variable counts as unset", (t) => {
  t.like(readSettings({ SYRINX_HOST: '', SYRINX_PORT: ' ' }), {
    host: '127.0.0.1',
    port: 8400,
    maxTextCharacters: 10_000,
    maxUploadBytes: 50 * 2 ** 20,
    maxAudioSeconds: 1800,
  });
});

test('folders are made absolute, and a hub may end in a slash', (t) => {
  t.like(readSettings({ SYRINX_MODELS_DIR: 'here', HF_ENDPOINT: 'https://hub.example/' }), {
    modelsDirectory: resolve('here'),
    hubUrl: 'https://hub.example',
  });
});

test('every bad setting is named, with its value', (t) => {
  const bad = {
    SYRINX_PORT: '70000',
    HF_ENDPOINT: 'hub',
    SYRINX_DEVICE: 'tpu',
    SYRINX_THREADS: '1.5',
    SYRINX_MAX_UPLOAD_MB: '50MB',
  };
  const { message } = t.throws(() => readSettings(bad));
  for (const [name, value] of Object.entries(bad)) t.regex(message, new RegExp(`${name} must be .*"${value}"`));
});
