const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

const formats = new Map<string, Intl.DateTimeFormat>();
/** Caches the last result, since every policy check asks for the time and formatting is slow. */
let latest = { second: NaN, timeZone: '', text: '' };

/** An instant as a zone's clocks show it: `2026-12-25T09:30:00+09:00`. */
export function zonedIso(epochMs: number, timeZone: string): string {
  const second = Math.floor(epochMs / 1000);
  if (second !== latest.second || timeZone !== latest.timeZone)
    latest = { second, timeZone, text: formatIn(timeZone, epochMs) };
  return latest.text;
}

function formatIn(timeZone: string, epochMs: number): string {
  let format = formats.get(timeZone);
  if (!format) {
    // Swedish is the locale whose dates are already in ISO order.
    format = new Intl.DateTimeFormat('sv-SE', {
      timeZone,
      dateStyle: 'short',
      timeStyle: 'medium',
    });
    formats.set(timeZone, format);
  }
  const wallClock = format.format(epochMs).replace(' ', 'T');
  const offsetMinutes = Math.round((Date.parse(`${wallClock}Z`) - epochMs) / 60_000);
  const offset = new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
  return `${wallClock}${offsetMinutes < 0 ? '-' : '+'}${offset}`;
}

export function zonedDate(epochMs: number, timeZone: string): string {
  return zonedIso(epochMs, timeZone).slice(0, 10);
}

interface WrittenTime {
  /** A time with no offset is read as UTC, and the caller shifts it to its zone. */
  epochMs: number;
  hasTime: boolean;
  hasOffset: boolean;
}

/** Parses an ISO date, with or without a time and an offset. Undefined if no such date exists. */
export function parseIsoTime(text: string): WrittenTime | undefined {
  const [, date, time, offset] = ISO_TIME.exec(text) ?? [];
  const epochMs = Date.parse(`${date}T${time ?? '00:00'}${offset ?? 'Z'}`);
  // JavaScript reads 30 February as a day in March.
  if (!date || Number.isNaN(epochMs) || !new Date(date).toISOString().startsWith(date))
    return undefined;
  return { epochMs, hasTime: !!time, hasOffset: !!offset };
}

/** How far a zone's clocks are ahead of UTC at an instant. */
export function zoneOffsetMs(epochMs: number, timeZone: string): number {
  const shown = zonedIso(epochMs, timeZone);
  return Date.parse(`${shown.slice(0, 19)}Z`) - Date.parse(shown);
}
