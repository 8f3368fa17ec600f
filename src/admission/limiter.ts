import type { Caller } from '../accounts/caller.js';
import type { Limits } from '../accounts/limits.js';
import { ServiceError } from '../errors.js';
import type { Store } from '../store/store.js';
import { type Clock, DAY_MS, dayOf, timestamp } from '../time.js';
import { type Gauge, type Gauges, requireWithin, Tally, tightest } from './windows.js';

/** Each kind of route has its own count, so that heavy use of one never locks a key out of another. */
export type Bucket = 'speech' | 'discovery' | 'management';

/** The tightest limit on requests and, if there is one, on audio minutes. */
export interface Standing {
  requests: Gauge | undefined;
  audio: Gauge | undefined;
}

const ALL_MODELS = '';

/** One key's counts. */
class KeyCounts {
  readonly buckets = { speech: new Tally(), discovery: new Tally(), management: new Tally() };
  private readonly models = new Map([[ALL_MODELS, this.buckets.speech]]);
  inFlight = 0;
  sockets = 0;
  lastUsedMs = 0;
  savedUseMs = 0;
  /** Requests that the database has yet to be told of, by day and model. */
  unsaved = new Map<string, { day: string; model: string; requests: number }>();

  ofModel(model: string): Tally {
    const tally = this.models.get(model) ?? new Tally();
    this.models.set(model, tally);
    return tally;
  }

  noteUnsaved(day: string, model: string, requests: number): void {
    const key = `${day} ${model}`;
    this.unsaved.set(key, { day, model, requests: requests + (this.unsaved.get(key)?.requests ?? 0) });
  }
}

/** One request's passage through its key's limits. */
export class Pass {
  private model: string | undefined;
  private heldTicks = 0;
  private hasSlot = false;
  private hasSocket = false;

  constructor(
    private readonly counts: KeyCounts,
    private readonly limits: Limits,
    private readonly bucket: Bucket,
    private readonly now: Clock,
  ) {}

  get standing(): Standing {
    const { requests, audio } = this.measure();
    return { requests: tightest(requests), audio: tightest(audio) };
  }

  /** Counts the request, whether or not it is then refused. */
  count(): void {
    const nowMs = this.now();
    this.counts.lastUsedMs = nowMs;
    this.counts.buckets[this.bucket].addRequest(nowMs);
    if (this.bucket === 'speech') this.counts.noteUnsaved(dayOf(nowMs), ALL_MODELS, 1);
    requireWithin(this.measure());
  }

  takeSlot(): void {
    const { concurrency } = this.limits;
    if (this.counts.inFlight >= concurrency) {
      throw new ServiceError('concurrency_limit_exceeded', `This key may have ${concurrency} requests in progress.`, {
        retryAfterSeconds: 1,
      });
    }
    this.counts.inFlight++;
    this.hasSlot = true;
  }

  takeSocket(): void {
    const { sockets } = this.limits;
    if (this.counts.sockets >= sockets) {
      throw new ServiceError('concurrency_limit_exceeded', `This key may have ${sockets} sockets open.`, {
        retryAfterSeconds: 1,
      });
    }
    this.counts.sockets++;
    this.hasSocket = true;
  }

  /** Counts the request against a model's own limits, once its body has named the model. */
  countModel(model: string): void {
    const nowMs = this.now();
    this.model = model;
    this.counts.ofModel(model).addRequest(nowMs);
    this.counts.noteUnsaved(dayOf(nowMs), model, 1);
    const gauges: Gauges = { requests: [], audio: [] };
    this.counts.ofModel(model).measure(this.limits.models?.[model] ?? {}, nowMs, gauges);
    requireWithin(gauges);
  }

  /** Counts expected audio until the request ends, so that requests sent together cannot all take the last minute. */
  holdAudio(ticks: number): void {
    this.setHeld(0);
    requireWithin({ requests: [], audio: this.measure().audio });
    this.setHeld(ticks);
  }

  addAudio(ticks: number): void {
    this.setHeld(0);
    for (const tally of this.audioTallies()) tally.addAudio(ticks, this.now());
  }

  release(): void {
    this.setHeld(0);
    if (this.hasSlot) this.counts.inFlight--;
    if (this.hasSocket) this.counts.sockets--;
    this.hasSlot = this.hasSocket = false;
  }

  private setHeld(ticks: number): void {
    for (const tally of this.audioTallies()) tally.heldTicks += ticks - this.heldTicks;
    this.heldTicks = ticks;
  }

