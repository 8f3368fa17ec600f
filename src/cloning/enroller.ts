import { atomically, record } from '../management/manager.js';
import { repeat } from '../repeat.js';
import type { Runtime } from '../runtime/runtime.js';
import { StorageError } from '../store/errors.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { timestamp } from '../time.js';
import { enrol } from './enrolment.js';
import { UnfitRecording } from './failures.js';
import { Recordings } from './recordings.js';

type Claim = Pick<Schema['voices'], 'id' | 'organisation_id' | 'language' | 'attempts'>;
type Outcome = Pick<Schema['voices'], 'state'> & Partial<Pick<Schema['voices'], 'blend' | 'warning' | 'failure'>>;

interface Log {
  info(fields: object, message: string): void;
  error(fields: { voice_id: string; err: unknown }, message: string): void;
}

/** After a crash, a voice waits this long for another process to take it. */
const LEASE_MS = 10_000;
const RENEW_MS = 1000;
/** So that a recording which brings the process down cannot do so for ever. */
const MAX_ATTEMPTS = 4;

/**
 * Works through the voices that are enrolling. The database is the queue: a process leases a voice, and the count of
 * attempts tells its lease from a later one.
 */
export class Enroller {
  private readonly recordings: Recordings;
  private lastOrganisation = '';

  constructor(
    private readonly store: Store,
    private readonly runtime: Runtime,
    private readonly log: Log,
  ) {
    this.recordings = new Recordings(store, runtime.settings);
  }

  /** Enrols one voice after another until none waits. Organisations take turns. */
  async enrolWaiting(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const waiting = await this.store
        .selectFrom('voices')
        .select(({ fn }) => ['organisation_id', fn.min('id').as('id')])
        .where('state', '=', 'enrolling')
        .where('leased_until', '<', timestamp())
        .groupBy('organisation_id')
        .orderBy('organisation_id')
        .execute();
      const next = waiting.find((voice) => voice.organisation_id > this.lastOrganisation) ?? waiting[0];
      if (!next) return;
      this.lastOrganisation = next.organisation_id;
      await this.enrolOne(next.id, signal);
    }
  }

  /** Does nothing if the voice is no longer enrolling, or another process has it. */
  async enrolOne(id: string, signal: AbortSignal, onProgress?: (fraction: number) => void): Promise<void> {
    const claim = await this.store
      .updateTable('voices')
      .set((row) => ({ attempts: row('attempts', '+', 1), leased_until: timestamp(Date.now() + LEASE_MS) }))
      .where('id', '=', id)
      .where('state', '=', 'enrolling')
      .where('leased_until', '<', timestamp())
      .returning(['id', 'organisation_id', 'language', 'attempts'])
      .executeTakeFirst();
    if (!claim) return;

    const ended = new AbortController();
    const renew = async () => {
      if (!(await this.update(claim, { leased_until: timestamp(Date.now() + LEASE_MS) }))) ended.abort();
    };
    const stopRenewing = repeat(RENEW_MS, renew, (err) => {
      this.log.error({ voice_id: id, err }, 'the lease on an enrolment was not renewed');
    });
    const outcome = await this.attempt(claim, AbortSignal.any([signal, ended.signal]), onProgress);
    ended.abort();
    await stopRenewing();
    // Neither an outage nor an orderly stop is the recording's fault. After a failure, the lease is the pause before a retry.
    if (outcome === 'outage') await this.update(claim, { attempts: claim.attempts - 1 });
    else if (outcome) await this.finish(claim, outcome);
    else if (signal.aborted) await this.update(claim, { leased_until: '', attempts: claim.attempts - 1 });
  }

  private async attempt(claim: Claim, signal: AbortSignal, onProgress?: (fraction: number) => void) {
    const failed = (failure: Outcome['failure']): Outcome => ({ state: 'failed', failure });
    if (claim.attempts > MAX_ATTEMPTS) return failed('internal_error');
    try {
      const samples = await this.recordings.readSamples(claim.id);
      const job = { signal, urgency: 'bulk', owner: claim.organisation_id } as const;
      const { blend, warning } = await enrol(this.runtime, samples, { language: claim.language, job, onProgress });
      return { state: 'ready', blend: JSON.stringify(blend), warning } satisfies Outcome;
    } catch (err) {
      if (err instanceof UnfitRecording) return failed(err.failure);
      if (signal.aborted) return undefined;
      this.log.error({ voice_id: claim.id, err }, 'an enrolment failed');
      if (err instanceof StorageError) return 'outage';
      return claim.attempts === MAX_ATTEMPTS ? failed('internal_error') : undefined;
    }
  }

  private async finish(claim: Claim, outcome: Outcome): Promise<void> {
    const { id, organisation_id: organisationId } = claim;
    const { state, failure } = outcome;
    const actor = { keyId: 'service', organisationId, scopes: [] };
    const isOurs = await atomically({ store: this.store, settings: this.runtime.settings, actor }, async (manager) => {
      if (!(await this.update(claim, outcome, manager.store))) return false;
      if (failure) await this.recordings.discard(manager.store, [id]);
      await record(manager, { organisationId, action: 'voice.enrol', subject: id, details: { state, failure } });
      return true;
    });
    if (!isOurs) return;
    if (failure) await this.recordings.purge([id]);
    this.log.info({ voice_id: id, state, failure }, 'enrolment ended');
  }

  /** False if the voice has been deleted, or another process has taken it over. */
  private async update({ id, attempts }: Claim, changes: Partial<Schema['voices']>, store = this.store) {
    const query = store.updateTable('voices').set(changes).where('id', '=', id).where('attempts', '=', attempts);
    return (await query.returning('id').executeTakeFirst()) !== undefined;
  }
}
