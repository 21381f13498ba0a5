import { randomInt } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Clock, Ids, Log } from './ports.js';

// Node fires a longer timer at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const UNAMBIGUOUS = '23456789abcdefghjkmnpqrstuvwxyz';

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, signal) =>
    delay(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal }).catch(() =>
      signal?.throwIfAborted(),
    ),
};

export const randomIds: Ids = {
  next: () => Array.from({ length: 12 }, () => UNAMBIGUOUS[randomInt(UNAMBIGUOUS.length)]).join(''),
};

export const silentLog: Log = { debug() {}, info() {}, warn() {}, error() {} };