  private audioTallies(): Tally[] {
    return this.model === undefined ? [] : [this.counts.buckets.speech, this.counts.ofModel(this.model)];
  }

  private measure(): Gauges {
    const { counts, limits, bucket, model } = this;
    const nowMs = this.now();
    const gauges: Gauges = { requests: [], audio: [] };
    const ofBucket = bucket === 'speech' ? limits : { requests_per_minute: limits.discovery_per_minute };
    counts.buckets[bucket].measure(ofBucket, nowMs, gauges);
    if (model !== undefined) counts.ofModel(model).measure(limits.models?.[model] ?? {}, nowMs, gauges);
    return gauges;
  }
}

/** Counts in memory. A key's daily counts are read from the database on its first use, and written back by `save`. */
export class Limiter {
  private readonly keys = new Map<string, Promise<KeyCounts>>();
  private readonly loaded = new Map<string, KeyCounts>();

  constructor(
    private readonly store: Store,
    private readonly now: Clock = Date.now,
  ) {}

  async passFor(caller: Caller, bucket: Bucket): Promise<Pass> {
    const counts = this.keys.get(caller.keyId) ?? this.load(caller);
    this.keys.set(caller.keyId, counts);
    return new Pass(await counts, caller.limits, bucket, this.now);
  }

  /** Writes the daily request counts and the times of last use. Audio needs no saving: the ledger has it. */
  async save(): Promise<void> {
    const changes = [];
    for (const [keyId, counts] of this.loaded) {
      const { lastUsedMs, savedUseMs, unsaved, inFlight, sockets } = counts;
      if (lastUsedMs !== savedUseMs || unsaved.size > 0) {
        changes.push({ keyId, counts, lastUsedMs, rows: [...unsaved.values()] });
        unsaved.clear();
      } else if (inFlight + sockets === 0 && this.now() - lastUsedMs > DAY_MS) {
        this.loaded.delete(keyId);
        this.keys.delete(keyId);
      }
    }
    if (changes.length === 0) return;
    try {
      await this.write(changes);
      for (const { counts, lastUsedMs } of changes) counts.savedUseMs = lastUsedMs;
    } catch (error) {
      for (const { counts, rows } of changes)
        for (const row of rows) counts.noteUnsaved(row.day, row.model, row.requests);
      throw error;
    }
  }

  private write(
    changes: { keyId: string; lastUsedMs: number; rows: { day: string; model: string; requests: number }[] }[],
  ) {
    return this.store.transaction().execute(async (transaction) => {
      await transaction.deleteFrom('daily_requests').where('day', '<', dayOf(this.now())).execute();
      for (const { keyId, lastUsedMs, rows } of changes) {
        await transaction
          .updateTable('api_keys')
          .set({ last_used_at: timestamp(lastUsedMs) })
          .where('id', '=', keyId)
          .execute();
        if (rows.length === 0) continue;
        await transaction
          .insertInto('daily_requests')
          .values(rows.map((row) => ({ ...row, key_id: keyId })))
          .onConflict((conflict) =>
            conflict
              .columns(['day', 'key_id', 'model'])
              .doUpdateSet((row) => ({ requests: row('daily_requests.requests', '+', row.ref('excluded.requests')) })),
          )
          .execute();
      }
    });
  }

  private async load({ keyId, organisationId }: Caller): Promise<KeyCounts> {
    const nowMs = this.now();
    const today = { day: dayOf(nowMs), key_id: keyId };
    const [requests, audio] = await Promise.all([
      this.store
        .selectFrom('daily_requests')
        .selectAll()
        .where((row) => row.and(today))
        .execute(),
      this.store
        .selectFrom('daily_usage')
        .selectAll()
        .where((row) => row.and({ ...today, organisation_id: organisationId }))
        .execute(),
    ]).catch((error: unknown) => {
      this.keys.delete(keyId);
      throw error;
    });
    const counts = new KeyCounts();
    counts.lastUsedMs = counts.savedUseMs = nowMs - 1;
    for (const row of requests) counts.ofModel(row.model).requests.day.add(row.requests, nowMs);
    for (const row of audio) {
      for (const model of [ALL_MODELS, row.model]) counts.ofModel(model).ticks.day.add(row.ticks, nowMs);
    }
    this.loaded.set(keyId, counts);
    return counts;
  }
}
