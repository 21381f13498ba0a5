import type { IncomingMessage } from 'node:http';
import { sha256 } from '../core/hash.js';
import type { Clock } from '../core/ports.js';
import { HttpError } from './endpoint.js';
import { forwardedClient, mayBeProxy } from './peer.js';

const MAX_FAILURES = 20;
const WINDOW_MS = 5 * 60_000;
const MAX_ADDRESSES = 10_000;

interface Failures {
  until: number;
  count: number;
  /** Hashes of the distinct tokens. A misconfigured sender repeats one, which is not guessing. */
  guesses: Set<string>;
}

/** Limits how many wrong tokens each address may try against one secret. */
export class TokenLimiter {
  readonly #clock: Clock;
  readonly #isGuessable: boolean;
  readonly #failures = new Map<string, Failures>();
  /** Addresses that have sent a right token. */
  readonly #trusted = new Set<string>();

  constructor(clock: Clock, { isGuessable }: { isGuessable: boolean }) {
    this.#clock = clock;
    this.#isGuessable = isGuessable;
  }

  /** Runs `verify`. A `HttpError` from it counts as a failure, and becomes a 429 past the limit. */
  async check<T>(
    request: IncomingMessage,
    token: string,
    verify: () => T | Promise<T>,
  ): Promise<T> {
    const peer = request.socket.remoteAddress ?? '';
    const client = forwardedClient(request) ?? peer;
    this.#assertNotLockedOut(peer, client);
    try {
      const verified = await verify();
      evictOldest(this.#trusted);
      this.#trusted.add(client);
      return verified;
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      // The peer is counted too, because a client can forge the forwarded address.
      const counted = [...new Set([peer, client])].map((address) => this.#count(address, token));
      const over = counted.find(({ count }) => count > MAX_FAILURES);
      throw over ? this.#tooMany(over, `${error.message} `) : error;
    }
  }

  /**
   * A possibly shared address is locked out only to protect a guessable secret. Otherwise a
   * stranger behind the same proxy could block alerts.
   */
  #assertNotLockedOut(peer: string, client: string): void {
    if (!this.#isGuessable && (mayBeProxy(client) || this.#trusted.has(client))) return;
    const failures = this.#current(this.#isGuessable ? peer : client);
    if (failures && failures.guesses.size >= MAX_FAILURES) throw this.#tooMany(failures);
  }

  #current(address: string): Failures | undefined {
    const failures = this.#failures.get(address);
    return failures && failures.until > this.#clock.monotonic() ? failures : undefined;
  }

  #count(address: string, token: string): Failures {
    const until = this.#clock.monotonic() + WINDOW_MS;
    const failures = this.#current(address) ?? { until, count: 0, guesses: new Set() };
    failures.count++;
    if (failures.guesses.size < MAX_FAILURES) failures.guesses.add(sha256(token));
    this.#failures.delete(address);
    evictOldest(this.#failures);
    this.#failures.set(address, failures);
    return failures;
  }

  #tooMany({ until }: Failures, lead = ''): HttpError {
    const seconds = Math.ceil((until - this.#clock.monotonic()) / 1000);
    const cause = `${lead}Too many wrong tokens have come from this address.`;
    const fix = `Correct the token, and try again in ${seconds} seconds.`;
    return new HttpError(
      429,
      { code: 'limit_exceeded', cause, fix },
      { 'retry-after': `${seconds}` },
    );
  }
}

/** Evicts the oldest address, to bound memory. */
function evictOldest(addresses: Map<string, unknown> | Set<string>): void {
  const [oldest = ''] = addresses.keys();
  if (addresses.size >= MAX_ADDRESSES) addresses.delete(oldest);
}
