import { WebAPIRateLimitedError } from '@slack/web-api';
import { SkillrailError } from '../core/errors.js';
import type { Clock } from '../core/ports.js';
import { SlidingWindow } from './delivery/pacer.js';

/** A longer wait throws with `retryAfterMs`, so that the caller holds nothing meanwhile. */
const LONGEST_WAIT_MS = 3000;
const SHORTEST_PAUSE_MS = 500;

/** Keeps one method's calls within Slack's rate, and sends none until a `Retry-After` has passed. */
export class LookupLimit {
  readonly #window: SlidingWindow;
  readonly #clock: Clock;
  #pausedUntil = -Infinity;

  constructor(perMinute: number, clock: Clock) {
    this.#window = new SlidingWindow(perMinute, 60_000);
    this.#clock = clock;
  }

  async call<T>(send: () => Promise<T>): Promise<T> {
    for (let waitedMs = 0; ;) {
      const now = this.#clock.monotonic();
      const waitMs = Math.max(this.#pausedUntil, this.#window.fullUntil(now) ?? now) - now;
      if (waitMs > 0) {
        if ((waitedMs += waitMs) > LONGEST_WAIT_MS) throw limited(waitMs);
        await this.#clock.sleep(waitMs);
        continue;
      }
      this.#window.countCall();
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof WebAPIRateLimitedError)) throw error;
        const pauseMs = Math.max(error.retryAfter * 1000, SHORTEST_PAUSE_MS);
        this.#pausedUntil = Math.max(this.#pausedUntil, this.#clock.monotonic() + pauseMs);
      } finally {
        this.#window.countAnswer(this.#clock.monotonic());
      }
    }
  }
}

function limited(waitMs: number): SkillrailError {
  return new SkillrailError('unavailable', 'Slack is limiting lookups (429).', {
    fix: 'Try again in a moment.',
    retryAfterMs: Math.ceil(waitMs),
  });
}
