import { MINUTE_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import type { Limits } from '../../core/limits.js';
import type { Clock } from '../../core/ports.js';

/** How long responses stay cached after the service's `Retry-After` time. */
const TTL_MS = 5 * MINUTE_MS;

export interface RawResponse {
  status: number;
  headers: Headers;
  body: string | undefined;
}

/** The responses that one call has received, across all of its attempts. */
export class ResponseCache {
  readonly #byRequest = new Map<string, RawResponse>();
  #bytes = 0;

  get size(): number {
    return this.#byRequest.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  get(request: string): RawResponse | undefined {
    return this.#byRequest.get(request);
  }

  add(request: string, response: RawResponse): void {
    if (this.#byRequest.has(request)) return;
    this.#byRequest.set(request, response);
    this.#bytes += response.body?.length ?? 0;
  }
}

/**
 * Lets a retried read resume where it failed, so that a read that needs more requests than a rate
 * limit allows can finish. Raw responses may hold more than the tool returns, so they are never
 * stored: after a restart the read starts over.
 */
export class ResumableReads {
  /** Keyed by call, oldest first. */
  readonly #entries = new Map<string, { cache: ResponseCache; until: number }>();

  constructor(private readonly clock: Clock) {}

  async resume<T>(
    call: string,
    limits: Limits,
    read: (cache: ResponseCache) => Promise<T>,
  ): Promise<T> {
    this.#prune(limits);
    const cache = this.#entries.get(call)?.cache ?? new ResponseCache();
    this.#entries.delete(call);
    try {
      return await read(cache);
    } catch (error) {
      if (!(error instanceof SkillrailError) || !error.isTransient || cache.size === 0) throw error;
      const until = this.clock.monotonic() + (error.retryAfterMs ?? 0) + TTL_MS;
      this.#entries.set(call, { cache, until });
      const { code, message, fix, summary, uncertain, retryAfterMs } = error;
      const details = { fix, summary, uncertain, retryAfterMs, progress: cache.size };
      throw new SkillrailError(code, message, details);
    }
  }

  /** Drops expired entries, and the oldest ones once the total exceeds twice `result_bytes`. */
  #prune({ result_bytes: maxBytes }: Limits): void {
    let bytes = 0;
    for (const [call, { cache, until }] of [...this.#entries].reverse()) {
      bytes += cache.bytes;
      if (until < this.clock.monotonic() || bytes > 2 * maxBytes) this.#entries.delete(call);
    }
  }
}
