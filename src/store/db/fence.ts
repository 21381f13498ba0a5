import type { Clock } from '../../core/ports.js';

/** A process that holds leases, and how long each lasts without being renewed. */
export interface Holder {
  owner: string;
  forMs: number;
}

/**
 * For the last write before something is sent. A process that froze on its way back from that
 * write may have been replaced since, so it must `renew` until it has a fresh answer.
 * Both functions extend the process's hold by `forMs`, and throw if another has taken it.
 */
export async function whileStillHeld<T>(
  { clock, forMs }: { clock: Clock; forMs: number },
  write: () => Promise<T>,
  renew: () => Promise<unknown>,
): Promise<T> {
  let elapsed = stopwatch(clock);
  const result = await write();
  while (elapsed() > forMs / 2) {
    elapsed = stopwatch(clock);
    await renew();
  }
  return result;
}

/** Reads both clocks: the monotonic one stops while a machine is suspended, and leases do not. */
function stopwatch(clock: Clock): () => number {
  const [now, monotonic] = [clock.now(), clock.monotonic()];
  return () => Math.max(clock.now() - now, clock.monotonic() - monotonic);
}
