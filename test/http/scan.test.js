import test from 'ava';
import { findClamd } from '../../scripts/lib/system.js';
import { assertRefusal, Client } from '../support/accounts.js';
import { audioFile, silence } from '../support/audio.js';
import { MARKER, startClamd } from '../support/clamd.js';
import { EICAR } from '../support/payloads.js';
import { Service, syrinx } from '../support/service.js';

const withClamd = findClamd() ? test.serial : test.serial.skip;

withClamd('4.2, 7.1: malware gets 422, an upload that cannot be scanned gets 503, and neither is billed', async (t) => {
  const clamd = await startClamd(t);
  const settings = { SYRINX_CLAMD: clamd.address };
  const service = await Service.start(settings);
  t.teardown(() => service.stop());
  t.like(await service.logged(({ msg }) => msg === 'ready'), {
    scanners: [
      { name: 'YARA', ok: true },
      { name: 'ClamAV', ok: true },
    ],
  });
  const owner = new Client(service);
  const client = await owner.newCustomer();
  const clean = await audioFile(silence(1), 'wav');
  await client.speech.hear(clean);

  for (const [payload, scanner] of [
    [EICAR, /YARA rule/],
    [MARKER, /ClamAV signature/],
  ]) {
    const { request_id } = await assertRefusal(
      t,
      client.speech.stt(Buffer.concat([clean, payload])),
      422,
      'malware_detected',
    );
    t.regex((await service.logged((line) => line.request_id === request_id)).err.message, scanner);
  }
  await clamd.stop();
  await assertRefusal(t, client.speech.stt(clean), 503, 'service_unavailable');
  t.is((await owner.chargesOf(client)).length, 1);

  const { status, stdout } = await syrinx(['doctor'], { settings });
  t.is(status, 1);
  t.regex(stdout, /^FAILED +ClamAV/m);
});

test.serial('doctor reports the device, the models, the scanners and the data folder', async (t) => {
  const { status, stdout } = await syrinx(['doctor'], { settings: { SYRINX_MIN_FREE_DISK_GB: '0' } });
  t.is(status, 0, stdout);
  t.regex(stdout, /^ok +device.*^ok +kokoro.*^ok +parakeet.*^ok +YARA.*^off +ClamAV.*^ok +data folder/ms);
});
