// A small installation with something in every part, and the check that a copy of it is whole.
import { Authenticator } from '../../dist/accounts/authenticator.js';
import { hashKey } from '../../dist/accounts/keys.js';
import { Ledger } from '../../dist/billing/ledger.js';
import { secondsToTicks } from '../../dist/billing/units.js';
import { ClonedVoices } from '../../dist/cloning/cloned-voices.js';
import { getClone } from '../../dist/cloning/clones.js';
import { Recordings } from '../../dist/cloning/recordings.js';
import { listEntries } from '../../dist/history/entries.js';
import { newId } from '../../dist/ids.js';
import { listAuditLog } from '../../dist/management/audit.js';
import { createInvite } from '../../dist/management/invites.js';
import { createKey } from '../../dist/management/keys.js';
import { getBalance, listLedger, topUp } from '../../dist/management/money.js';
import { createOrganisation } from '../../dist/management/organisations.js';
import { join, signIn } from '../../dist/management/sign-in.js';
import { getUsage } from '../../dist/management/usage.js';
import { Catalogue } from '../../dist/models/catalogue.js';
import { timestamp } from '../../dist/time.js';
import { archiveOf } from './history.js';

const organisationId = 'org_acme';
const KEY = 'syx_live_fixture';
const PERSON = { email: 'ada@example.com', password: 'correct horse battery' };
const AUDIO = Buffer.from('stands for audio');
const SAMPLES = Float32Array.of(0, 0.25, -0.5, 1);
const VOICE = { name: 'Zoë', language: 'en-US', state: 'ready', consent: 'She agreed.' };
const BLEND = { shares: [{ voice: 'af_heart', timbre: 1, manner: 1 }], pitchLevel: 1.1, gains: [0, -1] };

const visitorOf = ({ store, settings }) => ({ store, settings, address: undefined, tokens: {} });
const minuteBy = (keyId, requestId) => ({
  ...{ organisationId, keyId, requestId, model: 'kokoro-82m-v1', task: 'tts' },
  ...{ price: 1_500_000, ticks: secondsToTicks(60) },
});

export async function populate(owner) {
  const manager = { ...owner, settings: { ...owner.settings, allowanceMinutes: { tts: 0, stt: 0 } } };
  const { store, settings } = manager;
  await createOrganisation(manager, { name: 'Acme', history_days: 36_500 }, organisationId);
  const { id: keyId } = await createKey(manager, organisationId, { name: 'Production', limits: { concurrency: 3 } });
  await store
    .updateTable('api_keys')
    .set({ hash: hashKey(KEY) })
    .where('id', '=', keyId)
    .execute();
  await topUp(manager, organisationId, { amount: '25', reference: 'invoice-1' });
  await new Ledger(store, settings).charge(minuteBy(keyId, 'req_1'));

  const { archive } = archiveOf({ store, settings: { ...settings, minFreeDiskBytes: 0 } });
  const spoken = { model: 'kokoro-82m-v1', voice: 'af_heart', text: 'Good morning, Zoë.', format: 'pcm' };
  archive.add({ ...spoken, organisationId, keyId, requestId: 'req_1', seconds: 60, audio: AUDIO });
  await archive.drain();

  const [recordings, id] = [new Recordings(store, settings), newId('voice')];
  await recordings.writeSamples(id, SAMPLES);
  await recordings.adopt(store, id);
  const state = { ticks: 1, attempts: 1, blend: JSON.stringify(BLEND), leased_until: '', created_at: timestamp() };
  await store
    .insertInto('voices')
    .values({ id, organisation_id: organisationId, ...VOICE, ...state })
    .execute();

  const { token } = await createInvite(manager, organisationId, { email: PERSON.email, role: 'admin' }, 'http://x');
  await join(visitorOf(manager), { token, name: 'Ada', password: PERSON.password });
}

/** Reads all that `populate` made, or that a `format` could hold of it, and goes on with the books. */
export async function assertWhole(t, manager, format = '999') {
  const { store, settings } = manager;
  const caller = await new Authenticator(store, settings).identify(KEY);
  t.like(caller, { organisationId, limits: { concurrency: 3 } });
  const { data: usage } = await getUsage(manager, {
    organisation: organisationId,
    from: '2020-01-01',
    to: '2999-01-01',
  });
  t.like(usage, [{ key_name: 'Production', audio_seconds: 60, cost: '1.500000' }]);

  await new Ledger(store, settings).charge(minuteBy(caller.keyId, 'req_2'));
  t.like(await getBalance(manager, organisationId), { balance: '22.000000' });
  const { data: entries } = await listLedger(manager, organisationId, { limit: 9 });
  t.deepEqual(
    entries.map(({ reference }) => reference),
    ['req_2', 'req_1', 'invoice-1'],
  );
  await createKey(manager, organisationId, { name: 'Next' });
  const { data: changes } = await listAuditLog(manager, { limit: 99 });
  t.deepEqual([changes[0].action, changes.at(-1).action], ['key.create', 'organisation.create']);

  const { archive } = archiveOf(manager);
  const { data, retention } = await listEntries(archive, caller, { limit: 9, search: 'GOOD morning' });
  t.like({ data, retention }, { data: [{ text: 'Good morning, Zoë.' }], retention: { used_bytes: AUDIO.length } });
  t.deepEqual(Buffer.concat(await (await archive.files.read(data[0].id)).toArray()), AUDIO);

  if (format < '002') return;
  const { id } = await store.selectFrom('voices').select('id').executeTakeFirstOrThrow();
  t.like(await getClone({ ...manager, actor: caller }, id), VOICE);
  const voices = new ClonedVoices(store, { catalogue: new Catalogue(settings) });
  t.like(await voices.find(id, organisationId), { sound: BLEND });
  t.deepEqual(await new Recordings(store, settings).readSamples(id), SAMPLES);
  if (format >= '003') t.truthy((await signIn(visitorOf(manager), PERSON)).session);
}
