import { DAY_MS } from '../../../core/duration.js';
import { zoneOffsetMs } from '../../../core/time.js';

/** A zone whose offset has not changed since this date is treated as fixed. */
const SINCE = Date.UTC(2000, 0, 1);
const STEP_MS = 28 * DAY_MS;
const AHEAD_MS = 366 * DAY_MS;

/** An instant and its local time in a zone, such as `2026-12-25 09:30:00`. */
interface ZoneSample {
  epochSeconds: number;
  shown: string;
  offsetMs: number;
}

const cache = new Map<string, ZoneSample[]>();

/** Samples a zone's local time up to a year from now, to check a database's zone data against. */
export function zoneSamples(zone: string): ZoneSample[] {
  const found = cache.get(zone) ?? [];
  cache.set(zone, found);
  for (let at = SINCE + found.length * STEP_MS; at < Date.now() + AHEAD_MS; at += STEP_MS) {
    const offsetMs = zoneOffsetMs(at, zone);
    const shown = new Date(at + offsetMs).toISOString().slice(0, 19).replace('T', ' ');
    found.push({ epochSeconds: at / 1000, shown, offsetMs });
  }
  return found;
}

export function hasOneOffset(zone: string): boolean {
  return new Set(zoneSamples(zone).map(({ offsetMs }) => offsetMs)).size === 1;
}

/** Returns the tz database's name for a zone. JavaScript also accepts `asia/seoul` and `+09:00`. */
export function tzName(zone: string): string {
  const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions();
  // POSIX offsets have the opposite sign.
  if (/^[+-]/.test(timeZone)) return `UTC${timeZone[0] === '+' ? '-' : '+'}${timeZone.slice(1)}`;
  // JavaScript prefers some old names, such as Asia/Calcutta, which systems may lack.
  const isRenamed = zone.includes('/') && zone.toLowerCase() !== timeZone.toLowerCase();
  return isRenamed ? zone : timeZone;
}
