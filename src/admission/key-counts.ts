import { Tally, type TallyState } from './windows.js';

/** Each kind of route has its own count, so that heavy use of one never locks a key out of another. */
export type Bucket = 'speech' | 'discovery' | 'management';

export const ALL_MODELS = '';

/** What a process's requests in progress hold of a key's limits. */
export interface Holding {
  slots: number;
  sockets: number;
  /** The audio that they are expected to add, by model. */
  ticks: Record<string, number>;
}

const TALLY_NAMES = { speech: ALL_MODELS, discovery: '#discovery', management: '#management' };

/** One key's counts, as this process last knew them. */
export class KeyCounts {
  private tallies = new Map<string, Tally>();
  readonly own: Holding = { slots: 0, sockets: 0, ticks: {} };
  /** Those of the other replicas. */
  others: Holding[] = [];
  lastUsedMs = 0;
  savedUseMs = 0;
  /** Requests that the database has yet to be told of, by day and model. */
  readonly unsaved = new Map<string, { day: string; model: string; requests: number }>();

  constructor(readonly keyId: string) {}

  get isHolding(): boolean {
    return this.own.slots + this.own.sockets > 0 || (this.own.ticks[ALL_MODELS] ?? 0) > 0;
  }

  get windows(): Record<string, TallyState> {
    return Object.fromEntries([...this.tallies].map(([name, tally]) => [name, tally.state]));
  }

  set windows(states: Record<string, TallyState>) {
    this.tallies = new Map(Object.entries(states).map(([name, state]) => [name, new Tally(state)]));
  }

  ofBucket(bucket: Bucket): Tally {
    return this.ofModel(TALLY_NAMES[bucket]);
  }

  ofModel(model: string): Tally {
    let tally = this.tallies.get(model);
    if (!tally) this.tallies.set(model, (tally = new Tally()));
    return tally;
  }

  /** The sum over all replicas. */
  held(amountOf: (holding: Holding) => number | undefined): number {
    return this.others.reduce((sum, holding) => sum + (amountOf(holding) ?? 0), amountOf(this.own) ?? 0);
  }

  noteUnsaved(day: string, model: string, requests: number): void {
    const key = `${day} ${model}`;
    this.unsaved.set(key, { day, model, requests: requests + (this.unsaved.get(key)?.requests ?? 0) });
  }
}

/** Reads and changes counts, without waiting for anything. It throws to refuse, and what it has counted then stays. */
export type Step = () => void;

/** Sees to it that a step has a key's counts to itself, and that they are current. */
export interface Keeper {
  run(counts: KeyCounts, step: Step): Promise<void> | void;
  /** For a step that cannot refuse and must not be lost. It never rejects: if need be, `renew` tries again. */
  insist(counts: KeyCounts, step: Step): Promise<void> | void;
  /** Tells others that this process still lives, and holds what it holds. */
  renew(): Promise<void> | void;
}

const atOnce = (_: KeyCounts, step: Step) => {
  step();
};

/** A service that runs alone has the only copy. */
export const LONE_KEEPER: Keeper = { run: atOnce, insist: atOnce, renew: () => undefined };
