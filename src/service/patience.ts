import { isPromise } from 'node:util/types';
import type { Clock } from '../core/ports.js';
import { Unanswered } from '../gateway/lookups.js';
import type { Service } from './service.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const PARTS: readonly PropertyKey[] = [
  'skills',
  'runs',
  'audit',
  'autonomy',
  'insights',
  'pauses',
  'home',
] satisfies (keyof Service)[];

export interface Patience {
  clock: Clock;
  limitMs: () => number;
  /** Passes the time before the next try. If it throws, that ends the wait. */
  pause: (ms: number, cause: Unanswered) => Promise<void>;
}

/** Does the work again while Slack has not said what someone may do. The service looks up before it acts. */
export async function patiently<T>(
  { clock, limitMs, pause }: Patience,
  work: () => Promise<T>,
): Promise<T> {
  const since = clock.monotonic();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      await pause(pauseMs, error);
      if (clock.monotonic() - since >= limitMs()) throw error.afterWaiting(limitMs());
    }
  }
}

/** The same service, with each call made `patiently`, under the config of the moment of each try. */
export function patientService<S extends Service>(service: S, patience: Patience): S {
  const patientPart = (part: PropertyKey): object =>
    new Proxy(
      {},
      {
        get:
          (_, method) =>
          (...args: unknown[]): unknown => {
            const call = (): unknown => {
              const methods = Reflect.get(service, part) as object;
              return Reflect.apply(Reflect.get(methods, method) as () => unknown, methods, args);
            };
            const first = [call()];
            if (!isPromise(first[0])) return first[0];
            return patiently(patience, async () => first.pop() ?? call());
          },
      },
    );
  return new Proxy(service, {
    get: (_, key): unknown => (PARTS.includes(key) ? patientPart(key) : Reflect.get(service, key)),
  });
}
