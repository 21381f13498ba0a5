import { randomInt } from 'node:crypto';
import type { Clock, Ids, Log } from './ports.js';

// Node fires a longer timer at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const UNAMBIGUOUS = '23456789abcdefghjkmnpqrstuvwxyz';
const ID_TICK_MS = 100;

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  // Not `node:timers/promises`: nearly every sleep is a time limit that is called off, and it
  // would make an error with a stack for each.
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
      const timer = setTimeout(onTime, Math.min(ms, LONGEST_TIMER_MS));
      signal?.addEventListener('abort', onAbort, { once: true });
    }),
};

/** They begin with the time, so that runs made together share the pages of every index on their ids. */
export const randomIds: Ids = {
  next() {
    const { length: base } = UNAMBIGUOUS;
    const tick = Math.floor(Date.now() / ID_TICK_MS);
    const time = [3, 2, 1, 0].map((place) => Math.floor(tick / base ** place) % base);
    const chance = Array.from({ length: 8 }, () => randomInt(base));
    return [...time, ...chance].map((digit) => UNAMBIGUOUS[digit]).join('');
  },
};

export const silentLog: Log = { debug() {}, info() {}, warn() {}, error() {} };
