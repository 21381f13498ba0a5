import { randomInt } from 'node:crypto';
import type { Clock, Ids, Log } from './ports.js';

// Node fires a longer timer at once.
const MAX_TIMER_MS = 2 ** 31 - 1;
const UNAMBIGUOUS = '23456789abcdefghjkmnpqrstuvwxyz';
const ID_TICK_MS = 100;

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  // Avoids `node:timers/promises`, which builds an error with a stack on each abort. Nearly every
  // sleep is a time limit that gets aborted.
  sleep: (ms, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const onAbort = (): void => {
        clearTimeout(timer);
        reject(signal?.reason);
      };
      const onTime = (): void => {
        signal?.removeEventListener('abort', onAbort);
        resolve();
      };
      const timer = setTimeout(onTime, Math.min(ms, MAX_TIMER_MS));
      signal?.addEventListener('abort', onAbort, { once: true });
    }),
};

/** Ids start with the time, so that runs created together share index pages. */
export const randomIds: Ids = {
  next() {
    const { length: base } = UNAMBIGUOUS;
    const tick = Math.floor(Date.now() / ID_TICK_MS);
    const time = [3, 2, 1, 0].map((place) => Math.floor(tick / base ** place) % base);
    const random = Array.from({ length: 8 }, () => randomInt(base));
    return [...time, ...random].map((digit) => UNAMBIGUOUS[digit]).join('');
  },
};

export const silentLog: Log = { debug() {}, info() {}, warn() {}, error() {} };
