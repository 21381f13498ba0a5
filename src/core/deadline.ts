import type { Clock } from './ports.js';

/** A signal that aborts with `reason()` after a time, unless it is cleared first. */
export function deadline(
  clock: Clock,
  ms: number,
  reason: () => Error,
): { signal: AbortSignal; clear(): void } {
  const passed = new AbortController();
  const cleared = new AbortController();
  clock.sleep(ms, cleared.signal).then(
    () => passed.abort(reason()),
    () => undefined,
  );
  return { signal: passed.signal, clear: () => cleared.abort(null) };
}

/** Rejects as soon as the signal aborts, even if the work ignores the signal. */
export async function orAbort<T>(
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  let onAbort = (): void => {};
  const aborted = new Promise<never>((_, reject) => (onAbort = () => reject(signal.reason)));
  signal.addEventListener('abort', onAbort);
  try {
    return await Promise.race([aborted, work(signal)]);
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}
