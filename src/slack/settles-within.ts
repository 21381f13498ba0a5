import type { Clock } from '../core/ports.js';

export async function settlesWithin(
  clock: Clock,
  ms: number,
  work: Promise<unknown>,
): Promise<boolean> {
  const timer = new AbortController();
  const settled = (): boolean => true;
  try {
    return await Promise.race([
      work.then(settled, settled),
      clock.sleep(ms, timer.signal).then(() => false),
    ]);
  } finally {
    timer.abort();
  }
}
