import { WebAPIRateLimitedError } from '@slack/web-api';
import type { Clock } from '../../core/ports.js';

interface Rate {
  perMinute: number;
  burst: number;
}

const TIER_2 = { perMinute: 20, burst: 10 };
const TIER_3 = { perMinute: 50, burst: 15 };
const TIER_4 = { perMinute: 100, burst: 20 };
const POSTS_IN_A_CHANNEL = { perMinute: 60, burst: 3 };

const rates = {
  'chat.postMessage': { perMinute: 300, burst: 50 },
  'chat.update': TIER_3,
  'conversations.history': TIER_3,
  'conversations.info': TIER_3,
  'conversations.list': TIER_2,
  'conversations.open': TIER_3,
  'conversations.replies': TIER_3,
  'files.completeUploadExternal': TIER_4,
  'files.getUploadURLExternal': TIER_4,
} satisfies Record<string, Rate>;

interface Turn {
  /** For `chat.postMessage`, which Slack also limits by channel. */
  channel?: string;
  /** Asked whenever a turn comes up: while it is true, others go first. */
  canWait?: () => boolean;
}

/** Spaces calls to fit Slack's rate limits. Each limit has its own queue, and holds up no other. */
export class Pacer {
  readonly #queues = new Map<string, Queue>();
  readonly #clock: Clock;
  readonly #signal: AbortSignal;

  constructor(clock: Clock, signal: AbortSignal) {
    this.#clock = clock;
    this.#signal = signal;
  }

  /** Makes the call when its turn comes, and again after a 429, which means that nothing was done. */
  async call<T>(method: keyof typeof rates, send: () => Promise<T>, turn: Turn = {}): Promise<T> {
    const forMethod = this.#queue(method, rates[method]);
    const forChannel = turn.channel ? this.#queue(turn.channel, POSTS_IN_A_CHANNEL) : undefined;
    for (;;) {
      await forChannel?.wait(turn.canWait);
      await forMethod.wait(turn.canWait);
      this.#signal.throwIfAborted();
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof WebAPIRateLimitedError)) throw error;
        (forChannel ?? forMethod).pause(error.retryAfter * 1000);
      } finally {
        forChannel?.countAnswer();
      }
    }
  }

  #queue(name: string, rate: Rate): Queue {
    const queue = this.#queues.get(name) ?? new Queue(rate, this.#clock, this.#signal);
    this.#queues.set(name, queue);
    return queue;
  }
}

class Queue {
  readonly #waiting: { canWait: () => boolean; proceed: () => void }[] = [];
  /** When the latest calls were answered, oldest first: a burst's worth at most. */
  readonly #answeredAt: number[] = [];
  readonly #burst: number;
  readonly #gapMs: number;
  readonly #burstMs: number;
  readonly #clock: Clock;
  readonly #signal: AbortSignal;
  /** When the next call may go. It lags behind the clock by as much as a burst has been saved up. */
  #nextAt = -Infinity;

  constructor({ perMinute, burst }: Rate, clock: Clock, signal: AbortSignal) {
    this.#burst = burst;
    this.#gapMs = 60_000 / perMinute;
    this.#burstMs = (burst - 1) * this.#gapMs;
    this.#clock = clock;
    this.#signal = signal;
  }

  /** Also resolves when the signal aborts. */
  wait(canWait = () => false): Promise<void> {
    return new Promise((proceed) => {
      if (this.#waiting.push({ canWait, proceed }) === 1) void this.#drain();
    });
  }

  pause(ms: number): void {
    this.#nextAt = Math.max(this.#nextAt, this.#clock.now() + ms);
  }

  /** Makes a burst borrow from the calls after it, so that no stretch of time is over the rate. */
  countAnswer(): void {
    const now = this.#clock.now();
    if (this.#answeredAt.push(now) < this.#burst) return;
    const waitMs = (this.#answeredAt.shift() ?? now) + this.#burst * this.#gapMs - now;
    if (waitMs > 0) this.pause(waitMs);
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const now = this.#clock.now();
      if (now < this.#nextAt && !this.#signal.aborted) {
        await this.#clock.sleep(this.#nextAt - now, this.#signal).catch(() => {});
        continue;
      }
      this.#nextAt = Math.max(this.#nextAt, now - this.#burstMs) + this.#gapMs;
      const urgent = this.#waiting.findIndex(({ canWait }) => !canWait());
      this.#waiting.splice(Math.max(urgent, 0), 1)[0]?.proceed();
    }
  }
}
