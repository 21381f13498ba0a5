import type { Clock } from '../core/ports.js';

/** Caches lookups for a fixed time. Callers share a lookup in flight. Failures are not cached. */
export class TtlCache<T> {
  readonly #entries = new Map<string, { answer: Promise<T>; expiresAt: number }>();
  readonly #clock: Clock;
  readonly #ttlMs: number;

  constructor(clock: Clock, ttlMs: number) {
    this.#clock = clock;
    this.#ttlMs = ttlMs;
  }

  get(key: string, lookUp: () => Promise<T>): Promise<T> {
    const now = this.#clock.monotonic();
    for (const [oldest, { expiresAt }] of this.#entries) {
      if (expiresAt > now) break;
      this.#entries.delete(oldest);
    }
    const known = this.#entries.get(key);
    if (known && known.expiresAt > now) return known.answer;
    const entry = { answer: lookUp(), expiresAt: Infinity };
    this.#entries.set(key, entry);
    entry.answer.then(
      () => (entry.expiresAt = this.#clock.monotonic() + this.#ttlMs),
      () => this.#entries.delete(key),
    );
    return entry.answer;
  }
}
