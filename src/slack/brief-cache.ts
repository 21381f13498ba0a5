import type { Clock } from '../core/ports.js';

/** Remembers answers for a while. Callers share a lookup in flight, and a failure is forgotten. */
export class BriefCache<T> {
  readonly #entries = new Map<string, { answer: Promise<T>; expiresAt: number }>();
  readonly #clock: Clock;
  readonly #lifeMs: number;

  constructor(clock: Clock, lifeMs: number) {
    this.#clock = clock;
    this.#lifeMs = lifeMs;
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
      () => (entry.expiresAt = this.#clock.monotonic() + this.#lifeMs),
      () => this.#entries.delete(key),
    );
    return entry.answer;
  }
}
