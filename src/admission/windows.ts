import type { Limits, ModelLimits } from '../accounts/limits.js';
import { minutesToTicks, TICKS_PER_MINUTE } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { MINUTE_MS, nextDayMs, secondsUntil } from '../time.js';

type WindowState = [count: number, endsAtMs: number];

/** A count that starts again at its end. */
class Window {
  constructor(
    private readonly endOf: (startMs: number) => number,
    public state: WindowState = [0, 0],
  ) {}

  add(amount: number, nowMs: number): void {
    const { used, endsAtMs } = this.read(nowMs);
    this.state = [used + amount, endsAtMs];
  }

  read(nowMs: number): { used: number; endsAtMs: number } {
    const [used, endsAtMs] = this.state;
    return nowMs < endsAtMs ? { used, endsAtMs } : { used: 0, endsAtMs: this.endOf(nowMs) };
  }
}

/** A minute runs from its first use, so that refused callers do not all return in the same second. */
const minuteFrom = (startMs: number) => startMs + MINUTE_MS;

type Windows = Record<'minute' | 'day', Window>;
type WindowsState = Record<keyof Windows, WindowState>;

const windowsFrom = (state?: WindowsState): Windows => ({
  minute: new Window(minuteFrom, state?.minute),
  day: new Window(nextDayMs, state?.day),
});
const stateOf = ({ minute, day }: Windows): WindowsState => ({ minute: minute.state, day: day.state });

/** A tally as plain data. */
export type TallyState = Record<'requests' | 'ticks', WindowsState>;

/** How a key stands against one limit, in requests or in audio minutes. */
export interface Gauge {
  name: keyof Limits;
  limit: number;
  /** Below zero once the limit has been passed. */
  remaining: number;
  resetSeconds: number;
}

export interface Gauges {
  requests: Gauge[];
  audio: Gauge[];
}

/** What a key has used of one kind of route, or of one model. */
export class Tally {
  readonly requests: Windows;
  readonly ticks: Windows;

  constructor(state?: TallyState) {
    this.requests = windowsFrom(state?.requests);
    this.ticks = windowsFrom(state?.ticks);
  }

  get state(): TallyState {
    return { requests: stateOf(this.requests), ticks: stateOf(this.ticks) };
  }

  addRequest(nowMs: number): void {
    this.requests.minute.add(1, nowMs);
    this.requests.day.add(1, nowMs);
  }

  addAudio(ticks: number, nowMs: number): void {
    this.ticks.minute.add(ticks, nowMs);
    this.ticks.day.add(ticks, nowMs);
  }

  /** Adds a gauge to `gauges` for each limit that is set. Requests in progress are expected to add `heldTicks`. */
  measure(limits: ModelLimits, heldTicks: number, nowMs: number, gauges: Gauges): void {
    for (const period of ['minute', 'day'] as const) {
      const requests = limits[`requests_per_${period}`];
      if (requests !== undefined) {
        const { used, endsAtMs } = this.requests[period].read(nowMs);
        const resetSeconds = secondsUntil(endsAtMs, nowMs);
        gauges.requests.push({
          name: `requests_per_${period}`,
          limit: requests,
          remaining: requests - used,
          resetSeconds,
        });
      }
      const minutes = limits[`audio_minutes_per_${period}`];
      if (minutes !== undefined) {
        const { used, endsAtMs } = this.ticks[period].read(nowMs);
        const remaining = (minutesToTicks(minutes) - used - heldTicks) / TICKS_PER_MINUTE;
        const resetSeconds = secondsUntil(endsAtMs, nowMs);
        gauges.audio.push({ name: `audio_minutes_per_${period}`, limit: minutes, remaining, resetSeconds });
      }
    }
  }
}

/** The gauge with the least left, and of those the one that resets soonest. */
export function tightest(gauges: Gauge[]): Gauge | undefined {
  return gauges
    .map((gauge) => ({ ...gauge, remaining: Math.max(0, gauge.remaining) }))
    .sort((a, b) => a.remaining - b.remaining || a.resetSeconds - b.resetSeconds)[0];
}

/** Throws if a request that has already been counted may not go ahead. */
export function requireWithin({ requests, audio }: Gauges): void {
  const tripped = tightest([
    ...requests.filter(({ remaining }) => remaining < 0),
    ...audio.filter(({ remaining }) => remaining <= 0),
  ]);
  if (!tripped) return;
  const { name, limit, resetSeconds } = tripped;
  throw new ServiceError('rate_limited', `This key has reached its limit of ${limit} ${name.replaceAll('_', ' ')}.`, {
    retryAfterSeconds: resetSeconds,
  });
}
