import { MINUTE_MS } from '../../core/duration.js';
import type { Clock } from '../../core/ports.js';
import type { HttpClient } from './client.js';
import { HttpError } from './errors.js';

/** Tokens are renewed early, so that none expires in flight. */
const RENEW_EARLY_MS = 5 * MINUTE_MS;

export interface Token {
  value: string;
  lifetimeMs: number;
}

export interface SignInContext {
  clock: Clock;
  /** Creates a client for the same service, with the given bearer token or none. */
  httpAs: (token?: string) => HttpClient;
}

/** How to get a service's short-lived tokens. */
export interface SignIn {
  /** Requests with the same scope share a token. By default all do. */
  scopeOf?(path: string): string;
  issue(context: SignInContext, scope: string): Promise<Token>;
}

interface CachedToken {
  value: string;
  renewAt: number;
}

/** Caches one environment's tokens. They stay in memory and are never journaled. */
export class TokenCache {
  readonly #byScope = new Map<string, CachedToken>();
  readonly #issuing = new Map<string, Promise<CachedToken>>();

  /** Sends a request with the cached token, or with a new one. */
  async use<T>(
    signIn: SignIn,
    path: string,
    context: SignInContext,
    send: (token: string) => Promise<T>,
  ): Promise<T> {
    const scope = signIn.scopeOf?.(path) ?? '';
    const sendWith = (token: CachedToken): Promise<T> =>
      send(token.value).catch((error: unknown) => {
        // A token keeps the permissions that it was issued with, so a later grant needs a new one.
        if (isRefusal(error, [401, 403]) && this.#byScope.get(scope) === token)
          this.#byScope.delete(scope);
        throw error;
      });

    const cached = this.#byScope.get(scope);
    if (cached && context.clock.monotonic() < cached.renewAt) {
      try {
        return await sendWith(cached);
      } catch (error) {
        // The token was revoked. A 401 means that nothing was done, so a write may go again too.
        if (!isRefusal(error, [401])) throw error;
      }
    }
    return sendWith(await this.#renew(signIn, context, scope));
  }

  /** Requests that start together share one sign-in. */
  async #renew(signIn: SignIn, context: SignInContext, scope: string): Promise<CachedToken> {
    const inFlight = this.#issuing.get(scope);
    // Another call's sign-in may fail only because that call was cancelled.
    const shared = inFlight && (await inFlight.catch(() => undefined));
    if (shared) return shared;

    const now = context.clock.monotonic();
    const issuing = signIn
      .issue(context, scope)
      .then(({ value, lifetimeMs }) => ({ value, renewAt: now + lifetimeMs - RENEW_EARLY_MS }));
    this.#issuing.set(scope, issuing);
    try {
      const token = await issuing;
      this.#byScope.set(scope, token);
      return token;
    } finally {
      this.#issuing.delete(scope);
    }
  }
}

function isRefusal(error: unknown, statuses: number[]): boolean {
  return error instanceof HttpError && !error.isTransient && statuses.includes(error.status);
}
