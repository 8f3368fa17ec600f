import type { Limits } from '../accounts/limits.js';
import { ServiceError } from '../errors.js';
import { type Clock, dayOf } from '../time.js';
import { ALL_MODELS, type Bucket, type Keeper, type KeyCounts } from './key-counts.js';
import { type Gauge, type Gauges, requireWithin, tightest } from './windows.js';

/** The tightest limit on requests and, if there is one, on audio minutes. */
export interface Standing {
  requests: Gauge | undefined;
  audio: Gauge | undefined;
}

/** One request's passage through its key's limits. */
export class Pass {
  private model: string | undefined;
  private heldTicks = 0;
  private place: 'slots' | 'sockets' | undefined;
  private isReleased = false;

  constructor(
    private readonly counts: KeyCounts,
    private readonly keeper: Keeper,
    private readonly limits: Limits,
    private readonly bucket: Bucket,
    private readonly now: Clock,
  ) {}

  get standing(): Standing {
    const { requests, audio } = this.measure();
    return { requests: tightest(requests), audio: tightest(audio) };
  }

  /** Counts the request, whether or not it is then refused. */
  async count(): Promise<void> {
    const { counts, bucket } = this;
    await this.keeper.run(counts, () => {
      const nowMs = this.now();
      counts.lastUsedMs = nowMs;
      counts.ofBucket(bucket).addRequest(nowMs);
      if (bucket === 'speech') counts.noteUnsaved(dayOf(nowMs), ALL_MODELS, 1);
      requireWithin(this.measure());
    });
  }

  takeSlot(): Promise<void> {
    return this.take('slots', this.limits.concurrency, 'requests in progress');
  }

  takeSocket(): Promise<void> {
    return this.take('sockets', this.limits.sockets, 'sockets open');
  }

  /** Counts the request against a model's own limits, once its body has named the model. */
  async countModel(model: string): Promise<void> {
    const { counts } = this;
    await this.keeper.run(counts, () => {
      const nowMs = this.now();
      this.model = model;
      counts.ofModel(model).addRequest(nowMs);
      counts.noteUnsaved(dayOf(nowMs), model, 1);
      requireWithin(this.measureModel(model, { requests: [], audio: [] }));
    });
  }

  /** Counts expected audio until the request ends, so that requests sent together cannot all take the last minute. */
  async holdAudio(ticks: number): Promise<void> {
    await this.keeper.run(this.counts, () => {
      if (this.isReleased) return;
      this.setHeld(0);
      requireWithin({ requests: [], audio: this.measure().audio });
      this.setHeld(ticks);
    });
  }

  /** It never rejects. */
  async addAudio(ticks: number): Promise<void> {
    await this.keeper.insist(this.counts, () => {
      this.setHeld(0);
      for (const model of this.audioModels()) this.counts.ofModel(model).addAudio(ticks, this.now());
    });
  }

  /** Other replicas know of it when this resolves, unless the database is away. It never rejects. */
  async release(): Promise<void> {
    const { counts, place, heldTicks } = this;
    this.isReleased = true;
    if (!place && heldTicks === 0) return;
    this.setHeld(0);
    if (place) counts.own[place]--;
    this.place = undefined;
    await this.keeper.insist(counts, () => undefined);
  }

  private async take(place: 'slots' | 'sockets', limit: number, what: string): Promise<void> {
    const { counts } = this;
    try {
      await this.keeper.run(counts, () => {
        if (counts.held((holding) => holding[place]) >= limit) {
          throw new ServiceError('concurrency_limit_exceeded', `This key may have ${limit} ${what}.`, {
            retryAfterSeconds: 1,
          });
        }
        counts.own[place]++;
        this.place = place;
      });
    } catch (error) {
      // The step may have run, and its commit failed.
      await this.release();
      throw error;
    }
  }

  private setHeld(ticks: number): void {
    const held = this.counts.own.ticks;
    for (const model of this.audioModels()) held[model] = (held[model] ?? 0) + ticks - this.heldTicks;
    this.heldTicks = ticks;
  }

  private audioModels(): string[] {
    return this.model === undefined ? [] : [ALL_MODELS, this.model];
  }

  private measure(): Gauges {
    const { counts, limits, bucket, model } = this;
    const gauges: Gauges = { requests: [], audio: [] };
    const ofBucket = bucket === 'speech' ? limits : { requests_per_minute: limits.discovery_per_minute };
    counts.ofBucket(bucket).measure(ofBucket, this.heldOf(ALL_MODELS), this.now(), gauges);
    return model === undefined ? gauges : this.measureModel(model, gauges);
  }

  private measureModel(model: string, gauges: Gauges): Gauges {
    this.counts.ofModel(model).measure(this.limits.models?.[model] ?? {}, this.heldOf(model), this.now(), gauges);
    return gauges;
  }

  private heldOf(model: string): number {
    return this.counts.held(({ ticks }) => ticks[model]);
  }
}
