import type { IncomingMessage } from 'node:http';
import { sha256 } from '../core/hash.js';
import type { Clock } from '../core/ports.js';
import { Refusal } from './answer.js';
import { forwardedClient, mayBeProxy } from './peer.js';

const MOST_FAILURES = 20;
const WINDOW_MS = 5 * 60_000;
const MOST_ADDRESSES = 10_000;

interface Failures {
  until: number;
  count: number;
  /** Hashes of the different tokens. A misconfigured sender repeats one, and is not guessing. */
  guesses: Set<string>;
}

/** Limits the wrong tokens that each address may try at one secret. */
export class Attempts {
  readonly #clock: Clock;
  readonly #isGuessable: boolean;
  readonly #failures = new Map<string, Failures>();
  /** Addresses that have sent a right token. */
  readonly #trusted = new Set<string>();

  constructor(clock: Clock, { isGuessable }: { isGuessable: boolean }) {
    this.#clock = clock;
    this.#isGuessable = isGuessable;
  }

  /** What `verify` gives for the token. Its `Refusal` counts as a failure, and past the limit is a 429. */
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
      makeRoom(this.#trusted);
      this.#trusted.add(client);
      return verified;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The peer is counted too, because a client can invent the address that is forwarded.
      const counted = [...new Set([peer, client])].map((address) => this.#count(address, token));
      const over = counted.find(({ count }) => count > MOST_FAILURES);
      throw over ? this.#tooMany(over, `${error.message} `) : error;
    }
  }

  /**
   * An address that real senders may share is locked out only to protect a guessable secret.
   * Otherwise a stranger behind the same proxy could keep alerts out.
   */
  #assertNotLockedOut(peer: string, client: string): void {
    if (!this.#isGuessable && (mayBeProxy(client) || this.#trusted.has(client))) return;
    const failures = this.#current(this.#isGuessable ? peer : client);
    if (failures && failures.guesses.size >= MOST_FAILURES) throw this.#tooMany(failures);
  }

  #current(address: string): Failures | undefined {
    const failures = this.#failures.get(address);
    return failures && failures.until > this.#clock.monotonic() ? failures : undefined;
  }

  #count(address: string, token: string): Failures {
    const until = this.#clock.monotonic() + WINDOW_MS;
    const failures = this.#current(address) ?? { until, count: 0, guesses: new Set() };
    failures.count++;
    if (failures.guesses.size < MOST_FAILURES) failures.guesses.add(sha256(token));
    this.#failures.delete(address);
    makeRoom(this.#failures);
    this.#failures.set(address, failures);
    return failures;
  }

  #tooMany({ until }: Failures, lead = ''): Refusal {
    const seconds = Math.ceil((until - this.#clock.monotonic()) / 1000);
    const cause = `${lead}Too many wrong tokens have come from this address.`;
    const fix = `Correct the token, and try again in ${seconds} seconds.`;
    return new Refusal(
      429,
      { code: 'limit_exceeded', cause, fix },
      { 'retry-after': `${seconds}` },
    );
  }
}

/** Forgets the oldest address, so that a flood of them takes bounded memory. */
function makeRoom(addresses: Map<string, unknown> | Set<string>): void {
  const [oldest = ''] = addresses.keys();
  if (addresses.size >= MOST_ADDRESSES) addresses.delete(oldest);
}
