import { isPromise } from 'node:util/types';
import type { Clock } from '../core/ports.js';
import { Unanswered } from '../gateway/lookups.js';
import type { Service } from './service.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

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

/** Makes each method's call `patiently`. Every try asks for `current`, which a reload may have replaced. */
export function patient<T extends object>(current: () => T, patience: Patience): T {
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
        return patiently(patience, async () => first.pop() ?? call());
      },
  });
}

/** `held` stays as it is: it saves a request rather than wait. */
export function patientService(service: Service, patience: Patience): Service {
  return {
    skills: patient(() => service.skills, patience),
    runs: patient(() => service.runs, patience),
    home: patient(() => service.home, patience),
    get held() {
      return service.held;
    },
  };
}
