import { z } from 'zod';
import { requireScope } from '../accounts/caller.js';
import { AudioError } from '../audio/decoder.js';
import { secondsToTicks, TICKS_PER_SECOND } from '../billing/units.js';
import { quote, ServiceError } from '../errors.js';
import { newId } from '../ids.js';
import { nameSchema } from '../management/fields.js';
import { atomically, type Manager, notFound, record } from '../management/manager.js';
import { requestedLanguage } from '../models/language-tag.js';
import type { Manifest } from '../models/manifest.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { timestamp } from '../time.js';
import { KOKORO, kokoroOf } from '../voices/kokoro.js';
import { isCloneId, type ListedVoice } from '../voices/types.js';
import { FAILURES, MAX_RECORDING_SECONDS } from './failures.js';
import { Recordings } from './recordings.js';

export interface NewClone {
  /** The bytes of an audio file. */
  file: Uint8Array;
  name: string;
  /** The sender's statement that the speaker agreed to this. */
  consent: string;
  language?: string;
}

const MAX_CONSENT_CHARACTERS = 2000;

const consentSchema = z
  .string()
  .trim()
  .max(MAX_CONSENT_CHARACTERS)
  .refine(
    (statement) => /[\p{L}\p{N}]/u.test(statement) && !/^(false|no|n|0|off|none|null|undefined)\W*$/i.test(statement),
    'Expected a statement that the speaker agreed to have their voice cloned.',
  );

function checked(field: string, schema: z.ZodType<string>, value: string): string {
  const { data, error } = schema.safeParse(value);
  if (error) throw new ServiceError('validation_error', `${field}: ${error.issues[0]?.message ?? ''}`);
  return data;
}

/** The tag of the library voices that speak the language, as near to the region as there are any. */
function spokenLanguage(model: Manifest, given?: string): string {
  const tag = requestedLanguage(model, given) ?? 'en';
  const tags = model.voices.map(({ language }) => language);
  return tags.find((one) => one === tag) ?? tags.find((one) => one.split('-')[0] === tag.split('-')[0]) ?? tag;
}

export const ownClones = (store: Store, organisationId: string) =>
  store.selectFrom('voices').where('organisation_id', '=', organisationId);

const asListed = ({
  id,
  name,
  language,
  state,
}: Pick<ListedVoice, 'id' | 'name' | 'language' | 'state'>): ListedVoice => ({
  id,
  name,
  language,
  gender: null,
  model: KOKORO,
  kind: 'cloned',
  state,
});

function describeClone(row: Omit<Schema['voices'], 'blend'>) {
  const { failure, warning, consent, ticks, created_at } = row;
  return {
    ...asListed(row),
    failure: failure && { code: failure, message: FAILURES[failure] },
    warning,
    consent,
    duration_s: ticks / TICKS_PER_SECOND,
    created_at,
  };
}

export type Clone = ReturnType<typeof describeClone>;

async function requireRoomForClone({ store, settings, actor }: Manager): Promise<void> {
  const clones = await ownClones(store, actor.organisationId).select('id').execute();
  if (clones.length < settings.maxVoices) return;
  throw new ServiceError('conflict', `An organisation may have ${settings.maxVoices} cloned voices. Delete one first.`);
}

async function decodeRecording({ decoder }: Runtime, file: Uint8Array, signal?: AbortSignal) {
  try {
    // Half a second more, since a codec pads a recording of exactly the longest length.
    return await decoder.decode(file, { maxSeconds: MAX_RECORDING_SECONDS + 0.5, signal });
  } catch (error) {
    if (!(error instanceof AudioError) || !error.reason.startsWith('too_long')) throw error;
    throw new ServiceError('validation_error', `The recording is longer than ${MAX_RECORDING_SECONDS} seconds.`);
  }
}

/** Scans, decodes and keeps the recording, and leaves the voice for an Enroller to find. */
export async function createClone(manager: Manager, runtime: Runtime, asked: NewClone, signal?: AbortSignal) {
  const { store, actor, settings } = manager;
  requireScope(actor, 'voices');
  const name = checked('name', nameSchema, asked.name);
  const consent = checked('consent', consentSchema, asked.consent);
  const language = spokenLanguage(kokoroOf(runtime.catalogue), asked.language);
  await requireRoomForClone(manager);
  const { samples, seconds } = await decodeRecording(runtime, asked.file, signal);

  const recordings = new Recordings(store, settings);
  const [id, now] = [newId('voice'), timestamp()];
  const { organisationId } = actor;
  const row = {
    ...{ id, organisation_id: organisationId, name, language, consent, ticks: secondsToTicks(seconds) },
    ...{ state: 'enrolling' as const, failure: null, warning: null, attempts: 0, leased_until: '', created_at: now },
  };
  await recordings.writeSamples(id, samples);
  try {
    signal?.throwIfAborted();
    await atomically(manager, async (inner) => {
      await requireRoomForClone(inner);
      if (!(await recordings.adopt(inner.store, id))) throw new Error('The recording waited too long for its voice.');
      await inner.store.insertInto('voices').values(row).execute();
      await record(inner, { organisationId, action: 'voice.create', subject: id, details: { name, consent } });
    });
  } catch (error) {
    await recordings.abandon(id);
    throw error;
  }
  return describeClone(row);
}

export async function listClones(store: Store, organisationId: string): Promise<ListedVoice[]> {
  const query = ownClones(store, organisationId).select(['id', 'name', 'language', 'state']).orderBy('id');
  return (await query.execute()).map(asListed);
}

/** Another organisation's voice looks like one that does not exist, also to an operator. */
export async function getClone({ store, actor }: Manager, id: string): Promise<Clone> {
  const row = await ownClones(store, actor.organisationId).selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('voice');
  return describeClone(row);
}

export async function deleteClone(manager: Manager, id: string): Promise<void> {
  requireScope(manager.actor, 'voices');
  if (!isCloneId(id)) throw new ServiceError('not_found', `There is no cloned voice ${quote(id)}.`);
  const { organisationId } = manager.actor;
  const recordings = new Recordings(manager.store, manager.settings);
  await atomically(manager, async (inner) => {
    const { name } = await getClone(inner, id);
    await inner.store.deleteFrom('voices').where('id', '=', id).execute();
    await recordings.discard(inner.store, [id]);
    await record(inner, { organisationId, action: 'voice.delete', subject: id, details: { name } });
  });
  await recordings.purge([id]);
}
