import { WebAPIRateLimitedError } from '@slack/web-api';
import type { Clock } from '../../core/ports.js';

interface Rate {
  perMinute: number;
  burst: number;
  /** At most `burst` calls in any window of this length. Needs `countAnswer` after each call. */
  windowMs?: number;
}

/** Slack counts a burst within the minute, so the steady rate leaves room for one. */
const tier = (limit: number, burst: number): Rate => ({ perMinute: limit - burst, burst });

const TIER_2 = tier(20, 10);
const TIER_3 = tier(50, 15);
const TIER_4 = tier(100, 20);
const POSTS_IN_A_CHANNEL = { perMinute: 60, burst: 3, windowMs: 3000 };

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
  'users.conversations': TIER_3,
  // Half of `users.info`'s limit, so that a large group's cards leave room for people's clicks.
  'new recipient': TIER_3,
} satisfies Record<string, Rate>;

interface Turn {
  /** For `chat.postMessage`, which Slack also limits by channel. */
  channel?: string;
  /** While this returns true, other calls go first. */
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

  /** Sends within the rate limit, and retries after a 429, which means that nothing was done. */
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
  readonly #window: SlidingWindow | undefined;
  readonly #gapMs: number;
  readonly #burstMs: number;
  readonly #clock: Clock;
  readonly #signal: AbortSignal;
  /** When the next call may go. It lags behind the clock by the unused burst. */
  #nextAt = -Infinity;

  constructor({ perMinute, burst, windowMs }: Rate, clock: Clock, signal: AbortSignal) {
    this.#window = windowMs ? new SlidingWindow(burst, windowMs) : undefined;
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
    this.#nextAt = Math.max(this.#nextAt, this.#clock.monotonic() + ms);
  }

  countAnswer(): void {
    this.#window?.countAnswer(this.#clock.monotonic());
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const now = this.#clock.monotonic();
      this.#nextAt = Math.max(this.#nextAt, this.#window?.fullUntil(now) ?? -Infinity);
      if (now < this.#nextAt && !this.#signal.aborted) {
        await this.#clock.sleep(this.#nextAt - now, this.#signal).catch(() => {});
        continue;
      }
      this.#nextAt = Math.max(this.#nextAt, now - this.#burstMs) + this.#gapMs;
      this.#window?.countCall();
      const urgent = this.#waiting.findIndex(({ canWait }) => !canWait());
      this.#waiting.splice(Math.max(urgent, 0), 1)[0]?.proceed();
    }
  }
}

/** Slack may count a call any time before it answers, so a slot frees one window after that. */
export class SlidingWindow {
  readonly #slots: number;
  readonly #lengthMs: number;
  #unanswered = 0;
  /** When the slots of answered calls become free, soonest first. */
  #freeAt: number[] = [];

  constructor(slots: number, lengthMs: number) {
    this.#slots = slots;
    this.#lengthMs = lengthMs;
  }

  countCall(): void {
    this.#unanswered++;
  }

  countAnswer(now: number): void {
    this.#unanswered--;
    this.#freeAt.push(now + this.#lengthMs);
  }

  /** The earliest time that a slot can be free. Undefined if one is free now. */
  fullUntil(now: number): number | undefined {
    this.#freeAt = this.#freeAt.filter((at) => at > now);
    if (this.#unanswered + this.#freeAt.length < this.#slots) return undefined;
    return this.#freeAt[0] ?? now + this.#lengthMs;
  }
}
