import { isPromise } from 'node:util/types';
import type { Clock } from '../core/ports.js';
import { LookupUnavailable } from '../gateway/lookups.js';
import type { Service } from './service.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

export interface LookupRetry {
  clock: Clock;
  limitMs: () => number;
  /** Waits before the next try. Throwing ends the retries. */
  pause: (ms: number, cause: LookupUnavailable) => Promise<void>;
}

/** Retries while a role lookup is unanswered. Safe because the service looks up before it acts. */
export async function retryLookups<T>(
  { clock, limitMs, pause }: LookupRetry,
  work: () => Promise<T>,
): Promise<T> {
  const since = clock.monotonic();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof LookupUnavailable)) throw error;
      await pause(pauseMs, error);
      if (clock.monotonic() - since >= limitMs()) throw error.afterWaiting(limitMs());
    }
  }
}

/** Wraps each method in `retryLookups`. Each try calls `current`, since a reload replaces services. */
export function retrying<T extends object>(current: () => T, retry: LookupRetry): T {
  return new Proxy({} as T, {
    get:
      (_, method) =>
      (...args: unknown[]): unknown => {
        const call = (): unknown => {
          const target = current();
          return Reflect.apply(Reflect.get(target, method) as () => unknown, target, args);
        };
        const first = [call()];
        if (!isPromise(first[0])) return first[0];
        return retryLookups(retry, async () => first.pop() ?? call());
      },
  });
}

/** `held` is not wrapped: it stores a request instead of waiting. */
export function retryingService(service: Service, retry: LookupRetry): Service {
  return {
    skills: retrying(() => service.skills, retry),
    runs: retrying(() => service.runs, retry),
    home: retrying(() => service.home, retry),
    get held() {
      return service.held;
    },
  };
}
