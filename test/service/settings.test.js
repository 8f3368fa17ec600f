import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import test from 'ava';
import { Catalogue } from '../../dist/models/catalogue.js';
import { readSettings } from '../../dist/settings/index.js';
import { temporaryFolder } from '../support/service.js';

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
    SYRINX_PRICES: 'kokoro-82m-v1=0.0000001',
    SYRINX_TRUSTED_PROXIES: '10.0.0.0/8, nginx',
    SYRINX_CLAMD: 'clamd',
  };
  const { message } = t.throws(() => readSettings(bad));
  for (const [name, value] of Object.entries(bad)) t.regex(message, new RegExp(`${name} must be .*"${value}"`));
});

test('a file gives the settings that the environment leaves out, and may hold no others', (t) => {
  const SYRINX_SETTINGS_FILE = join(temporaryFolder(), 'syrinx.env');
  t.throws(() => readSettings({ SYRINX_SETTINGS_FILE }), { message: /SYRINX_SETTINGS_FILE.*no such file/ });
  writeFileSync(SYRINX_SETTINGS_FILE, '\ufeff# Ours\r\nSYRINX_PORT=1\r\n\r\nSYRINX_CURRENCY = "EUR"\r\n');
  t.like(readSettings({ SYRINX_SETTINGS_FILE, SYRINX_PORT: '2', SYRINX_CURRENCY: '' }), { port: 2, currency: 'EUR' });
  writeFileSync(SYRINX_SETTINGS_FILE, 'SYRINX_PRICE=a=1');
  t.throws(() => readSettings({ SYRINX_SETTINGS_FILE }), { message: /no setting SYRINX_PRICE$/ });
});

function settingsFrom(content, folder = temporaryFolder()) {
  const SYRINX_SETTINGS_FILE = join(folder, 'syrinx.env');
  writeFileSync(SYRINX_SETTINGS_FILE, content);
  return readSettings({ SYRINX_SETTINGS_FILE });
}

test('a file as people save it gives the same settings as a clean one', (t) => {
  const clean = settingsFrom('SYRINX_PORT=1\nSYRINX_CURRENCY=€\n');
  t.like(clean, { port: 1, currency: '€' });
  for (const content of [
    'SYRINX_PORT=1\n \n\t\nSYRINX_CURRENCY=€',
    '  # Ours\n\tSYRINX_PORT=1\t\n  # SYRINX_PORT=2\nexport SYRINX_CURRENCY="€" # Euros\n# SYRINX_PORT=3',
    '# Ours\rSYRINX_PORT=1\rSYRINX_CURRENCY=€\r',
    'SYRINX_DATA_DIR=\nSYRINX_PORT = 1\nSYRINX_CURRENCY=€\n',
    Buffer.from('\ufeffSYRINX_PORT=1\r\nSYRINX_CURRENCY=€\r\n', 'utf16le'),
  ]) {
    t.deepEqual(settingsFrom(content), clean);
  }
});

test('a line of a file that sets nothing is named', (t) => {
  for (const line of ['SYRINX_CONCURRENCY: 2', 'SYRINX_PRICES kokoro-82m-v1=1', '=2']) {
    t.throws(() => settingsFrom(`SYRINX_PORT=1\n${line}\n`), { message: /line 2 is not NAME=value/ });
  }
});

test("a file's folders are relative to it, and ~ is the home folder", (t) => {
  const folder = temporaryFolder();
  t.like(settingsFrom('SYRINX_DATA_DIR=data\nSYRINX_RULES_DIR=~/rules', folder), {
    dataDirectory: join(folder, 'data'),
    rulesDirectory: join(homedir(), 'rules'),
  });
  t.is(readSettings({ SYRINX_DATA_DIR: '~/data' }).dataDirectory, join(homedir(), 'data'));
});

test('a price for an unknown model is refused', (t) => {
  t.throws(() => new Catalogue(readSettings({ SYRINX_PRICES: 'kokoro=1' })), {
    message: /SYRINX_PRICES.*"kokoro"/,
  });
});
