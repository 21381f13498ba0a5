import { DAY_MS, parseDurationMs } from '../../core/duration.js';
import { invalidInput } from '../../core/errors.js';
import { parseIsoTime, zoneOffsetMs } from '../../core/time.js';
import type { AuditQuery } from './query.js';

/** Both ends are included, and an `until` that is a date takes in that whole day. */
export function periodOf(
  { since, until }: AuditQuery,
  now: number,
  timezone: string,
): Record<'since' | 'before', number | undefined> {
  const start = since === undefined ? undefined : spanOf(since, now, timezone).start;
  const end = until === undefined ? undefined : spanOf(until, now, timezone).end;
  if (start !== undefined && end !== undefined && start >= end)
    throw invalidInput(`"since" (${since}) is later than "until" (${until}).`, 'Swap them.');
  return { since: start, before: end };
}

function spanOf(text: string, now: number, timezone: string): { start: number; end: number } {
  // A bare number would be seconds, where a year or a count of days is more likely meant.
  const ago = /[a-z]$/i.test(text) ? parseDurationMs(text) : undefined;
  if (ago !== undefined) return { start: now - ago, end: now - ago + 1 };

  const written = parseIsoTime(text);
  if (!written) {
    throw invalidInput(
      `"${text}" is not a time.`,
      'Give a date (2026-11-30), an ISO time (2026-11-30T09:00:00Z) or a time ago (30d, 12h).',
    );
  }
  const { epochMs, hasTime, hasOffset } = written;
  const start = hasOffset ? epochMs : whenClocksShow(epochMs, timezone);
  return { start, end: hasTime ? start + 1 : whenClocksShow(epochMs + DAY_MS, timezone) };
}

/** Converts wall-clock time to an instant. A repeated time takes the earlier; a skipped one moves on. */
function whenClocksShow(wallClock: number, timezone: string): number {
  const offsetAt = (instant: number): number => zoneOffsetMs(instant, timezone);
  const [before, after] = [offsetAt(wallClock - DAY_MS), offsetAt(wallClock + DAY_MS)];
  const fitting = [before, after].find((offset) => offsetAt(wallClock - offset) === offset);
  return wallClock - (fitting ?? before);
}
