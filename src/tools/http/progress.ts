import { MINUTE_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import type { Limits } from '../../core/limits.js';
import type { Clock } from '../../core/ports.js';

/** Past the time that the service asked for. */
const KEPT_FOR_MS = 5 * MINUTE_MS;

export interface Answer {
  status: number;
  headers: Headers;
  body: string | undefined;
}

/** The answers that one call's requests have had, over all of its tries. */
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
 * Lets the next try of a read go on where trouble stopped it, so that a lookup of more requests
 * than a rate limit allows can end. Raw answers may hold more than a tool gives out, so they stay
 * in memory: after a restart, the next try starts from its first request.
 */
export class Progress {
  readonly #clock: Clock;
  /** By call, oldest first. */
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

  /** Drops what is stale, and the oldest of what is past the size of two results. */
  #prune({ result_bytes: most }: Limits): void {
    let bytes = 0;
    for (const [call, { answers, until }] of [...this.#kept].reverse()) {
      bytes += answers.bytes;
      if (until < this.#clock.monotonic() || bytes > 2 * most) this.#kept.delete(call);
    }
  }
}
