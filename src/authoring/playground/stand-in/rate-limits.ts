import type { Clock } from '../../../core/ports.js';

export interface Rate {
  calls: number;
  windowMs: number;
  perChannel?: boolean;
}

export const TIER_2: Rate = { calls: 20, windowMs: 60_000 };
export const TIER_3: Rate = { calls: 50, windowMs: 60_000 };
export const TIER_4: Rate = { calls: 100, windowMs: 60_000 };
/** One a second, with room for the short bursts that Slack tolerates. */
export const POSTING: Rate = { calls: 3, windowMs: 3000, perChannel: true };

export class RateLimits {
  readonly #clock: Clock;
  readonly #recentCalls = new Map<string, number[]>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Counts the call and returns 0, or returns the seconds until there is room for it. */
  admit(key: string, { calls, windowMs }: Rate): number {
    const now = this.#clock.monotonic();
    const recent = (this.#recentCalls.get(key) ?? []).filter((at) => at + windowMs > now);
    if (recent.length >= calls) return Math.ceil((Math.min(...recent) + windowMs - now) / 1000);
    this.#recentCalls.set(key, [...recent, now]);
    return 0;
  }
}
