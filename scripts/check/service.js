import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { assertIsSentence, SENTENCE } from './support.js';

async function urlWhenReady(service) {
  for await (const line of createInterface(service.stdout)) {
    const { msg, url } = JSON.parse(line);
    if (msg === 'ready') return url;
  }
  throw new Error('The service ended before it was ready.');
}

async function useService(url, key) {
  async function call(path, { headers, ...options } = {}) {
    const response = await fetch(url + path, { ...options, headers: { authorization: `Bearer ${key}`, ...headers } });
    assert.equal(response.status, 200, path);
    return response;
  }
  const request = JSON.stringify({ text: SENTENCE, voice_id: 'af_heart' });
  const speech = await call('/v1/tts', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: request,
  });
  const form = new FormData();
  form.set('file', await speech.blob(), 'speech.wav');
  assertIsSentence((await (await call('/v1/stt', { method: 'POST', body: form })).json()).text);

  const page = await (await call('/', { headers: { accept: 'text/html' } })).text();
  const assets = page.match(/\/assets\/[^"]+/g) ?? [];
  assert(assets.length > 0, `The dashboard's page names no script:\n${page}`);
  for (const path of assets) assert.doesNotMatch((await call(path)).headers.get('content-type'), /html/, path);
  console.log(`serve: speech, a transcript, and the dashboard with ${assets.length} assets`);
}

/** Runs a command that serves, uses the service as a new owner would, and stops it. */
export async function checkService([command, ...args], dataDirectory, cwd) {
  const env = { ...process.env, SYRINX_PORT: '0', SYRINX_DATA_DIR: dataDirectory };
  const service = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(service, 'exit');
  try {
    const url = await urlWhenReady(service);
    service.stdout.resume();
    await useService(url, readFileSync(join(dataDirectory, 'owner-key'), 'utf8').trim());
  } finally {
    service.kill();
  }
  assert.deepEqual(await exited, [0, null]);
}
