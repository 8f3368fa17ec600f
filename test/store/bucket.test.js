import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { Bucket } from '../../dist/store/bucket.js';
import { UnreachableError } from '../../dist/store/errors.js';

/** A bucket whose store answers every request with `reply`. */
async function bucketThat(t, reply) {
  const server = createServer((_, response) => reply(response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/audio`;
  return new Bucket({ url, region: 'us-east-1', accessKeyId: 'id', secretAccessKey: 'secret' }, 'installation');
}

test('a file that is dropped unread, as for HEAD or a hang-up, does not end the process', async (t) => {
  const bucket = await bucketThat(t, (response) => response.end('audio'));
  (await bucket.read('file')).destroy();
  await sleep(50);
  t.is(String(await buffer(await bucket.read('file'))), 'audio');
});

test('a file that is dropped halfway gives up its connection', async (t) => {
  let closed;
  const bucket = await bucketThat(t, (response) => {
    closed = once(response, 'close');
    response.write('au');
  });
  (await bucket.read('file')).destroy();
  await t.notThrowsAsync(closed);
});

test('a store that fails within a file counts as away, also if that is before the reading begins', async (t) => {
  const bucket = await bucketThat(t, (response) => response.write('au', () => response.destroy()));
  for (const delayMs of [0, 50]) {
    const file = await bucket.read('file');
    await sleep(delayMs);
    await t.throwsAsync(buffer(file), { instanceOf: UnreachableError });
  }
});
