import { MINUTE_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import type { Limits } from '../../core/limits.js';
import type { Clock } from '../../core/ports.js';

/** How long responses stay cached after the service's `Retry-After` time. */
const KEPT_FOR_MS = 5 * MINUTE_MS;

export interface Answer {
  status: number;
  headers: Headers;
  body: string | undefined;
}

/** The responses that one call has received, across all of its attempts. */
export class Answers {
  readonly #byRequest = new Map<string, Answer>();
  #bytes = 0;

  get size(): number {
    return this.#byRequest.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  get(request: string): Answer | undefined {
    return this.#byRequest.get(request);
  }

  add(request: string, answer: Answer): void {
    if (this.#byRequest.has(request)) return;
    this.#byRequest.set(request, answer);
    this.#bytes += answer.body?.length ?? 0;
  }
}

/**
 * Lets a retried read resume where it failed, so that a read that needs more requests than a rate
 * limit allows can finish. Raw responses may hold more than the tool returns, so they are never
 * stored: after a restart the read starts over.
 */
export class Progress {
  readonly #clock: Clock;
  /** Keyed by call, oldest first. */
  readonly #kept = new Map<string, { answers: Answers; until: number }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async resume<T>(
    call: string,
    limits: Limits,
    read: (answers: Answers) => Promise<T>,
  ): Promise<T> {
    this.#prune(limits);
    const answers = this.#kept.get(call)?.answers ?? new Answers();
    this.#kept.delete(call);
    try {
      return await read(answers);
    } catch (error) {
      if (!(error instanceof SkillrailError) || !error.isPassing || answers.size === 0) throw error;
      const until = this.#clock.monotonic() + (error.retryAfterMs ?? 0) + KEPT_FOR_MS;
      this.#kept.set(call, { answers, until });
      const { code, message, fix, summary, uncertain, retryAfterMs } = error;
      const details = { fix, summary, uncertain, retryAfterMs, progress: answers.size };
      throw new SkillrailError(code, message, details);
    }
  }

  /** Drops expired entries, and the oldest ones once the total exceeds twice `result_bytes`. */
  #prune({ result_bytes: most }: Limits): void {
    let bytes = 0;
    for (const [call, { answers, until }] of [...this.#kept].reverse()) {
      bytes += answers.bytes;
      if (until < this.#clock.monotonic() || bytes > 2 * most) this.#kept.delete(call);
    }
  }
}
