import type { Limits, ModelLimits } from '../accounts/limits.js';
import { minutesToTicks, TICKS_PER_MINUTE } from '../billing/units.js';
import { ServiceError } from '../errors.js';
import { MINUTE_MS, nextDayMs, secondsUntil } from '../time.js';

/** A count that starts again at its end. */
class Window {
  private count = 0;
  private endsAtMs = 0;

  constructor(private readonly endOf: (startMs: number) => number) {}

  add(amount: number, nowMs: number): void {
    const { used, endsAtMs } = this.read(nowMs);
    this.count = used + amount;
    this.endsAtMs = endsAtMs;
  }

  read(nowMs: number): { used: number; endsAtMs: number } {
    if (nowMs < this.endsAtMs) return { used: this.count, endsAtMs: this.endsAtMs };
    return { used: 0, endsAtMs: this.endOf(nowMs) };
  }
}

/** A minute runs from its first use, so that refused callers do not all return in the same second. */
const perMinute = () => new Window((startMs) => startMs + MINUTE_MS);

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
  readonly requests = { minute: perMinute(), day: new Window(nextDayMs) };
  readonly ticks = { minute: perMinute(), day: new Window(nextDayMs) };
  /** The audio that requests in progress are expected to add. */
  heldTicks = 0;

  addRequest(nowMs: number): void {
    this.requests.minute.add(1, nowMs);
    this.requests.day.add(1, nowMs);
  }

  addAudio(ticks: number, nowMs: number): void {
    this.ticks.minute.add(ticks, nowMs);
    this.ticks.day.add(ticks, nowMs);
  }

  /** Adds a gauge to `gauges` for each limit that is set. */
  measure(limits: ModelLimits, nowMs: number, gauges: Gauges): void {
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
        const remaining = (minutesToTicks(minutes) - used - this.heldTicks) / TICKS_PER_MINUTE;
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
