import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { Client } from './accounts.js';
import { Service, temporaryFolder, until } from './service.js';

const CALLERS = 10;
const PRICES = { 'kokoro-82m-v1': 7_000_001n, 'parakeet-0.6b-v3': 3_000_001n };

/** Each gives the seconds of audio in a reply, and rejects unless the reply is complete. */
const requestsWith = (clip) => [
  [(speech) => speech.stt(clip), async (response) => (await response.json()).duration_s],
  // Silence takes no work, so its callers keep the ledger busy and a kill often lands within a charge.
  ...['Yes.', '…'].flatMap((text) =>
    [false, true].map((stream) => [
      (speech) => speech.tts({ text, output_format: 'pcm', stream }),
      async (response) => (await response.arrayBuffer()).byteLength / 48_000,
    ]),
  ),
];

/** Loads the service, and kills it some time after the first complete reply. */
async function round(service, key, clip, killAfterMs, seen) {
  const { speech } = new Client(service, key);
  const completeBefore = seen.complete.size;
  const requests = requestsWith(clip);
  const caller = async (_, index) => {
    const [send, secondsIn] = requests[index % requests.length];
    for (;;) {
      const response = await send(speech);
      if (response.ok) seen.complete.set(response.headers.get('x-request-id'), await secondsIn(response));
      else seen.refusals.push(await response.text());
    }
  };
  const callers = Promise.allSettled(Array.from({ length: CALLERS }, caller));
  await until(() => seen.complete.size > completeBefore || seen.refusals.length > 0);
  await sleep(killAfterMs);
  await service.stop('SIGKILL');
  await callers;
}

/** Kills a busy service `rounds` times, throws unless its books are right after that, and gives what it counted. */
export async function checkCrashes(rounds) {
  const settings = {
    SYRINX_DATA_DIR: join(temporaryFolder(), 'data'),
    SYRINX_PRICES: Object.entries(PRICES)
      .map(([model, micros]) => `${model}=${Number(micros) / 1e6}`)
      .join(),
    SYRINX_TTS_ALLOWANCE_MINUTES: '0',
    SYRINX_STT_ALLOWANCE_MINUTES: '0',
    SYRINX_RESERVATION_SECONDS: '1',
  };
  let service = await Service.start(settings);
  const clip = await service.say('No.');
  // With no slot to spare, one that leaked would show as a refusal.
  const limits = { concurrency: CALLERS, requests_per_minute: 1e6 };
  const customer = await new Client(service).newCustomer({ balance: '100000', limits });
  const readOnce = (sql) => {
    const connection = new Sqlite(join(service.dataFolder, 'syrinx.db'), { readonly: true });
    const value = connection.prepare(sql).pluck().get();
    connection.close();
    return value;
  };

  const seen = { complete: new Map(), refusals: [] };
  for (let index = 0; index < rounds; index++) {
    await round(service, customer.key, clip, (index * 137) % 700, seen);
    service = await Service.start(settings);
  }
  try {
    const charges = await new Client(service).chargesOf(customer);
    const secondsById = new Map(charges.map(({ reference, audio_seconds }) => [reference, audio_seconds]));
    assert.deepEqual(seen.refusals, []);
    assert.equal(secondsById.size, charges.length, 'a request was charged twice');
    for (const [id, seconds] of seen.complete) assert.equal(secondsById.get(id), seconds, id);

    const owed = charges.reduce(
      (sum, { model, audio_seconds }) => sum + BigInt(Math.round(audio_seconds * 24_000)) * PRICES[model],
      0n,
    );
    const { balance } = await new Client(service, customer.key).call('GET /v1/account');
    assert.equal(BigInt(balance.replace('.', '')), 100_000_000_000n - owed / (24_000n * 60n));
    await until(() => readOnce('select count(*) from reservations') === 0);
    assert.equal(readOnce('pragma integrity_check'), 'ok');
    return { complete: seen.complete.size, charged: charges.length };
  } finally {
    await service.stop();
  }
}
