import { DAY_MS } from '../../core/duration.js';
import { isObject, type Json } from '../../core/json.js';
import { zonedIso } from '../../core/time.js';
import { listOf } from '../../core/wording.js';
import { spend, WORK } from '../runtime/allowance.js';
import { ValueError } from '../runtime/errors.js';
import type { Scope } from '../runtime/values.js';
import { asInteger, asText, wrongKind, type Filter, type Filters } from './filter.js';

const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** A local time, held in a Date's UTC fields so that every day is 24 hours long. */
interface LocalTime {
  wall: Date;
  hasTime: boolean;
  zone: string;
}

export const dateFilters: Filters = {
  date: dateFilter(['format?', 'zone?'], (local, [format = '%Y-%m-%d', zone]) =>
    strftime(zone === undefined ? local.wall : wallIn(asText(zone), local), asText(format)),
  ),
  add_days: dateFilter(['days'], (local, [days]) =>
    toIso({ ...local, wall: addDays(local.wall, asInteger(days)) }),
  ),
  add_months: dateFilter(['months'], (local, [months]) => {
    const wall = new Date(local.wall);
    wall.setUTCMonth(wall.getUTCMonth() + asInteger(months));
    // The 31st of a shorter month has spilled into the next one.
    if (wall.getUTCDate() !== local.wall.getUTCDate()) wall.setUTCDate(0);
    return toIso({ ...local, wall });
  }),
  start_of_week: dateFilter([], ({ wall }) => dayOf(addDays(wall, -((wall.getUTCDay() + 6) % 7)))),
  start_of_month: dateFilter([], ({ wall }) => dayOf(addDays(wall, 1 - wall.getUTCDate()))),
  days_until: dateFilter(['date'], ({ wall, zone }, [end = null]) => {
    return (Date.parse(dayOf(readLocalTime(end, zone).wall)) - Date.parse(dayOf(wall))) / DAY_MS;
  }),
};

function dateFilter(parameters: string[], apply: (local: LocalTime, args: Json[]) => Json): Filter {
  return {
    parameters,
    apply: (input, args, scope) => apply(readLocalTime(input, zoneOf(scope)), args),
  };
}

function zoneOf({ context }: Scope): string {
  return isObject(context) && typeof context.timezone === 'string' ? context.timezone : 'UTC';
}

/** Converts a time with an offset to the zone. A time without one is taken as already local. */
function readLocalTime(value: Json, zone: string): LocalTime {
  if (typeof value !== 'string') throw wrongKind('a date', value);
  const [, day, time, offset] = ISO.exec(asText(value).trim()) ?? [];
  spend(WORK.iteration);
  const written = `${day}T${time ?? '00:00'}`;
  const wall = new Date(`${written}Z`);
  const instant = Date.parse(written + (offset?.length === 3 ? `${offset}:00` : (offset ?? 'Z')));
  if (Number.isNaN(instant) || dayOf(wall) !== day) {
    const fix = 'Write it as 2026-12-25 or 2026-12-25T09:30:00+09:00.';
    throw new ValueError('The text is not a real date', fix);
  }
  return { wall: offset ? wallAt(instant, zone) : wall, hasTime: time !== undefined, zone };
}

function wallAt(instant: number, zone: string): Date {
  spend(WORK.intl);
  return new Date(`${zonedIso(instant, zone).slice(0, 19)}Z`);
}

/** A date with no time is the same in every zone. */
function wallIn(zone: string, local: LocalTime): Date {
  try {
    const wall = wallAt(Date.parse(toIso(local)), zone);
    return local.hasTime ? wall : local.wall;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ValueError('The time zone is not known', 'Use a name such as Asia/Seoul or UTC.');
  }
}

function toIso({ wall, hasTime, zone }: LocalTime): string {
  const day = dayOf(wall);
  if (!hasTime) return day;
  // At a clock change, an ambiguous time is the earlier one, and a skipped time moves forward.
  const instantByOffsetOf = (days: number): number => {
    const near = addDays(wall, days).getTime();
    return wall.getTime() - (wallAt(near, zone).getTime() - near);
  };
  const [before, after] = [instantByOffsetOf(-1), instantByOffsetOf(1)];
  const exact = [before, after].find((at) => wallAt(at, zone).getTime() === wall.getTime());
  return zonedIso(exact ?? before, zone);
}

function addDays(wall: Date, days: number): Date {
  return new Date(wall.getTime() + days * DAY_MS);
}

function dayOf(wall: Date): string {
  const year = wall.getUTCFullYear();
  if (year >= 1000 && year <= 9999) return wall.toISOString().slice(0, 10);
  throw new ValueError('The date is outside the years 1000 to 9999');
}

type Field = (wall: Date) => string;

const isoPart =
  (start: number, end: number): Field =>
  (wall) =>
    wall.toISOString().slice(start, end);
const named =
  (options: Intl.DateTimeFormatOptions): Field =>
  (wall) => {
    spend(WORK.intl);
    return wall.toLocaleString('en-US', { ...options, timeZone: 'UTC' });
  };

const directives: Record<string, Field> = {
  '%Y': isoPart(0, 4),
  '%y': isoPart(2, 4),
  '%m': isoPart(5, 7),
  '%d': isoPart(8, 10),
  '%H': isoPart(11, 13),
  '%I': (wall) => String(wall.getUTCHours() % 12 || 12).padStart(2, '0'),
  '%M': isoPart(14, 16),
  '%S': isoPart(17, 19),
  '%p': (wall) => (wall.getUTCHours() < 12 ? 'AM' : 'PM'),
  '%a': named({ weekday: 'short' }),
  '%A': named({ weekday: 'long' }),
  '%b': named({ month: 'short' }),
  '%B': named({ month: 'long' }),
  '%%': () => '%',
};

function strftime(wall: Date, format: string): string {
  const unreadable = (): ValueError =>
    new ValueError(
      'The format is not understood',
      `Build it from ${listOf(Object.keys(directives))}, as in "%Y-%m-%d".`,
    );
  if (!format.includes('%')) throw unreadable();
  spend(format.length * WORK.item * 4);
  return format.replace(/%(-?)(.?)/g, (_, unpadded: string, letter: string) => {
    const text = directives[`%${letter}`]?.(wall);
    if (text === undefined) throw unreadable();
    return unpadded ? text.replace(/^0/, '') : text;
  });
}
